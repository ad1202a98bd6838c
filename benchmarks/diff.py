"""The diff's speed, its growth, and how its scores rank pairs beside exact tree edit distance."""

import argparse
import math
import random
import statistics
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path

from apted import APTED, Config

from assay_analyzers.diff import References
from assay_analyzers.diff.parsing import TooComplexError
from assay_analyzers.diff.reading import read
from assay_analyzers.diff.tree import Node, Tree
from assay_languages.registry import LANGUAGES
from assay_languages.syntax import Grammar
from benchmarks import workload

SIZES = (300, 1_000, 5_000, 20_000)
SMALL = range(10, 151)
"""The nodes in each tree of a pair that APTED is given."""
TEMPLATES = {
    "python": ("{}", "def test_{0}():\n    got = f({1}, 'a')\n    assert got.size == {2}\n"),
    "java": (
        "class A {{\n{}}}",
        '@Test void t{0}() {{ var got = A.f({1}, "a"); assertEquals({2}, got.size()); }}\n',
    ),
    "go": (
        "package p\n{}",
        'func Test{0}(t *testing.T) {{ if got := f({1}, "a"); got != {2} {{ t.Error(got) }} }}\n',
    ),
}


def generated_pair(language: str, nodes: int) -> tuple[str, str]:
    """An answer and a reference. Every test is renamed, half have another value, a tenth move."""
    file, test = TEMPLATES[language]
    grammar, example = LANGUAGES[language].GRAMMAR, test.format(0, 0, 0)
    one, two = (len(read(grammar, file.format(example * count)).nodes) for count in (1, 2))
    numbers = range(math.ceil(nodes / (two - one)))
    reference = [test.format(n, n, n % 7) for n in numbers]
    answer = [test.format(f"X{n}", n, n % 7 + n % 2) for n in numbers]
    chance = random.Random(0)
    for _ in range(len(answer) // 10):
        answer.insert(chance.choice(numbers), answer.pop(chance.choice(numbers)))
    return file.format("".join(answer)), file.format("".join(reference))


def cpu_seconds(work: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return statistics.median(times)


def exact_similarity(answer: Tree, reference: Tree) -> float:
    def rename(node: Node, other: Node) -> int:
        return int((node.kind, node.label) != (other.kind, other.label))

    costs = Config()
    costs.rename = rename
    distance: int = APTED(answer.root, reference.root, costs).compute_edit_distance()
    return 1 - distance / (len(answer.nodes) + len(reference.nodes) - 2)


def report_speed() -> None:
    print(
        "| Language | Nodes | ms | Times a bare parse | Time a node, to the first row's | APTED |"
    )
    print("|---|---|---|---|---|---|")
    for language in TEMPLATES:
        grammar, first = LANGUAGES[language].GRAMMAR, 0.0
        for size in SIZES:
            answer, reference = generated_pair(language, size)
            trees = read(grammar, answer), read(grammar, reference)
            nodes, repeats = len(trees[0].nodes), max(3, 6_000 // size)
            ours = cpu_seconds(partial(References(grammar, [reference]).diff, answer), repeats)
            parse = cpu_seconds(partial(grammar.parse, answer.encode()), repeats)
            exact = (
                "" if first else f"{cpu_seconds(partial(exact_similarity, *trees), 1) / ours:.0f}x"
            )
            first = first or ours / nodes
            print(
                f"| {language} | {nodes:,} | {ours * 1000:.1f} | {ours / parse:.1f} "
                f"| {ours / nodes / first:.2f} | {exact} |"
            )


def small_pairs(
    grammar: Grammar, answers: Sequence[workload.Answer], count: int
) -> list[tuple[str, str]]:
    """Pairs of answers to one task, whose trees are small and differ."""
    chance = random.Random(0)
    waiting: dict[str, tuple[str, Tree]] = {}
    pairs = []
    for answer in chance.sample(answers, len(answers)):
        try:
            tree = read(grammar, answer.code)
        except TooComplexError:
            continue
        if len(tree.nodes) not in SMALL:
            continue
        earlier = waiting.pop(answer.task.task_id, None)
        if earlier is None:
            waiting[answer.task.task_id] = answer.code, tree
        elif not tree.equals(earlier[1]):
            pairs.append((answer.code, earlier[0]))
        if len(pairs) == count:
            break
    return pairs


def ranks(values: Sequence[float]) -> list[float]:
    """Ties share the mean of their ranks."""
    rank = {
        value: statistics.mean(place for place, _ in ties)
        for value, ties in groupby(enumerate(sorted(values)), key=lambda item: item[1])
    }
    return [rank[value] for value in values]


def report_agreement(folder: Path, rule: str, count: int) -> None:
    by_language = defaultdict(list)
    for answer in workload.load(folder, rule):
        by_language[answer.task.language].append(answer)
    print("\n| Language | Pairs | Spearman's correlation with APTED |\n|---|---|---|")
    for language, answers in sorted(by_language.items()):
        grammar = LANGUAGES[language].GRAMMAR
        ours, exact = [], []
        for code, reference in small_pairs(grammar, answers, count):
            if (diff := References(grammar, [reference]).diff(code)) is not None:
                ours.append(diff.similarity)
                exact.append(exact_similarity(read(grammar, code), read(grammar, reference)))
        agreement = "too few pairs"
        if len(set(ours)) > 2:
            agreement = f"{statistics.correlation(ranks(ours), ranks(exact)):.3f}"
        print(f"| {language} | {len(ours)} | {agreement} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds tasks.jsonl and responses.jsonl")
    parser.add_argument("--extract", default="smart", help="how code is taken from a response")
    parser.add_argument("--pairs", type=int, default=200, help="at most this many a language")
    options = parser.parse_args()
    report_speed()
    report_agreement(options.folder, options.extract, options.pairs)


if __name__ == "__main__":
    main()
