import json

import pytest

from assay.cli.expanding import print_variants
from assay.extraction import extract
from assay.inputs import read_tasks
from assay.variants import FAMILIES, variants_of
from assay_analyzers.parsed import parse
from assay_analyzers.readability.requirements import check_requirements
from assay_languages.errors import InputError
from assay_languages.registry import LANGUAGES
from assay_proto.v1.task_pb2 import TASK_KIND_WRITE_CODE, Response, Task

OPEN = {
    "python": ("def add_one(n):\n", "    return n + 1\n", "add_one"),
    "go": ("func add_one(n int) int {\n", "\treturn n + 1\n}\n", "add_one"),
    "java": ("class S {\n  int add_one(int n) {\n", "    return n + 1;\n  }\n}\n", "S.add_one"),
}


def task(prompt, entry_point="add_one", language="python", **fields):
    return Task(
        task_id="t",
        kind=TASK_KIND_WRITE_CODE,
        language=language,
        prompt=prompt,
        entry_point=entry_point,
        program={"appended": "checks"},
        **fields,
    )


def variants(task):
    made = (each for each in variants_of(task, FAMILIES) if isinstance(each, Task))
    return {each.task_id.removeprefix("t@"): each for each in made}


def obeys(task, **answer):
    code = extract(Response(**answer), task, "smart").code
    _, unmet = check_requirements(parse(LANGUAGES[task.language], code), task)
    return not unmet


@pytest.mark.parametrize("language", OPEN)
def test_a_prompt_that_is_code_can_still_be_continued(language):
    prompt, body, entry_point = OPEN[language]
    made = variants(task(prompt, entry_point, language))
    assert len(made) == 16
    assert all(each.prompt.endswith(f"\n\n{prompt}") for each in made.values())
    # The demand's own comment neither breaks a limit nor documents anything.
    for answer in {"completion": body}, {"response": f"```\n{body}```"}:
        assert {name for name, each in made.items() if obeys(each, **answer)} == {
            *("snake-functions", "snake-variables", "snake-both", "camel-variables"),
            *("length-60-20", "length-70-30", "length-79-40", "helpers-0"),
        }


def test_prose_is_followed_by_the_demand_in_the_languages_terms():
    made = variants(task("Add one.\n", language="java"))
    assert made["function-comments"].prompt == (
        "Add one.\n\nRequirement: Give every method a Javadoc comment just above it.\n"
    )
    assert "add_one" not in made["camel-functions"].prompt


def test_only_a_demand_on_function_names_frees_the_name():
    made = variants(task("def add_one(n):\n"))
    freed = {name for name, each in made.items() if each.free_name}
    assert freed == {"camel-functions", "camel-both", "snake-functions", "snake-both"}
    assert obeys(made["camel-functions"], solution="def addOne(n):\n    return n + 1\n")


def test_a_class_keeps_its_names_and_helpers_come_on_top_of_its_methods():
    skeleton = (
        'class Box:\n    def put(self):\n        "In."\n    def take(self):\n        "Out."\n'
    )
    made = variants(task(skeleton, "Box"))
    assert not any(each.requirements.function_names for each in made.values())
    assert [made[f"helpers-{n}"].requirements.function_count for n in range(3)] == [2, 3, 4]
    assert obeys(made["helpers-0"], solution=skeleton + "        return 1\n")


def test_a_demo_main_is_no_helper_and_the_prompt_says_so():
    made = variants(task("Add one.", "S.add_one", "java"))
    code = "class S { int add_one(int n) { return n + 1; } void main() { add_one(1); } }"
    assert [obeys(made[f"helpers-{n}"], solution=code) for n in range(2)] == [True, False]
    assert "A main or a test that the task does not ask for" in made["helpers-1"].prompt


def test_a_tasks_own_requirements_stay():
    made = variants(task("Add one.", requirements={"loops": "LOOP_STYLE_FOR"}))
    assert len(made) == 14
    assert all(each.requirements.loops for each in made.values())


def test_the_printed_tasks_can_be_read_but_not_expanded_again(tmp_path, capsys):
    path = tmp_path / "tasks.jsonl"
    path.write_text(json.dumps({"task_id": 1, "code": "def f(): 1", "test_list": ["assert f()"]}))
    print_variants(path, None)
    path.write_text(capsys.readouterr().out)
    ids = [each.task_id for _, each in read_tasks(path)]
    assert (len(ids), ids[:2]) == (15, ["1", "1@camel-functions"])
    with pytest.raises(InputError, match="not yet expanded"):
        print_variants(path, ["naming"])
    with pytest.raises(InputError, match="--vary has 'names'"):
        print_variants(path, ["names"])
