"""Runs `assay` without what macOS or Windows lacks. The arguments are those of the command."""

# These have code of their own for other systems, which cannot run here.
import asyncio
import os
import signal
import sys
import sysconfig
import urllib.request  # noqa: F401

import filelock  # noqa: F401
import platformdirs  # noqa: F401

sysconfig.get_config_vars()

ABSENT = {
    os: "sched_getaffinity sched_setaffinity killpg setsid pread pwrite memfd_create pidfd_open",
    signal: "SIGKILL SIGBUS SIGHUP SIGCHLD",
}


def refuse(*_):
    raise NotImplementedError


def start_no_programs(event, _):
    if event in ("subprocess.Popen", "os.system", "os.fork"):
        refuse()


if __name__ == "__main__":
    sys.platform = "darwin"
    sys.modules.update(dict.fromkeys(["fcntl", "resource", "termios", "pwd", "grp"]))
    for module, names in ABSENT.items():
        for name in names.split():
            delattr(module, name)
    asyncio.SelectorEventLoop.add_signal_handler = asyncio.SelectorEventLoop.add_reader = refuse
    sys.addaudithook(start_no_programs)

    from assay.cli.main import main

    main()
