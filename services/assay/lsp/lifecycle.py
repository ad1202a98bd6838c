"""Runs the language server on stdin and stdout, with a service of its own unless given one."""

import asyncio
import gc
import os
import signal
import sys
import threading
from contextlib import AsyncExitStack
from importlib.metadata import version
from pathlib import Path
from typing import BinaryIO

from lsprotocol.types import SHUTDOWN, TextDocumentSyncKind
from pygls.io_ import StdinAsyncReader, StdoutWriter, run_async
from pygls.lsp.server import LanguageServer

from assay.lsp.client import Client
from assay.lsp.features import follow_buffers, offer_actions, offer_hover
from assay.lsp.session import Session
from assay.machine import core_count
from assay.rpc.credentials import Credentials


async def serve_editor(address: str | None, credentials: Credentials, *, sandbox: bool) -> None:
    # Whole texts, since pygls misplaces an edit that comes after a form feed or U+2028.
    editor = LanguageServer("assay", version("code-assay"), TextDocumentSyncKind.Full)
    editor.protocol.set_writer(StdoutWriter(_take_stdout()))
    async with AsyncExitStack() as stack:
        client = Client(address or await _private_service(stack, sandbox=sandbox), credentials)
        session = Session(editor, client, is_private=not address)
        stack.push_async_callback(session.close)
        for add_features in (follow_buffers, offer_actions, offer_hover):
            add_features(editor, session)

        # An editor may kill us as soon as it has the answer.
        @editor.feature(SHUTDOWN)
        async def shut_down(_: None) -> None:
            await stack.aclose()

        await run_async(threading.Event(), StdinAsyncReader(sys.stdin.buffer), editor.protocol)


def _take_stdout() -> BinaryIO:
    """Whatever else writes there, be it a library or a child process, reaches stderr."""
    protocol = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    return protocol


async def _private_service(stack: AsyncExitStack, *, sandbox: bool) -> str:
    # Only a service needs these, and they need Linux.
    from assay.orchestrator.processes import socket_folder
    from assay.rpc.listener import Listener
    from assay.service.lifecycle import serving

    # A full collection would otherwise go through every module, in the middle of a request.
    gc.freeze()
    folder = Path(stack.enter_context(socket_folder()))
    service = serving(
        Listener(f"unix:{folder}/service.sock"),
        allowed=[Path("/")],
        jobs=core_count(),
        sandbox=sandbox,
        log=folder / "service.log",
    )
    address = await stack.enter_async_context(service)

    async def end_by(number: int) -> None:
        await stack.aclose()
        # Returning would wait for the thread that reads stdin.
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    loop = asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        loop.add_signal_handler(number, lambda each: loop.create_task(end_by(each)), number)
    return address
