"""Messages and progress bars."""

import asyncio
import uuid
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from assay.escaping import printable, unlinked

_MAX_MESSAGE = 600


def tell(editor: LanguageServer, kind: lsp.MessageType, message: str) -> None:
    editor.window_show_message(lsp.ShowMessageParams(kind, f"Assay: {_line(message)}"))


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
        yield lambda news: bars.report(token, lsp.WorkDoneProgressReport(message=_line(news)))
    finally:
        bars.end(token, lsp.WorkDoneProgressEnd(message="stopped" if task.cancelling() else None))


def _line(message: str) -> str:
    # In VS Code, the target of a link in a message may be a command.
    return unlinked(printable(" ".join(message.split())[:_MAX_MESSAGE]))


async def _created(editor: LanguageServer, token: str) -> bool:
    window = editor.client_capabilities.window
    if not (window and window.work_done_progress):
        return False
    try:
        await editor.work_done_progress.create_async(token)
    except JsonRpcException:
        return False
    return True
