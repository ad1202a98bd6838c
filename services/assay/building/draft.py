"""Puts an efficiency task together from its parts. Nothing is run."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from assay_languages.errors import InputError
from assay_languages.language import Language
from assay_proto.v1 import task_pb2 as pb

RANDOM_CASES = 100

_LARGEST_CASE = 25
_BOUNDS = {
    pb.BOUND_CONSTANT: "O(1)",
    pb.BOUND_LOGN: "O(log n)",
    pb.BOUND_SQRTN: "O(sqrt n)",
    pb.BOUND_LINEAR: "O(n)",
    pb.BOUND_NLOGN: "O(n log n)",
    pb.BOUND_QUADRATIC: "O(n^2)",
    pb.BOUND_N2LOGN: "O(n^2 log n)",
    pb.BOUND_CUBIC: "O(n^3)",
    pb.BOUND_EXPONENTIAL: "O(2^n)",
}


class Draw(NamedTuple):
    """One call of a generator."""

    seed: str
    size: int


@dataclass(frozen=True)
class Inputs:
    """Each is an array of arguments, as JSON."""

    edge_case: str
    random_cases: Sequence[str]
    workloads: Sequence[pb.Workload]


def case_draws(seed: int, largest: int) -> list[Draw]:
    """Small, and the smallest first, so that a disagreement is easy to read."""
    top = min(largest, _LARGEST_CASE)
    return [Draw(f"{seed}/case/{n}", 1 + n * top // RANDOM_CASES) for n in range(RANDOM_CASES)]


def workload_draws(seed: int, sizes: Sequence[int]) -> list[Draw]:
    return [Draw(f"{seed}/workload/{size}", size) for size in sizes]


def draft(
    language: Language,
    statement: str,
    solutions: Sequence[str],
    entry_point: str,
    requirements: pb.Requirements,
) -> pb.Task:
    """A task that lacks only its id and inputs. The prompt takes the first solution's signature."""
    name = entry_point.rpartition(".")[2]
    owner, signature = declaration(language, solutions[0], name)
    place = f"a method of the class `{owner}`" if owner else "a function"
    paragraphs = (
        statement.strip(),
        " ".join(bounds_in_words(requirements)),
        f"Write it in {language.NAME.title()}, as {place} with this signature:",
        f"```{language.NAME}\n{signature}\n```",
    )
    return pb.Task(
        kind=pb.TASK_KIND_WRITE_CODE,
        language=language.NAME,
        source_path=language.source_path_for(owner or "Solution"),
        entry_point=f"{owner}.{name}" if owner else name,
        prompt="\n\n".join(filter(None, paragraphs)) + "\n",
        references=solutions,
        requirements=requirements if requirements.ListFields() else None,
    )


def add_inputs(task: pb.Task, inputs: Inputs) -> None:
    task.calls.cases.add(name="edge case", input=inputs.edge_case)
    for number, arguments in enumerate(inputs.random_cases, 1):
        task.calls.cases.add(name=f"random case {number}", input=arguments)
    task.workloads.extend(inputs.workloads)


def bounds_in_words(requirements: pb.Requirements) -> list[str]:
    time, space = (_BOUNDS.get(bound) for bound in (requirements.time, requirements.space))
    return [
        *([f"Its time complexity must be {time} or better."] if time else []),
        *(
            [f"Its space complexity, besides the input, must be {space} or better."]
            if space
            else []
        ),
    ]


def declaration(language: Language, solution: str, name: str) -> tuple[str, str]:
    """The function's class, if it has one, and its text up to its body."""
    source = solution.encode()
    tree = language.GRAMMAR.parse_untrusted(source)
    for match in language.GRAMMAR.matches("entry_point", tree.root_node) if tree else ():
        if "function" in match and match["function.name"][0].text == name.encode():
            (function,), owners = match["function"], match.get("function.owner", ())
            body = function.child_by_field_name("body")
            head = [part for part in function.children if part != body and not part.is_extra]
            owner = b"".join(source[node.start_byte : node.end_byte] for node in owners)
            return owner.decode(), source[function.start_byte : head[-1].end_byte].decode()
    raise InputError(f"the first solution does not define {name}")
