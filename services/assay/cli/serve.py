"""The flags of `assay serve`."""

import os
from pathlib import Path
from typing import Annotated

from typer import Option


def serve(
    listen: Annotated[
        str,
        Option(metavar="ADDRESS", help="unix:PATH, or a loopback HOST:PORT; 0 picks a free port."),
    ],
    allow: Annotated[
        list[Path] | None,
        Option(metavar="FOLDER", help="Let clients name projects under it. May be repeated."),
    ] = None,
    jobs: Annotated[
        int | None,
        Option(metavar="N", min=1, max=1024, help="Workers of an analyzer.  [default: one a core]"),
    ] = None,
    log: Annotated[
        Path | None, Option(metavar="FILE", help="Append the log here.  [default: stderr]")
    ] = None,
    no_sandbox: Annotated[
        bool, Option("--no-sandbox", help="Run clients' code unconfined, with all your rights.")
    ] = False,
) -> None:
    """Check, rank and score code for gRPC clients, until interrupted."""
    import asyncio
    import gc
    import signal

    from assay.service.lifecycle import serving

    async def until_stopped() -> None:
        stop = asyncio.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
        async with serving(
            listen,
            allowed=allow or [],
            jobs=jobs or len(os.sched_getaffinity(0)),
            sandbox=not no_sandbox,
            log=log,
        ) as address:
            print(f"listening on {address}", flush=True)
            await stop.wait()

    # A full collection would otherwise go through every module, in the middle of a request.
    gc.freeze()
    asyncio.run(until_stopped())
