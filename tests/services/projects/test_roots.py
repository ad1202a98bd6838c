import pytest

from assay_languages.errors import InputError
from support.projects import on_disk, pom, sent

JAVA = "src/main/java/A.java"


@pytest.mark.parametrize(
    ("others", "path", "root"),
    [
        (["p/pyproject.toml"], "p/src/pkg/a.py", "p/"),
        (["pyproject.toml", "p/setup.cfg"], "p/a.py", "p/"),
        (["p/setup.py", "p/pkg/__init__.py", "p/pkg/setup.py"], "p/pkg/a.py", "p/"),
        (["p/pytest.ini", "p/tests/requirements.txt"], "p/tests/a.py", "p/"),
        (["pyproject.toml", "p/.git/HEAD"], "p/deep/a.py", "p/"),
        ([], "p/a.py", "p/"),
        (["p/pkg/__init__.py", "p/pkg/sub/__init__.py"], "p/pkg/sub/a.py", "p/"),
        (["p/tests/test_a.py"], "p/src/a.py", "p/"),
        ({"pom.xml": pom("top", modules=["x/m/"]), "x/m/pom.xml": pom("m")}, f"x/m/{JAVA}", ""),
        ({"pom.xml": pom("top"), "m/pom.xml": pom("m", parent="top")}, f"m/{JAVA}", ""),
        ({"pom.xml": pom("top", modules=["other"]), "m/pom.xml": pom("m")}, f"m/{JAVA}", "m/"),
        ([], f"p/{JAVA}", "p/"),
        ({"p/com/x/A.java": "\ufeffpackage com.x;\r\n"}, "p/com/x/A.java", "p/"),
        (["go.mod", "m/go.mod"], "m/sub/a.go", "m/"),
        ({"go.work": "use (\r\n\t./m\r\n\t./n\r\n)", "m/go.mod": ""}, "m/a.go", ""),
        ({"go.work": "use ./n", "m/go.mod": ""}, "m/a.go", "m/"),
        ({"p/m/go.mod": "replace x.io/n => ../n"}, "p/m/a.go", "p/"),
        ([], "p/a.go", "p/"),
    ],
)
def test_the_root_is_found(tmp_path, others, path, root):
    others = others if isinstance(others, dict) else dict.fromkeys(others, "")
    subject = on_disk(tmp_path, {path: "", **others}, path)
    assert (subject.root, subject.task.source_path) == (root, path.removeprefix(root))


def test_sent_files_may_hold_a_root_below_their_top():
    subject = sent(["notes.txt", "p/pyproject.toml", "p/a.py"], "p/a.py")
    assert (subject.root, set(subject.task.files)) == ("p/", {"pyproject.toml", "a.py"})


def test_only_code_is_taken_from_beside_a_lone_file(tmp_path):
    files = ["a.py", "b.py", "taxes.pdf", "pkg/__init__.py", "photos/c.py"]
    assert set(on_disk(tmp_path, files, "a.py").task.files) == {"a.py", "b.py", "pkg/__init__.py"}


def test_a_home_folder_is_no_project(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    files = [".git/HEAD", "requirements.txt", "diary.txt", "scripts/a.py"]
    assert set(on_disk(tmp_path, files, "scripts/a.py").task.files) == {"a.py"}


@pytest.mark.parametrize(
    ("others", "found"),
    [
        (["p/.venv/pyvenv.cfg", "p/.old/pyvenv.cfg"], "p/.venv"),
        (["p/py312/pyvenv.cfg"], "p/py312"),
        ([".git/HEAD", ".venv/pyvenv.cfg"], ".venv"),
        ([".venv/pyvenv.cfg"], None),
    ],
)
def test_the_projects_own_environment_is_found_and_not_gathered(tmp_path, others, found):
    task = on_disk(tmp_path, ["p/pyproject.toml", "p/a.py", *others], "p/a.py").task
    assert task.environment == (str(tmp_path / found) if found else "")
    assert set(task.files) == {"pyproject.toml", "a.py"}


@pytest.mark.parametrize(
    ("path", "partner", "message"),
    [
        ("p/a.rb", "", "a.rb is in no language that Assay knows: .py, .java, .go"),
        ("p/gone.py", "", "there is no file p/gone.py"),
        ("../a.py", "", "leaves"),
        ("p/a.py", "p/a.go", "not in the language"),
        ("p/a.py", "test_b.py", "outside the project"),
        ("p/a.py", "p/a.py", "its own partner"),
        ("p/test_a.py", "", "test_a.py, line 1: the byte 0x.. is not UTF-8"),
    ],
)
def test_bad_input_is_named(path, partner, message):
    files = dict.fromkeys(["p/setup.py", "p/a.py", "p/a.go", "p/a.rb", "test_b.py"], "")
    with pytest.raises(InputError, match=message):
        sent({**files, "p/test_a.py": "é".encode("latin-1")}, path, partner)
