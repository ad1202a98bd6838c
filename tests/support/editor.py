"""Drives `assay lsp` through pytest-lsp, as an editor would."""

import asyncio
import os
from contextlib import asynccontextmanager
from itertools import count

import pytest_lsp
from lsprotocol import types as lsp

from support.command import ASSAY

TOP = lsp.Range(lsp.Position(0, 0), lsp.Position(0, 0))


async def until(condition):
    async with asyncio.timeout(300):
        while not (found := condition()):
            await asyncio.sleep(0.03)
    return found


def write_project(folder, files):
    folder.mkdir(exist_ok=True)
    for name, text in {"pyproject.toml": "", **files}.items():
        (folder / name).write_text(text)
    return [folder / name for name in files]


@asynccontextmanager
async def open_editor(*flags, like="visual-studio-code", root=None, env=None):
    config = pytest_lsp.ClientServerConfig(
        [str(ASSAY), "lsp", *flags], server_env={**os.environ, **(env or {})}
    )
    client = await config.start()
    capabilities = pytest_lsp.client_capabilities(like)
    await client.initialize_session(
        lsp.InitializeParams(capabilities, root_uri=root and root.as_uri())
    )
    try:
        yield Editor(client)
    finally:
        await client.shutdown_session()
        await client.stop()


class Editor:
    def __init__(self, client):
        self.client = client
        self.versions = {}
        self.published = []
        self._version = count(1)
        features = client.protocol.fm.features
        keep = features[lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS]

        def record(params):
            self.published.append(params)
            keep(params)

        features[lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS] = record

    def open(self, path, text=None):
        self.versions[path] = version = next(self._version)
        text = path.read_text() if text is None else text
        item = lsp.TextDocumentItem(path.as_uri(), "python", version, text)
        self.client.text_document_did_open(lsp.DidOpenTextDocumentParams(item))

    def type(self, path, text):
        self.versions[path] = version = next(self._version)
        document = lsp.VersionedTextDocumentIdentifier(version, path.as_uri())
        changes = [lsp.TextDocumentContentChangeWholeDocument(text)]
        self.client.text_document_did_change(lsp.DidChangeTextDocumentParams(document, changes))

    def save(self, path):
        self.client.text_document_did_save(lsp.DidSaveTextDocumentParams(_named(path)))

    def close(self, path):
        del self.versions[path]
        self.client.text_document_did_close(lsp.DidCloseTextDocumentParams(_named(path)))

    def shown(self, path, code):
        return [
            each for each in self.client.diagnostics.get(path.as_uri(), ()) if each.code == code
        ]

    def lines(self, path, code):
        return [each.range.start.line + 1 for each in self.shown(path, code)]

    async def read(self, path):
        """Waits until something is published for the file's present text."""
        await until(lambda: any(each.version == self.versions[path] for each in self.published))

    async def hover(self, path, line, character):
        params = lsp.HoverParams(_named(path), lsp.Position(line - 1, character))
        found = await self.client.text_document_hover_async(params)
        return found and found.contents.value

    async def lenses(self, path):
        lenses = await self.client.text_document_code_lens_async(lsp.CodeLensParams(_named(path)))
        return {lens.command.title: lens.command for lens in lenses}

    async def actions(self, path, **context):
        params = lsp.CodeActionParams(_named(path), TOP, lsp.CodeActionContext([], **context))
        return {
            each.title: each for each in await self.client.text_document_code_action_async(params)
        }

    async def execute(self, command):
        params = lsp.ExecuteCommandParams(command.command, command.arguments)
        await self.client.workspace_execute_command_async(params)

    async def click(self, path, title):
        """Gives the message that ends the work."""
        told = len(self.client.messages)
        await self.execute((await self.lenses(path))[title])
        return (await until(lambda: self.client.messages[told:]))[0].message

    def bars(self, title):
        """Each token, with what was reported under it."""
        reports = self.client.progress_reports.items()
        return {token: steps for token, steps in reports if steps and steps[0].title == title}


def _named(path):
    return lsp.TextDocumentIdentifier(path.as_uri())
