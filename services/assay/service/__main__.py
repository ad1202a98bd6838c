"""Serves one program until stdin closes. It prints its address, or why it cannot start."""

import argparse
import asyncio
import signal
import sys
from pathlib import Path

from assay.machine import core_count
from assay.orchestrator.processes import socket_folder
from assay.rpc.listener import Listener
from assay.service.lifecycle import serving
from assay_languages.errors import AssayError


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m assay.service", description=__doc__)
    parser.add_argument("--jobs", type=int, default=0, help="0 means one a core")
    parser.add_argument("--no-sandbox", action="store_true")
    options = parser.parse_args()
    jobs = options.jobs or core_count()
    try:
        with socket_folder() as folder:
            asyncio.run(_serve(Path(folder), jobs, sandbox=not options.no_sandbox))
    except AssayError as error:
        print(" ".join(str(error).split()), flush=True)
        sys.exit(2)


async def _serve(folder: Path, jobs: int, *, sandbox: bool) -> None:
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    loop.add_signal_handler(signal.SIGTERM, stop.set)
    loop.add_reader(0, stop.set)
    async with serving(
        Listener(f"unix:{folder}/service.sock"),
        allowed=[Path("/")],
        jobs=jobs,
        sandbox=sandbox,
        log=folder / "service.log",
        # Its owner waits for the batch, which would starve on a busy machine.
        batches_yield=False,
    ) as address:
        print(address, flush=True)
        await stop.wait()
        loop.remove_reader(0)


if __name__ == "__main__":
    main()
