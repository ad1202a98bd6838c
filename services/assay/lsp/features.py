"""Answers the protocol's requests and notifications."""

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcContentModified
from pygls.lsp.server import LanguageServer

from assay.lsp.actions import ACTIONS, STOP, Action
from assay.lsp.board import Buffer
from assay.lsp.hover import hover_of
from assay.lsp.session import Session, path_of
from assay.lsp.telling import tell
from assay.lsp.text import Text

_TOP = lsp.Range(lsp.Position(0, 0), lsp.Position(0, 0))


def follow_buffers(editor: LanguageServer, session: Session) -> None:
    buffers = session.board.buffers

    @editor.feature(lsp.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: lsp.DidOpenTextDocumentParams) -> None:
        document = params.text_document
        if path := path_of(document.uri):
            session.opened(path, Buffer(document.uri, document.version, Text(document.text)))

    @editor.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: lsp.DidChangeTextDocumentParams) -> None:
        document = params.text_document
        if (path := path_of(document.uri)) in buffers and params.content_changes:
            session.changed(path, document.version, Text(params.content_changes[-1].text))

    @editor.feature(lsp.TEXT_DOCUMENT_DID_SAVE)
    def saved(params: lsp.DidSaveTextDocumentParams) -> None:
        if path := session.checkable(params.text_document.uri):
            session.saved(path)

    @editor.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: lsp.DidCloseTextDocumentParams) -> None:
        if (path := path_of(params.text_document.uri)) in buffers:
            session.closed(path)


def offer_actions(editor: LanguageServer, session: Session) -> None:
    @editor.feature(lsp.TEXT_DOCUMENT_CODE_LENS)
    def lenses(params: lsp.CodeLensParams) -> list[lsp.CodeLens]:
        if not session.checkable(uri := params.text_document.uri):
            return []
        return [lsp.CodeLens(_TOP, action.command(uri)) for action in ACTIONS]

    @editor.feature(lsp.TEXT_DOCUMENT_CODE_ACTION)
    def actions(params: lsp.CodeActionParams) -> list[lsp.Command]:
        # Editors ask by kind for what they apply on saving, and by themselves for a light bulb.
        unasked = params.context.trigger_kind == lsp.CodeActionTriggerKind.Automatic
        if params.context.only or unasked or not session.checkable(params.text_document.uri):
            return []
        commands = [action.command(params.text_document.uri) for action in ACTIONS]
        # Few editors can cancel a progress bar.
        return [lsp.Command("Stop the tests", STOP), *commands] if session.is_running else commands

    def offer(action: Action) -> None:
        # It answers at once, since editors give up on a request that takes long.
        @editor.command(action.name)
        def run(*uris: str) -> None:
            if uris and (path := session.checkable(uris[0])):
                session.run(action, path)
            else:
                why = f"{action.name} needs an open file of code; use its lens or code action"
                tell(editor, lsp.MessageType.Error, why)

    for action in ACTIONS:
        offer(action)

    @editor.command(STOP)
    def stop() -> None:
        session.stop_running()


def offer_hover(editor: LanguageServer, session: Session) -> None:
    @editor.feature(lsp.TEXT_DOCUMENT_HOVER)
    async def hover(params: lsp.HoverParams) -> lsp.Hover | None:
        if not (path := session.checkable(params.text_document.uri)):
            return None
        buffer = session.board.buffers[path]
        report = await session.report_on(path)
        if session.board.buffers.get(path) is not buffer:
            raise JsonRpcContentModified
        word = buffer.text.word_at(params.position, editor.workspace.position_codec)
        contents = hover_of(report, params.position.line + 1, word, _markup_of(editor))
        return lsp.Hover(contents) if contents else None


def _markup_of(editor: LanguageServer) -> lsp.MarkupKind:
    documents = editor.client_capabilities.text_document
    kinds = documents and documents.hover and documents.hover.content_format
    return kinds[0] if kinds else lsp.MarkupKind.PlainText
