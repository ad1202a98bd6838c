"""Small functions for generated test files to test, each with a way to draw its arguments."""

from collections.abc import Callable
from random import Random
from typing import Any


def shipping_cost(weight: int, express: bool) -> int:
    if weight <= 0:
        raise ValueError("weight must be positive")
    if weight < 5:
        cost = 4
    elif weight < 20:
        cost = 4 + weight // 2
    else:
        cost = 2 * weight
    return cost * 2 if express else cost


def run_lengths(text: str) -> list[tuple[str, int]]:
    runs: list[tuple[str, int]] = []
    for letter in text:
        if runs and runs[-1][0] == letter:
            runs[-1] = (letter, runs[-1][1] + 1)
        else:
            runs.append((letter, 1))
    return runs


def is_nested(text: str) -> bool:
    expected = []
    for mark in text:
        if mark in "([":
            expected.append(")" if mark == "(" else "]")
        elif not expected or expected.pop() != mark:
            return False
    return not expected


def prime_factors(number: int) -> list[int]:
    if number < 1:
        raise ValueError("number must be positive")
    factors = []
    divisor = 2
    while number > 1:
        if number % divisor:
            divisor += 1
        else:
            factors.append(divisor)
            number //= divisor
    return factors


def middle(values: list[int]) -> float:
    if not values:
        raise ValueError("no values")
    ordered = sorted(values)
    half = len(ordered) // 2
    if len(ordered) % 2:
        return ordered[half]
    return (ordered[half - 1] + ordered[half]) / 2


def tally(words: list[str], least: int) -> dict[str, int]:
    counts: dict[str, int] = {}
    for word in words:
        if word.isalpha():
            counts[word.lower()] = counts.get(word.lower(), 0) + 1
    return {word: count for word, count in counts.items() if count >= least}


def _text(random: Random, letters: str) -> str:
    return "".join(random.choices(letters, k=random.randrange(9)))


ARGUMENTS: dict[Callable[..., Any], Callable[[Random], tuple[Any, ...]]] = {
    shipping_cost: lambda random: (random.randrange(-5, 40), random.random() < 0.5),
    run_lengths: lambda random: (_text(random, "aab"),),
    is_nested: lambda random: (_text(random, "(())[]"),),
    prime_factors: lambda random: (random.randrange(-50, 500),),
    middle: lambda random: (random.sample(range(100), random.randrange(7)),),
    tally: lambda random: (
        random.choices(["red", "Red", "blue", "7"], k=random.randrange(7)),
        random.randrange(1, 3),
    ),
}
