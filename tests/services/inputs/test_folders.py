import pytest

from assay.inputs import read_tasks
from assay.inputs.tasks import row_of
from assay_languages.errors import InputError
from assay_proto.v1.task_pb2 import TASK_KIND_TRANSPILE
from support.projects import write

TREE = {
    "testdata.go": "package testdata",
    "golang/light/go.mod": "module light",
    "golang/light/a.go": "package light",
    "golang/light/a_test.go": "package light // ideal",
    "golang/light/b.go": "package light",
    "golang/light/.git/config": "",
    "golang/mistakes/repository.json": '{"tasks": ["Code_Repair"]}',
    "golang/mistakes/one/go.mod": "module one",
    "golang/mistakes/one/c.go": "broken",
    "golang/mistakes/one/c_test.go": "package one",
    "golang/transpile/repository.json": '{"tasks": ["transpile", "sing"]}',
    "golang/transpile/sum/go.mod": "module sum",
    "golang/transpile/sum/sum.go": "package sum // stub",
    "golang/transpile/sum/sum_test.go": "package sum",
    "golang/transpile/sum/implementation/Sum.java": "class Sum {}",
    "golang/transpile/sum/implementation/sum.rb": "def sum; end",
    "java/migrate/repository.json": '{"tasks": ["migrate"]}',
    "java/migrate/pom.xml": "<project/>",
    "java/migrate/src/main/java/A.java": "class A {}",
    "java/migrate/src/main/java/B.java": "class B {}",
    "java/migrate/src/test/java/ATest.java": "class ATest { @Test void a() {} }",
    "java/migrate/src/test/java/BTest.java": "class BTest { @Test void b() {} }",
    "java/migrate/src/test/java/Helper.java": "class Helper {}",
    "java/plain/pom.xml": "<project/>",
    "java/plain/repository.json": '\ufeff{"ignore": ["./src/main/java/app/"]}',
    "java/plain/src/main/java/Plain.java": "class Plain {}",
    "java/plain/src/main/java/app/App.java": "class App {}",
    "java/plain/target/Generated.java": "class Generated {}",
    "python/plain/plain.py": "def plain(): pass",
    "python/plain/pkg/__init__.py": "\ufeff\r\n",
    "ruby/plain/plain.rb": "def plain; end",
}


@pytest.fixture
def tree(tmp_path):
    for name, text in TREE.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    return tmp_path


def tasks_in(folder):
    return {task.task_id: task for _, task in read_tasks(folder)}


def test_each_source_file_of_a_tree_is_a_task(tree):
    assert {name: (task.language, task.test_path) for name, task in tasks_in(tree).items()} == {
        "golang/light/a.go": ("go", "a_test.go"),
        "golang/light/b.go": ("go", "b_test.go"),
        "golang/mistakes/one/c.go": ("go", ""),
        "golang/transpile/sum/implementation/Sum.java": ("go", ""),
        "golang/transpile/sum/implementation/sum.rb": ("go", ""),
        "java/migrate/src/test/java/ATest.java": ("java", "src/test/java/ATest.java"),
        "java/migrate/src/test/java/BTest.java": ("java", "src/test/java/BTest.java"),
        "java/plain/src/main/java/Plain.java": ("java", "src/test/java/PlainTest.java"),
        "python/plain/plain.py": ("python", "test_plain.py"),
    }


def test_each_original_is_a_task_that_replaces_the_stub(tree):
    task = tasks_in(tree / "golang/transpile")["sum/implementation/sum.rb"]
    assert (task.kind, task.source_path) == (TASK_KIND_TRANSPILE, "sum.go")
    assert set(task.files) == {"go.mod", "sum.go", "sum_test.go", "implementation/sum.rb"}


def test_tests_are_ported_without_the_others_but_with_their_helpers(tree):
    task = tasks_in(tree / "java/migrate")["src/test/java/ATest.java"]
    assert {path for path in task.files if "/test/" in path} == {
        "src/test/java/ATest.java",
        "src/test/java/Helper.java",
    }


def test_an_ignored_file_still_belongs_to_the_project(tree):
    (task,) = tasks_in(tree / "java/plain").values()
    assert set(task.files) == {"pom.xml", "src/main/java/Plain.java", "src/main/java/app/App.java"}


def test_an_existing_test_is_a_reference_that_no_answer_sees(tree):
    tasks = tasks_in(tree / "golang/light")
    assert tasks["a.go"].references == ["package light // ideal"]
    assert set(tasks["a.go"].files) == set(tasks["b.go"].files) == {"go.mod", "a.go", "b.go"}


def test_runs_and_responses_are_no_part_of_a_task(tree):
    repository = tree / "python/plain"
    (repository / "run").mkdir()
    (repository / "run/run.sqlite").touch()
    (repository / "answers.json").touch()
    ((_, task),) = read_tasks(repository, responses=repository / "answers.json")
    assert set(task.files) == {"plain.py", "pkg/__init__.py"}


def test_a_picture_may_be_in_a_folder_but_not_in_a_row(tree):
    (tree / "python/plain/logo.png").write_bytes(b"\x89PNG\r\n")
    (task,) = tasks_in(tree / "python/plain").values()
    with pytest.raises(InputError, match=r"logo\.png is binary .* score the folder itself"):
        row_of(task)


def test_a_link_out_of_the_repository_is_refused(tree):
    (tree / "golang/light/notes.txt").symlink_to(tree / "testdata.go")
    with pytest.raises(InputError, match=r"notes\.txt: a link must lead to a file inside"):
        tasks_in(tree)


@pytest.mark.parametrize(
    ("text", "message"),
    [('{\n"ignore": [,]}', "line 2: not valid JSON"), ('{"ignore": "a"}', "ignore must be a list")],
)
def test_bad_settings_are_refused(tree, text, message):
    (tree / "java/plain/repository.json").write_text(text)
    with pytest.raises(InputError, match=rf"repository\.json.*{message}"):
        tasks_in(tree)


@pytest.mark.parametrize("marker", ["pyproject.toml", "setup.cfg", "pytest.ini", "README.md"])
def test_a_python_package_is_not_taken_for_its_project(tmp_path, marker):
    files = {marker: "", "shop/__init__.py": "", "shop/cart.py": "x = 1"}
    write(tmp_path / "p", files)
    task = tasks_in(tmp_path)["p/shop/cart.py"]
    assert (task.source_path, set(task.files)) == ("shop/cart.py", set(files))


def test_a_module_of_a_go_workspace_has_the_others_around_it(tmp_path):
    files = {"go.work": "use (\n./a\n./b\n)", "a/go.mod": "", "a/a.go": "package a"}
    files |= {"b/go.mod": "", "b/b.go": "package b", "c/go.mod": "", "c/c.go": "package c"}
    write(tmp_path, files | {"a/a_test.go": "ideal"})
    tasks = tasks_in(tmp_path)
    assert [task.test_path for task in tasks.values()] == [
        "a/a_test.go",
        "b/b_test.go",
        "c_test.go",
    ]
    assert (set(tasks["a/a.go"].files), tasks["a/a.go"].references) == (set(files), ["ideal"])


def test_a_java_file_that_declares_no_class_is_no_task(tmp_path):
    files = dict.fromkeys(["pom.xml", "module-info.java", "p/package-info.java", "p/A.java"], "x")
    write(tmp_path, files)
    (task,) = tasks_in(tmp_path).values()
    assert (task.source_path, set(task.files)) == ("p/A.java", set(files))
