"""What a task's answers are compiled, run and linted with."""

import asyncio
from dataclasses import dataclass

from assay_languages.java.compiler import Compilers
from assay_languages.java.linter import Linters
from assay_languages.java.runners import Runners
from assay_languages.sandbox.site import Site


@dataclass(frozen=True)
class Tools:
    site: Site
    cores: asyncio.Semaphore
    """Held while compiling or running, to stay within `site.jobs`."""
    compilers: Compilers
    runners: Runners
    linters: Linters
    level: int
    """The version of Java that answers are written in."""
