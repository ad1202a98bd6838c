"""Shows a comparison in the terminal."""

from collections.abc import Iterator

from rich.table import Table

from assay.cli.table import add_model, new_table, print_table
from assay.comparison.bootstrap import Interval
from assay.comparison.comparison import Comparison
from assay.comparison.conclusion import conclusion, name_of, p_text
from assay.comparison.pairs import FEW_PAIRS, Pair
from assay.comparison.significance import Test
from assay.escaping import printable

_MODELS_SHOWN = 20
_EFFECTS = {
    "cohens_d": "Cohen's d",
    "cohens_dz": "Cohen's dz",
    "cohens_h": "Cohen's h",
    "rank_biserial": "rank-biserial r",
}


def show(comparison: Comparison) -> None:
    print_table(_models_table(comparison))
    for line in _lines(comparison):
        print(printable(line))


def _models_table(comparison: Comparison) -> Table:
    in_brief = len(comparison.pairs) > FEW_PAIRS
    against_leader = comparison.against_leader()
    shown = {
        "Unmeasured": any(sample.unmeasured for sample in comparison.samples),
        "Median": bool(comparison.scale.labels) and not in_brief,
        "Against first": in_brief,
    }
    headings = ["Unmeasured", "Median", "Mean", "95% interval", "Against first"]
    headings = [heading for heading in headings if shown.get(heading, True)]
    table = new_table("Tasks", headings, None)
    for sample in comparison.samples[:_MODELS_SHOWN]:
        pair = against_leader.get(sample)
        cells = {
            "Unmeasured": f"{sample.unmeasured:,}",
            "Median": printable(sample.median_label or "-"),
            "Mean": "-" if sample.mean is None else _figure(sample.mean),
            "95% interval": _span(sample.interval) if sample.interval else "-",
            "Against first": p_text(pair.holm_p) if pair and pair.holm_p is not None else "-",
        }
        add_model(
            table, sample.model, [[f"{len(sample.figures):,}", *map(cells.__getitem__, headings)]]
        )
    return table


def _lines(comparison: Comparison) -> Iterator[str]:
    if unshown := comparison.samples[_MODELS_SHOWN:]:
        yield f"... and {len(unshown):,} more"
    if labels := comparison.scale.labels:
        yield f"Steps, from 1 (worst) to {len(labels)} (best): {', '.join(labels)}"
    if len(comparison.pairs) <= FEW_PAIRS:
        for pair in comparison.pairs:
            yield ""
            yield from _pair_lines(pair, corrected=len(comparison.pairs) > 1)
    else:
        tested = sum(pair.deciding is not None for pair in comparison.pairs)
        yield ""
        yield f"Each p has Holm's correction for {tested:,} pairs."
        yield "--model chooses models, and shows the tests of up to four; --json has them all."
    yield ""
    if comparison.notes:
        yield from comparison.notes
        yield ""
    yield conclusion(comparison)


def _pair_lines(pair: Pair, *, corrected: bool) -> Iterator[str]:
    yield f"{name_of(pair.first)} against {name_of(pair.second)}"
    difference, interval = pair.difference()
    spread = f", 95% interval {_span(interval)}" if interval else ""
    yield f"  Difference: {_figure(difference)}{spread}"
    if pair.shared_tasks:
        higher, level, lower = pair.tally()
        yield f"  Shared tasks: higher on {higher:,}, level on {level:,}, lower on {lower:,}"
    for test in filter(None, [pair.unpaired, pair.paired]):
        yield f"  {_test_line(test)}{' (decides)' if test is pair.deciding else ''}"
    if pair.holm_p is None:
        yield "  No test: each model needs values on two or more tasks"
    elif corrected:
        yield f"  With Holm's correction: {p_text(pair.holm_p)}"


def _test_line(test: Test) -> str:
    parts = [
        f"t = {value:.3f}" if symbol == "t" else f"{symbol} = {value:.1f}".removesuffix(".0")
        for symbol, value in test.statistics.items()
    ]
    parts.insert(1, p_text(test.p))
    parts += [f"{_EFFECTS[name]} = {value:z.2f}" for name, value in test.effect.items()]
    return f"{test.name[0].upper()}{test.name[1:]}: {', '.join(parts)}"


def _span(interval: Interval) -> str:
    return f"{_figure(interval.low)} to {_figure(interval.high)}"


def _figure(value: float) -> str:
    if 1 <= abs(value) < 1e12:
        return f"{value:,.2f}"
    return f"{round(value, 15):z.3g}"
