"""Runs small Python programs straight in a sandbox."""

import textwrap

import psutil

from assay_languages.limits import with_defaults
from assay_languages.sandbox import paths
from assay_languages.sandbox.sandbox import Command
from assay_proto.v1.task_pb2 import Limits


def python(program, stdin=b""):
    argv = [paths.PYTHON, "-IS", "-c", "import os, sys, time\n" + textwrap.dedent(program)]
    return Command(argv, read=paths.PYTHON_FILES, stdin=stdin)


async def run_python(sandbox, program, stdin=b"", **limits):
    return await sandbox.run(python(program, stdin), with_defaults(Limits(**limits)))


def processes_mentioning(word):
    everyone = psutil.process_iter(["cmdline"])
    return [each for each in everyone if word in " ".join(each.info["cmdline"] or ())]
