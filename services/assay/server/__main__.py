"""Runs the analyzer for one language. It prints `ready`, or the reason why it cannot start."""

import argparse
import asyncio
import contextlib
import os
import signal
import sys

import structlog

from assay.server.calls import JSON_LINES
from assay.server.lifecycle import serving
from assay.server.transport import check_local
from assay_languages.errors import AssayError, InputError
from assay_languages.registry import language_named
from assay_languages.sandbox.warden import priority


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m assay.server", description=__doc__)
    parser.add_argument("--language", required=True)
    parser.add_argument("--listen", required=True, help="unix:PATH, or a loopback HOST:PORT")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--no-sandbox", action="store_true", help="run model output unconfined")
    parser.add_argument(
        "--until-stdin-closes", action="store_true", help="stop when the parent does, however"
    )
    parser.add_argument(
        "--local-projects",
        action="store_true",
        help="let tasks name library folders on this machine",
    )
    parser.add_argument("--background", action="store_true", help="yield the CPU to other work")
    options = parser.parse_args()
    if options.background:
        priority.lower()
    structlog.configure(
        processors=JSON_LINES,
        logger_factory=structlog.WriteLoggerFactory(sys.stderr),
        cache_logger_on_first_use=True,
    )
    try:
        with contextlib.suppress(asyncio.CancelledError):
            asyncio.run(_serve_until_stopped(options))
    except AssayError as error:
        print(" ".join(str(error).split()), flush=True)
        sys.exit(2)


async def _serve_until_stopped(options: argparse.Namespace) -> None:
    language = language_named(options.language)
    if options.jobs < 1:
        raise InputError("--jobs must be at least 1")
    check_local(options.listen)
    structlog.contextvars.bind_contextvars(language=language.NAME)
    _cancel_when_told(watch_stdin=options.until_stdin_closes)
    async with serving(
        language,
        options.listen,
        jobs=options.jobs,
        confined=not options.no_sandbox,
        local_projects=options.local_projects,
    ):
        print("ready", flush=True)
        await asyncio.Event().wait()


def _cancel_when_told(*, watch_stdin: bool) -> None:
    loop, task = asyncio.get_running_loop(), asyncio.current_task()
    assert task

    def stop() -> None:
        loop.remove_reader(0)
        if not task.cancelling():
            task.cancel()

    for signal_number in (signal.SIGINT, signal.SIGTERM):
        loop.add_signal_handler(signal_number, stop)
    if watch_stdin:
        loop.add_reader(0, stop)


if __name__ == "__main__":
    main()
