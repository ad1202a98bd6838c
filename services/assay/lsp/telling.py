"""Messages and progress bars."""

import asyncio
import uuid
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from assay.cli.terminal import printable

_MAX_MESSAGE = 600


def tell(editor: LanguageServer, kind: lsp.MessageType, message: str) -> None:
    # VS Code makes a link of [text](target) in a message, and the target may be a command.
    line = printable(" ".join(message.split())[:_MAX_MESSAGE]).replace("](", "] (")
    editor.window_show_message(lsp.ShowMessageParams(kind, f"Assay: {line}"))


@asynccontextmanager
async def progress(editor: LanguageServer, title: str) -> AsyncIterator[Callable[[str], None]]:
    """Gives a way to say how far it is. Cancelling the bar cancels the task that shows it."""
    bars, token, task = editor.work_done_progress, str(uuid.uuid4()), asyncio.current_task()
    assert task
    if not await _created(editor, token):
        yield lambda _: None
        return
    bars.begin(token, lsp.WorkDoneProgressBegin(title, cancellable=True))
    bars.tokens[token].add_done_callback(lambda _: task.cancel())
    try:
        yield lambda message: bars.report(token, lsp.WorkDoneProgressReport(message=message))
    finally:
        bars.end(token, lsp.WorkDoneProgressEnd(message="stopped" if task.cancelling() else None))


async def _created(editor: LanguageServer, token: str) -> bool:
    window = editor.client_capabilities.window
    if not (window and window.work_done_progress):
        return False
    try:
        await editor.work_done_progress.create_async(token)
    except JsonRpcException:
        return False
    return True
