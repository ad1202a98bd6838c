"""How far it is from one number to another, and in how many strides."""

from typing import TYPE_CHECKING

from assay_analyzers.complexity.form import Form
from assay_analyzers.complexity.growth import LOG, Growth, N, greatest, least
from assay_analyzers.complexity.motion import terms

if TYPE_CHECKING:
    from assay_analyzers.complexity.walker import Walker


def span(walker: "Walker", start: Form, stop: Form) -> Growth:
    """The distance between two numbers. Equal terms cancel, so from `i` to `i + 3` is constant."""
    for end, other in ((stop, start), (start, stop)):
        for _, term in terms(end):
            gives = walker.dialect.gives(term.text, 2, "number") if term.arguments[1:] else ""
            if gives in ("least", "greatest"):
                narrows = (gives == "least") == (end is stop)
                spans = [
                    span(walker, *((other, limit) if end is stop else (limit, other)))
                    for limit in term.arguments
                ]
                return least(*spans) if narrows else greatest(*spans)
    remaining: dict[str, tuple[int, Form]] = {}
    for sign, term in terms(stop) + terms(start, -1):
        spelling = term.spelling
        remaining[spelling] = (remaining.get(spelling, (0, term))[0] + sign, term)
    left = [term for weight, term in remaining.values() if weight and term.kind != "number"]
    if len(left) == 2 and walker.motions:
        # Pieces of which each starts where the last one stopped add up to the whole.
        block = walker.motions[-1].catch_ups.get((left[1].variable, left[0].variable))
        if block and stop in block.within and (driver := walker.ledger.driver(walker.ledger.depth)):
            return N.over(frozenset({driver.serial}))
    if len(left) == 1 and left[0].variable:
        # A block of a loop that advances by blocks.
        for repeat in walker.ledger.repeats:
            if repeat.stride == left[0].variable:
                return repeat.count.over(frozenset({repeat.serial}))
    if len(left) == 1 and left[0].text in ("/", "//"):
        return strided(walker, walker.peek(left[0]).size, left[0].right)
    sizes = [(weight, walker.peek(term).size) for weight, term in remaining.values() if weight]
    # From `i * i` up to `n` is no further than `n`.
    added = greatest(*(size for weight, size in sizes if weight > 0))
    whole = greatest(*(size for _, size in sizes))
    return added if added.power >= 1 and added.order < whole.order else whole


def strided(walker: "Walker", distance: Growth, stride: Form) -> Growth:
    """The rounds that cover a distance. n/1 + n/2 + n/3 + ... is n log n."""
    variable = walker.variable(stride)
    driver = walker.ledger.driver(variable.set_at) if variable else None
    driver = next((r for r in walker.ledger.repeats if stride.variable in r.counters), driver)
    if driver and distance.power and walker.peek(stride).size.power:
        return distance.times(LOG).over(frozenset({driver.serial}))
    return distance
