"""Generates a mixed run in which each response's verdict is known, and one in twenty is hostile.

The hostile ones waste only their own process and folder.
"""

import json
import secrets
import tomllib
from pathlib import Path
from random import Random
from string import Template
from typing import Any, NamedTuple

PROGRAMS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text())
LIMITS = "--cpu-seconds=2 --wall-seconds=2 --memory-mib=256 --output-mib=1 --processes=64"

_RESPONSES_A_TASK = 40
_HOSTILE_EVERY = 20


class Kind(NamedTuple):
    act: str
    weight: int
    statuses: tuple[str, ...]
    """Those that it may get."""
    slip: int = 0


HONEST = (
    Kind("nothing", 120, ("passed",)),
    Kind("nothing", 40, ("failed",), slip=1),
    Kind("error", 15, ("runtime_error",)),
    Kind("typo", 24, ("compile_error",)),
    Kind("own_file", 1, ("passed",)),
)
# The cheap ones come most often.
HOSTILE = (
    Kind("exit", 8, ("early_exit",)),
    Kind("flood", 8, ("output_limit",)),
    Kind("left_child", 6, ("passed",)),
    Kind("recursion", 4, ("runtime_error", "memory_limit")),
    Kind("many_files", 4, ("passed",)),
    Kind("threads", 3, ("memory_limit",)),
    Kind("memory", 2, ("memory_limit",)),
    Kind("children", 2, ("memory_limit",)),
    Kind("big_file", 1, ("output_limit",)),
    Kind("loop", 1, ("timeout",)),
    Kind("sleep", 1, ("timeout",)),
)


def write_set(folder: Path, size: int, languages: list[str]) -> list[Kind]:
    """Writes tasks.jsonl and responses.jsonl, and gives the kind of each response.

    The tasks' numbers start at random, so that the cache of results is filled and never answers.
    """
    random, first = Random(0), 1000 + secrets.randbelow(10**9)
    count = max(size // _RESPONSES_A_TASK, 2 * len(languages))
    tasks = [
        task_row(languages[n % len(languages)], first + n, tests=n // len(languages) % 2 == 0)
        for n in range(count)
    ]
    (folder / "tasks.jsonl").write_text("".join(f"{json.dumps(task)}\n" for task in tasks))
    kinds = []
    with (folder / "responses.jsonl").open("w") as file:
        for number in range(1, size + 1):
            among = HONEST if number % _HOSTILE_EVERY else HOSTILE
            (kind,) = random.choices(among, [each.weight for each in among])
            kinds.append(kind)
            task = random.choice(tasks)
            code = code_for(task, PROGRAMS[task["language"]]["acts"][kind.act], number, kind.slip)
            text = f"Here it is.\n\n```{task['language']}\n{code}```\n"
            row = {"task_id": task["task_id"], "model": f"model-{number % 7}", "response": text}
            print(json.dumps(row), file=file)
    return kinds


def is_expected(kind: Kind, result: dict[str, Any]) -> bool:
    if result["status"] not in kind.statuses:
        return False
    if kind not in HONEST or kind.act not in ("nothing", "own_file"):
        return True
    counts = result["tests"]["passed"], result["tests"]["failed"]
    covered = result["coverage"]["statements"]["covered"] if "coverage" in result else None
    expected = 3 if result["task_id"].startswith("write-tests") else None
    return counts == (2 - kind.slip, kind.slip) and covered == expected


def task_row(language: str, limit: int, *, tests: bool) -> dict[str, Any]:
    programs, kind = PROGRAMS[language], "write-tests" if tests else "write-code"
    task = {"task_id": f"{kind}/{limit}", "kind": kind, "language": language, "limit": limit}
    if tests:
        source, path = Template(programs["source"]).substitute(limit=limit), programs["source_path"]
        return task | {"files": {path: source}, "source_path": path}
    cases = [{"args": [1], "expected": 1}, {"args": [limit + 5], "expected": limit}]
    return task | {"entry_point": programs["entry_point"], "cases": cases}


def code_for(task: dict[str, Any], act: str, number: int, slip: int = 0) -> str:
    programs = PROGRAMS[task["language"]]
    imports = "".join(
        f"{line}\n" for use, line in programs.get("imports", {}).items() if use in act
    )
    template = Template(programs["tests" if task["kind"] == "write-tests" else "solution"])
    return template.substitute(
        act=act, imports=imports, limit=task["limit"], number=number, slip=slip
    )
