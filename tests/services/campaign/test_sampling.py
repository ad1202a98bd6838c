from collections import Counter
from itertools import pairwise

import pytest

from assay.campaign.sampling import draw
from assay_proto.v1.task_pb2 import Task


def suite(counts):
    names = [name for name, count in counts.items() for _ in range(count)]
    return [Task(task_id=str(place), difficulty=name) for place, name in enumerate(names)]


def places(tasks, size, seed=0):
    return [int(task.task_id) for task in draw(tasks, size, seed).tasks]


@pytest.mark.parametrize(
    ("counts", "size", "description"),
    [
        ({"easy": 50, "hard": 9}, 8, "8 of 59 tasks: 4 easy, 4 hard"),
        ({"Easy": 3, " easy": 3, "": 9}, 4, "4 of 15 tasks: 2 easy, 2 with no difficulty"),
        ({"": 9}, 4, "4 of 9 tasks, which have no difficulty"),
        ({"easy": 2, "hard": 1}, 99, "3 of 3 tasks: 2 easy, 1 hard"),
        (
            {"easy": 9, "medium": 9, "hard": 1},
            9,
            "9 of 19 tasks: 4 easy, 4 medium, 1 hard; there are too few for equal shares",
        ),
    ],
)
def test_difficulties_get_equal_shares_as_far_as_they_go(counts, size, description):
    tasks, said = draw(suite(counts), size, 0)
    assert said == description
    assert len({task.task_id for task in tasks}) == len(tasks) == min(size, sum(counts.values()))
    drawn = Counter(task.difficulty.strip().lower() for task in tasks)
    assert all(f"{count} {name}" in said for name, count in drawn.items())


def test_tasks_are_taken_at_even_steps_from_a_start_that_the_seed_gives():
    tasks = suite({"": 100})
    assert {after - before for before, after in pairwise(places(tasks, 10))} == {10}
    assert places(tasks, 10) == places(tasks, 10)
    assert {place for seed in range(200) for place in places(tasks, 7, seed)} == set(range(100))


def test_no_difficulty_always_gets_the_odd_task():
    tasks = suite({"easy": 1, "medium": 1, "hard": 1})
    assert {places(tasks, 1, seed)[0] for seed in range(20)} == {0, 1, 2}


def test_languages_that_alternate_are_all_drawn():
    tasks = [Task(language=language) for language in ["python", "java", "go"] * 6]
    assert set(Counter(task.language for task in draw(tasks, 6, 0).tasks).values()) == {2}
