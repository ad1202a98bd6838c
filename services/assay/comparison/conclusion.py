"""The one sentence, which claims no more than the deciding tests show."""

from assay.comparison.comparison import FEW_TASKS, Comparison
from assay.comparison.pairs import Pair
from assay.comparison.samples import Sample
from assay.names import shown_name


def conclusion(comparison: Comparison) -> str:
    tested = [pair for pair in comparison.pairs if pair.deciding]
    if not tested:
        return (
            f"Nothing can be concluded about {comparison.metric}: a test needs two models with "
            "values on two or more tasks each, however often a task was run."
        )
    if len(comparison.pairs) == 1:
        return _of_two(comparison, tested[0])
    return _of_many(comparison, tested)


def p_text(p: float) -> str:
    if p < 0.001:
        return "p < 0.001"
    # Rounding must not carry it across the threshold.
    return "p < 0.05" if 0.0495 <= p < 0.05 else f"p = {p:.3f}"


def name_of(sample: Sample) -> str:
    return shown_name(sample.model)


def _of_two(comparison: Comparison, pair: Pair) -> str:
    assert pair.deciding
    basis = f" on {pair.shared_tasks:,} shared tasks" if pair.is_paired else ""
    evidence = f"{basis} ({pair.deciding.name}, {p_text(pair.deciding.p)})"
    if winner := comparison.winner(pair):
        loser = pair.second if winner is pair.first else pair.first
        return (
            f"{name_of(winner)} is significantly {_ahead(comparison)} than {name_of(loser)} "
            f"in {comparison.metric}{evidence}{_reservation(comparison, [pair])}."
        )
    return (
        f"{name_of(pair.first)} and {name_of(pair.second)} do not differ significantly in "
        f"{comparison.metric}{evidence}, which does not show that they are equal."
    )


def _of_many(comparison: Comparison, tested: list[Pair]) -> str:
    decided = [pair for pair in tested if pair.higher]
    if not decided:
        most = max(pair.shared_tasks if pair.is_paired else pair.fewest_tasks for pair in tested)
        cause = f"with only {most} tasks" if most < FEW_TASKS else "after Holm's correction"
        return (
            f"No two models differ significantly in {comparison.metric} {cause}, "
            "which does not show that they are equal."
        )
    leader, runner_up = comparison.samples[:2]
    winners = [comparison.winner(pair) for pair in comparison.against_leader().values()]
    wins, undecided = winners.count(leader), winners.count(None)
    standing = "shares" if leader.mean == runner_up.mean else "has"
    mean = {"higher": "highest", "lower": "lowest", "better": "best"}[_ahead(comparison)]
    sentence = (
        f"After Holm's correction, {len(decided):,} of {len(tested):,} pairs "
        f"{'differs' if len(decided) == 1 else 'differ'} significantly in {comparison.metric}; "
        f"{name_of(leader)} {standing} the {mean} mean, and is shown to be {_ahead(comparison)} "
        f"than {wins or 'none'} of the other {len(winners)} models"
    )
    if losses := len(winners) - wins - undecided:
        sentence += f" but trails {losses} on the tasks tested"
    if undecided:
        sentence += f" (against {undecided} it is undecided, which is not a tie)"
    return f"{sentence}{_reservation(comparison, decided)}."


def _ahead(comparison: Comparison) -> str:
    """Of a number, nothing says that more is better."""
    if comparison.scale.kind == "ordinal":
        return "better"
    return "lower" if comparison.lower_is_better else "higher"


def _reservation(comparison: Comparison, decided: list[Pair]) -> str:
    if not comparison.task_column:
        return ", provided that no task is repeated in a model's rows"
    if not all(pair.is_paired for pair in decided):
        return ", though the cause may be that their tasks differ"
    if (fewest := min(pair.shared_tasks for pair in decided)) < FEW_TASKS:
        return f", though as few as {fewest} tasks are weak evidence"
    return ""
