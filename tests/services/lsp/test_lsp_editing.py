"""One server, with its own service and the real sandbox."""

from contextlib import suppress

import psutil
import pytest
from lsprotocol import types as lsp

from support.editor import open_editor, until, write_project

SIGN = "def sign(n):\n    if n < 0:\n        return -1\n    return 1\n"
TEST = "from sign import sign\n\n\ndef test_sign():\n    assert sign(5) == 1\n"
ENDLESS = (
    "import subprocess\nimport sign\n\ndef test_sign():\n    subprocess.run(['sleep', '77'])\n"
)


@pytest.fixture(scope="module")
async def shared():
    async with open_editor() as editor:
        yield editor


@pytest.fixture
def editor(shared):
    yield shared
    for path in list(shared.versions):
        shared.close(path)
    shared.client.messages.clear()
    shared.client.progress_reports.clear()


@pytest.fixture
def pair(tmp_path):
    return write_project(tmp_path / "café au lait", {"sign.py": SIGN, "test_sign.py": TEST})


def is_sleeping(editor):
    for child in psutil.Process(editor.client._server.pid).children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            if child.name() == "sleep":
                return True
    return False


async def test_a_burst_of_typing_is_read_once_and_placed_in_utf16(editor, pair):
    _, test = pair
    editor.open(test)
    await editor.read(test)
    seen = len(editor.published)
    editor.type(test, "def test_sign(:\n")
    editor.type(test, TEST.replace("\n", "\r\n") + "    '\f é😀'; assert True\r\n")
    await editor.read(test)
    assert {each.version for each in editor.published[seen:]} == {editor.versions[test]}
    places = [each.range.start for each in editor.published[-1].diagnostics]
    assert lsp.Position(5, len("    '\f é__'; ")) in places


async def test_a_syntax_error_comes_and_goes(editor, pair):
    source, _ = pair
    editor.open(source, "def sign(n:\n    return 1\n")
    [fault] = await until(lambda: editor.shown(source, "syntax-error"))
    assert fault.severity == lsp.DiagnosticSeverity.Error
    editor.type(source, SIGN)
    await editor.read(source)
    assert not editor.shown(source, "syntax-error")


async def test_saving_adds_the_real_linters(editor, pair):
    _, test = pair
    editor.open(test, TEST + "    '😀'; assert missing\n")
    editor.save(test)
    [found] = await until(lambda: editor.shown(test, "ruff/F821"))
    assert found.range == lsp.Range(lsp.Position(5, 17), lsp.Position(5, 24))


async def test_tests_run_against_every_unsaved_buffer(editor, tmp_path):
    files = {
        "sign.py": "from one import ONE\n\ndef sign(n):\n    return ONE\n",
        "one.py": "ONE = 1\n",
    }
    source, one, test = write_project(tmp_path, {**files, "test_sign.py": TEST})
    editor.open(source)
    editor.open(one, "ONE = 2\n")
    assert await editor.click(source, "Run tests") == "Assay: 1 failed"
    assert editor.lines(test, "test-failed") == [5]
    editor.open(test)
    await editor.read(test)
    assert "assert 2 == 1" in editor.shown(test, "test-failed")[0].message
    editor.close(one)
    await until(lambda: not editor.shown(test, "test-failed"))
    assert await editor.click(test, "Run tests") == "Assay: 1 passed"


async def test_coverage_is_shown_until_either_file_changes(editor, pair):
    source, test = pair
    editor.open(test)
    told = await editor.click(test, "Show coverage")
    assert told == "Assay: 1 passed; 2 of 3 statements, 1 of 2 branches covered"
    assert editor.lines(source, "uncovered") == [3]
    assert editor.lines(source, "uncovered-branch") == [2]
    editor.type(test, TEST + "\n")
    await until(lambda: not editor.client.diagnostics[source.as_uri()])


async def test_surviving_mutants_are_marked(editor, pair):
    source, _ = pair
    editor.open(source)
    told = await editor.click(source, "Find surviving mutants")
    assert told.endswith("mutants killed")
    assert set(editor.lines(source, "surviving-mutant")) == {2, 3}
    [steps] = editor.bars("Find surviving mutants").values()
    assert (steps[0].cancellable, steps[1].message, steps[-1].kind) == (True, "1 passed", "end")


async def test_what_the_code_says_makes_no_link_in_a_message_or_a_bar(editor, pair):
    _, test = pair
    editor.open(test, TEST + "    raise OSError('[click](command:x)')\n")
    told = await editor.click(test, "Run tests")
    [steps] = editor.bars("Run tests").values()
    assert "[click] (command:x)" in told
    assert "[click] (command:x)" in steps[1].message


async def test_code_that_does_not_compile_is_marked(editor, pair):
    source, _ = pair
    editor.open(source, SIGN + "return 0\n")
    assert "compile error" in await editor.click(source, "Run tests")
    assert editor.lines(source, "compile-error") == [5]


@pytest.mark.parametrize("way", ["typing", "the bar", "the action"])
async def test_a_run_is_ended_by(editor, pair, way):
    _, test = pair
    editor.open(test, ENDLESS)
    await editor.execute((await editor.actions(test))["Run tests"])
    await until(lambda: is_sleeping(editor))
    [(token, steps)] = editor.bars("Run tests").items()
    if way == "typing":
        editor.type(test, TEST)
    elif way == "the bar":
        editor.client.window_work_done_progress_cancel(lsp.WorkDoneProgressCancelParams(token))
    else:
        await editor.execute((await editor.actions(test))["Stop the tests"])
    await until(lambda: steps[-1].kind == "end" and not is_sleeping(editor))
    assert (steps[-1].message, editor.client.messages) == ("stopped", [])
    assert "Stop the tests" not in await editor.actions(test)


async def test_no_action_is_offered_for_an_editor_to_apply_by_itself(editor, pair):
    source, _ = pair
    editor.open(source)
    assert await editor.actions(source) == await editor.lenses(source)
    assert not await editor.actions(source, only=[lsp.CodeActionKind.SourceFixAll])
    assert not await editor.actions(source, trigger_kind=lsp.CodeActionTriggerKind.Automatic)


async def test_hover_gives_complexity_with_its_reasons(editor, pair):
    source, _ = pair
    loops = "    for a in items:\n        for b in items:\n            print(a, b)\n"
    editor.open(source, "class Box:\n  @staticmethod\n  def pairs(items):\n" + loops)
    lines = (await editor.hover(source, 3, 8)).splitlines()
    assert lines[2:4] == ["- Cyclomatic complexity: 3", "- Cognitive complexity: 3"]
    assert lines[4].startswith("- Time O(n²): `loop over items, line 4")
    assert await editor.hover(source, 6, 14) is None


async def test_a_file_that_cannot_be_checked_says_why_in_place(editor, tmp_path):
    [test] = write_project(tmp_path, {"test_nothing.py": "def test_it():\n    pass\n"})
    editor.open(test)
    [note] = await until(lambda: editor.shown(test, "not-checked"))
    assert "named after no source file" in note.message
    assert not editor.client.messages


async def test_a_new_file_behind_a_link_keeps_the_editors_name(editor, pair, tmp_path):
    (tmp_path / "link").symlink_to(pair[0].parent)
    editor.open(unsaved := tmp_path / "link" / "new.py", "def (\n")
    assert await until(lambda: editor.lines(unsaved, "syntax-error")) == [1]
