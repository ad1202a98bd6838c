"""Runs the pinned buf, installing it first if need be."""

import asyncio
import subprocess
import sys

from assay_languages.toolchains import Toolchain

if __name__ == "__main__":
    prefix = asyncio.run(Toolchain("buf", ("buf=1.66.0",)).prefix())
    sys.exit(subprocess.call([prefix / "bin" / "buf", *sys.argv[1:]]))
