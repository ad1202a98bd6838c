import os
import shutil
import subprocess

import pytest

from assay.projects import disk
from assay.projects.subject import subject_of
from assay.projects.tree import Tree
from assay_languages.errors import InputError
from assay_languages.limits import MAX_TASK_FILES, MIB
from assay_languages.registry import LANGUAGES
from assay_languages.tasks import check_task
from support.projects import on_disk, pom, sent, write

BASE = ["pyproject.toml", "a.py"]


def test_secrets_tools_and_build_output_are_left_out(tmp_path):
    kept = [*BASE, "data/é 1.csv", "tests/server.pem", "src/build/b.py", "p/_version.py"]
    left = [".env", "tests/.env.local", "server.key", ".git/config", ".aws/credentials"]
    left += ["build/lib/a.py", "p/__pycache__/a.pyc", "node_modules/x/y.js", "odd\nname"]
    write(tmp_path, {".git/info/exclude": "_version.py\nmine.txt", "mine.txt": ""})
    os.mkfifo(tmp_path / "pipe")
    assert set(on_disk(tmp_path, kept + left, "a.py").task.files) == set(kept)


@pytest.mark.skipif(not shutil.which("git"), reason="git is the oracle")
def test_gitignore_is_read_as_git_reads_it(tmp_path):
    names = ["x.log", "keep.log", "top.txt", "gen/a.txt", "gen/keep.log", "some/b.txt", "some/keep"]
    names += ["all/keep", "all/c.txt", "only/d/e.md", "only/d/e.txt", "#f", "g h.txt"]
    files = dict.fromkeys([f"p/{up}{name}" for name in names for up in ("", "sub/")], "")
    files |= {
        ".gitignore": "*.log\n/p/top.txt\n",
        "p/.gitignore": "\ufeffgen/\r\n!keep.log\r\nsome/*\n!some/keep\nall/**\n!all/keep\n!\n\\#f",
        "p/only/.gitignore": "*\n!*/\n!*.md\n",
        "p/sub/.gitignore": "!x.log\n!gen/\ng h.*\nbad\\\n",
    }
    write(tmp_path, [f"p/{path}" for path in BASE])
    git = ["git", "-c", f"core.excludesFile={os.devnull}", "-C", tmp_path]
    subprocess.run([*git, "init", "-q"], check=True)
    task = on_disk(tmp_path, files, "p/a.py").task
    listed = subprocess.check_output(
        [*git, "ls-files", "-oz", "--exclude-standard", "p"], text=True
    )
    assert {f"p/{path}" for path in task.files} == set(listed.split("\0")[:-1])


def test_a_project_or_a_file_that_is_ignored_can_still_be_checked(tmp_path):
    files = {".git/HEAD": "", ".gitignore": "p/", "p/.gitignore": "a.py", "p/setup.py": ""}
    task = on_disk(tmp_path, {**files, "p/a.py": ""}, "p/a.py").task
    assert set(task.files) == {".gitignore", "setup.py", "a.py"}


@pytest.mark.skipif(not shutil.which("git"), reason="git writes the index")
@pytest.mark.parametrize("version", [2, 3, 4])
def test_what_git_tracks_is_not_ignored(tmp_path, version):
    kept = [*BASE, "é.log", "gen/deep/a.txt", "gen/z.txt", "later.log"]
    write(tmp_path / "work/p", [*kept, "key.pem"])
    git = ["git", "-C", tmp_path / "work"]
    store = [f"--separate-git-dir={tmp_path / 'store'}"] * (version == 4)
    for command in (
        ["init", "-q", *store],
        ["add", "p", ":!p/later.log"],
        ["add", "p/later.log", *["--intent-to-add"] * (version > 2)],
        ["update-index", f"--index-version={version}"],
    ):
        subprocess.run([*git, *command], check=True)
    files = {"work/.gitignore": "*.log\ngen/", "work/p/new.log": "", "work/p/gen/new.txt": ""}
    subject = on_disk(tmp_path, files, "work/p/a.py")
    assert set(subject.task.files) == set(kept)
    assert set(subject.withheld) == {"key.pem", "new.log", "gen/new.txt"}


@pytest.mark.parametrize("index", [b"", b"DIRC\0\0\0\4\xff\xff\xff\xff" + b"\xff" * 99])
def test_the_folders_of_a_named_file_are_not_ignored(tmp_path, index):
    files = {".git/index": index, ".gitignore": "app\n*.log", "go.mod": "", "app": ""}
    files |= dict.fromkeys(["cmd/app/a.go", "cmd/app/a_test.go", "cmd/app/a.log"], "")
    subject = on_disk(tmp_path, files, "cmd/app/a.go")
    assert (subject.tests, set(subject.withheld)) == ("", {".git/", "app", "cmd/app/a.log"})


def test_links_lead_only_to_files_that_count_anyway(tmp_path):
    write(tmp_path, ["outside/b.py", "p/.env", "p/data/x.txt", *(f"p/{path}" for path in BASE)])
    links = {"b.py": "../outside/b.py", "out": "../outside", "key": ".env", "gone": "nowhere"}
    links |= {"data/loop": "..", "self": "self", "y.txt": "data/x.txt", "more": "data"}
    for name, target in links.items():
        (tmp_path / "p" / name).symlink_to(target)
    tree = Tree(tmp_path, {"p/out/new.txt": b""})
    expected = {*BASE, "data/x.txt", "y.txt", "more/x.txt", "out/new.txt"}
    assert set(subject_of(tree, "p/a.py").task.files) == expected
    with pytest.raises(InputError, match="leads out of its project"):
        subject_of(tree, "p/b.py")


def test_overlays_lie_over_the_disk_and_an_edit_of_the_tests_keeps_the_task(tmp_path):
    write(tmp_path, BASE)
    first, second = (
        subject_of(Tree(tmp_path, {"a.py": b"x = 1", "tests/test_a.py": tests}), "a.py")
        for tests in (b"one", b"two")
    )
    assert (first.task.files["a.py"], first.tests, second.tests) == (b"x = 1", "one", "two")
    assert first.task == second.task


def test_only_files_that_changed_are_read_again(tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr(disk, "_SETTLED_SECONDS", 0)
    monkeypatch.setattr(disk, "open", lambda *a: opened.append(a[0]) or open(*a), raising=False)  # noqa: SIM115
    on_disk(tmp_path, [*BASE, "b.py", "test_a.py"], "a.py")
    opened.clear()
    assert on_disk(tmp_path, {"b.py": "new"}, "a.py").task.files["b.py"] == b"new"
    assert set(opened) == {str(tmp_path / "b.py")}


def test_go_takes_the_packages_that_are_imported():
    kept = {
        "go.mod": "module x.io/shop",
        "cart/cart.go": 'import (\n\t"fmt"\n\tm "x.io/shop/money"\n)',
        "cart/other_test.go": 'import "x.io/shop"',
        "shop.go": 'import "y.io/lib"',
        "vendor/modules.txt": "",
        "vendor/y.io/lib/lib.go": "",
        "vendor/y.io/lib/embedded/a.txt": "",
        "money/money.go": 'import "x.io/shop/internal/round"',
        "internal/round/round.go": f'const blob = "{"a/" * 500_000}"',
        "cart/testdata/in.go": "",
        "testdata/shared.txt": "",
    }
    left = ["money/money_test.go", "web/web.go", "web/testdata/a.txt"]
    left += ["vendor/y.io/unused/a.go", "vendor/y.io/unused/a.txt"]
    assert set(sent(kept | dict.fromkeys(left, ""), "cart/cart.go").task.files) == set(kept)


def test_java_takes_the_modules_that_are_depended_on():
    kept = {
        "pom.xml": pom("top", modules=["app", "core", "web"]),
        "app/pom.xml": pom("app", needs=["core"], parent="top"),
        "core/pom.xml": pom("core", parent="top"),
        "web/pom.xml": pom("web", needs=["app"], parent="top"),
        "app/src/main/java/App.java": "",
        "app/src/test/resources/sample/pom.xml": pom("sample"),
        "app/src/test/resources/sample/in.txt": "",
        "core/src/main/java/target/Aim.java": "",
    }
    left = ["core/src/test/java/AimTest.java", "web/src/main/java/Web.java", "app/target/A.java"]
    task = sent(kept | dict.fromkeys(left, ""), "app/src/main/java/App.java").task
    assert set(task.files) == set(kept)


def test_a_lone_java_file_takes_only_the_classes_that_it_names():
    task = sent({"A.java": "new B()", "B.java": "", "Broken.java": ""}, "A.java").task
    assert set(task.files) == {"A.java", "B.java"}


def test_a_large_project_is_pruned_to_what_is_imported_or_near():
    files = {"p/a.py": "import far.z", "far/z.py": "", "p/near.txt": "", "film": bytes(33 * MIB)}
    files |= {f"far/m{number}.py": "" for number in range(MAX_TASK_FILES)}
    subject = sent(files, "p/a.py")
    check_task(subject.task, LANGUAGES["python"])
    assert {"far/z.py", "p/near.txt"} <= set(subject.task.files)
    assert subject.left_out == 4


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (lambda: {f"f{n}.go": "" for n in range(MAX_TASK_FILES)}, "needs 5,001 files; the limit"),
        (lambda: {"b.go": bytes(33 * MIB)}, "32 MiB; the largest is b.go"),
        (lambda: {"a_test.go": bytes(MIB + 1)}, "a_test.go is over the limit of 1 MiB"),
    ],
)
def test_what_cannot_be_pruned_is_refused(files, message):
    with pytest.raises(InputError, match=message):
        sent({"a.go": "", **files()}, "a.go")
