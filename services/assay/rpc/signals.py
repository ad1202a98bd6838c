"""Runs a server as a process: SIGTERM drains it, and SIGINT stops it at once."""

import asyncio
import signal
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, nullcontext, suppress
from pathlib import Path

from assay.rpc.monitor import monitoring


def serve_until_stopped(
    serving: AbstractAsyncContextManager[str],
    announce: Callable[[str], None],
    *,
    metrics: str | None,
    analyzers_metrics: Path | None = None,
    watch_stdin: bool = False,
) -> None:
    """With `watch_stdin`, the end of that is like SIGINT."""
    is_serving = False

    async def serve() -> None:
        nonlocal is_serving
        loop, task, draining = asyncio.get_running_loop(), asyncio.current_task(), asyncio.Event()

        def stop() -> None:
            assert task
            loop.remove_reader(0)
            if not task.cancelling():
                task.cancel()

        loop.add_signal_handler(signal.SIGINT, stop)
        loop.add_signal_handler(signal.SIGTERM, stop)
        if watch_stdin:
            loop.add_reader(0, stop)
        async with serving as address:
            loop.add_signal_handler(signal.SIGTERM, draining.set)
            is_serving = True
            announce(address)
            await draining.wait()
            is_serving = False

    with (
        monitoring(metrics, lambda: is_serving, analyzers_metrics) if metrics else nullcontext(),
        suppress(asyncio.CancelledError),
    ):
        asyncio.run(serve())
