import psutil
from lsprotocol import types as lsp

from assay.rpc.listener import Listener
from assay.service.lifecycle import serving
from support.editor import open_editor, until, write_project


async def test_a_private_service_runs_code_only_when_asked_and_ends_with_the_editor(tmp_path):
    # Unconfined, so that any of the project's code that runs can leave a trace.
    traces = tmp_path / "traces"
    traces.mkdir()
    leave = f"open('{traces}/{{}}', 'w').close()\n".format
    files = {
        "sign.py": leave("source") + "def sign(n):\n    return 1\n",
        "test_sign.py": leave("test") + "import sign\ndef test_sign():\n    assert missing\n",
        "conftest.py": leave("conftest"),
        "main.go": "package main\n",
    }
    *python, go = write_project(tmp_path / "project", files)
    test = python[1]
    without_go = {"ASSAY_TOOLCHAINS": "system", "PATH": str(traces)}
    async with open_editor("--no-sandbox", env=without_go) as editor:
        for path in python:
            editor.open(path)
            editor.type(path, path.read_text() + "\n")
        await editor.read(test)
        editor.save(test)
        await until(lambda: editor.shown(test, "ruff/F821"))
        assert await editor.hover(python[0], 2, 5)
        assert await editor.actions(test)
        assert await editor.lenses(test)
        assert not list(traces.iterdir())

        assert "1 errored" in await editor.click(test, "Run tests")
        assert {each.name for each in traces.iterdir()} == {"source", "test", "conftest"}

        editor.open(go)
        assert "the go analyzer cannot start" in await editor.click(go, "Run tests")
        started = psutil.Process(editor.client._server.pid).children(recursive=True)
    assert started
    await until(lambda: not any(each.is_running() for each in started))


async def test_a_service_that_is_down_is_told_of_once_and_used_when_it_is_back(
    tmp_path, tmp_path_factory
):
    one, two = write_project(tmp_path, {"one.py": "", "two.py": ""})
    address = f"unix:{tmp_path_factory.mktemp('lsp')}/s"

    def service():
        return serving(Listener(address), allowed=[tmp_path], jobs=1, sandbox=True, log=None)

    async with open_editor("--server", address, like="neovim@v0.11", root=tmp_path) as editor:
        editor.open(one, "one = 1\n")
        editor.open(two)
        await until(lambda: editor.client.messages)
        # Its answer also shows that both files have been tried.
        assert await editor.hover(one, 1, 0) is None
        [told] = editor.client.messages
        assert f"the service at {address} does not answer" in told.message

        # The second service knows nothing of the buffers that the first was sent.
        for line in (1, 2):
            async with service():
                editor.type(two, "\n" * line + "'é😀'; $\n")
                await editor.read(two)
            [fault] = editor.shown(two, "syntax-error")
            assert fault.range.start == lsp.Position(line, len("'é😀'; ".encode()))

        editor.type(two, "")
        await until(lambda: editor.client.messages == [told, told])
        assert not editor.shown(two, "syntax-error")
