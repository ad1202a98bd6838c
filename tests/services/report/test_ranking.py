import json
from pathlib import Path

import pytest

from assay.model_table import ModelFacts, ModelTable
from assay.report.ranking import standings_of
from assay.report.standings import Estimate, Reliability
from assay.store import read_run
from assay_proto.v1 import result_pb2 as pb
from support.stored_runs import (
    BROKEN,
    FAILED,
    HALF_COVERED,
    NO_ANSWER,
    PERFECT,
    UNJUDGED,
    rejected,
    said,
    store_run,
)


@pytest.fixture
def rank(tmp_path):
    def rank(rows, profile="assay", prices=None, **options):
        facts = {model: ModelFacts(*pair) for model, pair in (prices or {}).items()}
        with read_run(store_run(tmp_path, rows, profile, **options)) as run:
            return standings_of(run, prices and ModelTable(Path("m.csv"), facts))

    return rank


def each(standings, figure):
    return {m.model: figure(m) for m in standings.models}


def answers(model, *verdicts, task="go/1"):
    return [said(model, task, verdict, run=run) for run, verdict in enumerate(verdicts, 1)]


@pytest.mark.parametrize("profile", ["assay", "dqe-0.4"])
def test_scores_are_those_of_the_summary_and_their_lines_add_up(rank, tmp_path, profile):
    rows = answers("m", PERFECT, FAILED, BROKEN) + answers("m", HALF_COVERED, task="java/1")
    (m,) = rank(rows, profile).models
    totals = json.loads((tmp_path / "summary.json").read_text())["totals"]
    for total, scores in zip(totals, [m.overall, *m.languages.values()], strict=True):
        assert scores.score.value == pytest.approx(total["score"], abs=0.01)
        lines = sum(line.value for line in scores.dimensions.values())
        assert lines == pytest.approx(total["score"], abs=0.02)


def test_the_interval_comes_from_tasks_and_not_from_repeated_runs(rank):
    verdicts = [PERFECT, FAILED] * 10
    rows = [
        row
        for model, runs in (("once", 1), ("often", 5))
        for n, verdict in enumerate(verdicts)
        for row in answers(model, *[verdict] * runs, task=f"go/{n}")
    ]
    scores = each(rank(rows + answers("lone", PERFECT, FAILED)), lambda m: m.overall.score)
    assert scores["once"] == scores["often"]
    assert (scores["once"].low, scores["once"].high) == pytest.approx((25, 75), abs=5)
    assert scores["lone"] == Estimate(50)


def test_race_and_quality_figures_come_with_intervals(rank):
    right = pb.Result(status=pb.STATUS_PASSED, level=pb.LEVEL_CORRECT, readability={"grade": 80})
    wrong = pb.Result(status=pb.STATUS_FAILED, level=pb.LEVEL_INCORRECT, readability={"grade": 60})
    rows = [said("m", f"python/{n}", right if n % 2 else wrong) for n in range(20)]
    standings = rank(rows, "race", solutions=True)
    scores = standings.models[0].overall
    found = {dimension.key: scores.dimensions[dimension.key] for dimension in standings.dimensions}
    assert {key: e.value for key, e in found.items()} == {
        "points.correctness": 50,
        "pass@1": 50,
        "grade": 70,
    }
    assert (scores.score.low, scores.score.high) == pytest.approx((26, 74), abs=7)
    assert found["grade"].low < 70 < found["grade"].high
    assert "covered" not in standings.stages


@pytest.mark.parametrize("profile", ["assay", "dqe-0.4"])
def test_a_harness_error_costs_a_model_nothing(rank, profile):
    rows = answers("lucky", PERFECT, PERFECT) + answers("unlucky", PERFECT, UNJUDGED)
    for model in "lucky", "unlucky":
        rows += answers(model, FAILED, FAILED, task="go/2")
    standings = rank(rows, profile)
    lucky, unlucky = standings.models
    assert (unlucky.rank, unlucky.overall.score) == (1, lucky.overall.score)
    assert (unlucky.causes, unlucky.stability.deviation) == (lucky.causes, 0)
    assert any("could not judge: 1, of unlucky" in note for note in standings.notes)


def test_ties_share_a_rank_and_a_model_without_a_score_comes_last(rank):
    rows = [*answers("z", PERFECT), *answers("y", PERFECT), *answers("x", FAILED)]
    standings = rank(rows + answers("a", UNJUDGED))
    assert [(m.model, m.rank) for m in standings.models] == [
        ("y", 1),
        ("z", 1),
        ("x", 3),
        ("a", None),
    ]


def test_bands_of_dqe_begin_at_their_edge(rank):
    rows = answers("45", *[PERFECT] * 3, *[NO_ANSWER] * 7) + answers("40", *[FAILED] * 10)
    standings = rank(rows + answers("150", *[PERFECT] * 10), "dqe-0.4")
    assert (standings.top_score, standings.band_edges) == (150, [45, 80, 110])
    assert each(standings, lambda m: m.band) == {"150": 3, "45": 1, "40": 0}


def test_models_that_answered_other_tasks_are_flagged(rank):
    standings = rank([said("a", "go/1", FAILED), said("a", "go/2", FAILED), *answers("b", PERFECT)])
    assert each(standings, lambda m: m.missing_tasks) == {"a": 0, "b": 1}
    assert "Tasks are missing for b." in standings.notes[0]


def test_each_stage_is_reached_through_those_before_it(rank):
    (m,) = rank(answers("m", NO_ANSWER, BROKEN, FAILED, HALF_COVERED, PERFECT, UNJUDGED)).models
    stages = {"answered": 4, "code": 4, "compiled": 3, "passed": 2, "covered": 1, "perfect": 1}
    assert m.overall.funnel == stages


def test_cost_is_measured_or_else_priced_or_else_unknown(rank):
    tokens = {"input_tokens": 1000, "output_tokens": 500}
    rows = [
        said("measured", "go/1", PERFECT, usage=tokens | {"cost": 0.5}),
        said("priced@t0", "go/1", PERFECT, usage=tokens),
        said("priced@t0", "go/1", NO_ANSWER),
        said("partly", "go/1", PERFECT, usage={"cost": 0.25}),
        said("partly", "go/1", PERFECT),
        said("unlisted", "go/1", PERFECT, usage=tokens),
        said("listed", "go/1", PERFECT),
    ]
    standings = rank(rows, prices=dict.fromkeys(["measured", "priced", "listed"], (2, 10)))
    assert standings.cost_axis == "spend"
    assert each(standings, lambda m: m.cost.on_axis) == {
        "measured": 0.5,
        "priced@t0": 0.007,
        "partly": 0.25,
        "unlisted": None,
        "listed": None,
    }
    costs = each(standings, lambda m: m.cost)
    assert (costs["partly"].per_point, costs["partly"].adjusted_score) == (0.0025, 90)
    assert standings.notes[-3:] == [
        "The model table m.csv lacks partly, unlisted.",
        "Cost is unknown for listed, unlisted.",
        "Cost is known for only some of the responses of partly.",
    ]


def test_a_table_overrules_a_cost_that_came_from_an_earlier_one(rank):
    usage = {"input_tokens": 1000, "output_tokens": 500, "cost": 9, "cost_from_tokens": True}
    rows = [said(model, "go/1", PERFECT, usage=usage) for model in ("listed", "unlisted")]
    spends = each(rank(rows, prices={"listed": (2, 10)}), lambda m: m.cost.spend)
    assert [(s.total, s.source) for s in spends.values()] == [(0.007, "tokens"), (9, "tokens")]


def test_cost_per_point_of_a_sum_takes_all_that_was_spent(rank):
    rows = [said("m", "go/1", PERFECT, usage={"cost": 3})] * 2 + [said("m", "go/1", NO_ANSWER)]
    (m,) = rank(rows, "dqe-0.4").models
    assert m.cost.per_point == 6 / 30


def test_without_tokens_the_pareto_front_is_on_list_prices(rank):
    models = {
        "free": (FAILED, 0),
        "fair": (HALF_COVERED, 1),
        "twin": (HALF_COVERED, 1),
        "worse": (FAILED, 1),
        "dearer": (HALF_COVERED, 2),
        "best": (PERFECT, 9),
        "unknown": (PERFECT, None),
    }
    rows = [said(model, "go/1", verdict) for model, (verdict, _) in models.items()]
    standings = rank(rows, prices={model: (price, price) for model, (_, price) in models.items()})
    assert standings.cost_axis == "list_price"
    assert [m.model for m in standings.models if m.on_pareto_front] == [
        "best",
        "fair",
        "twin",
        "free",
    ]


def test_chatter_is_priced_without_reasoning(rank):
    usage = {"output_tokens": 1100, "reasoning_tokens": 1000}
    rows = [
        said("m", "go/1", PERFECT, prose="x" * 73, usage=usage),
        said("m", "go/2", PERFECT, usage=usage),
    ]
    (m,) = rank(rows, prices={"m": (1, 1_000_000)}).models
    assert (m.chattiness.excess_share, m.chattiness.excess_cost) == pytest.approx((81 / 107, 90))


def test_stability_compares_runs_on_the_tasks_that_all_have(rank):
    rows = answers("m", PERFECT, FAILED) + answers("m", PERFECT, PERFECT, task="go/2")
    stability = rank(rows + answers("m", FAILED, task="go/3")).models[0].stability
    assert (stability.run_scores, stability.agreement) == ([100, 50], 0.5)
    assert stability.deviation == pytest.approx(35.355, abs=0.001)


def test_retries_cost_reliability(rank):
    rows = [
        said("m", "go/1", PERFECT, usage={"attempts": 1, "latency_seconds": 1}),
        said("m", "go/2", PERFECT, usage={"attempts": 2}, finish_reason="length"),
        said("m", "go/3", NO_ANSWER, usage={"attempts": 4, "latency_seconds": 60}),
        said("unrecorded", "go/1", NO_ANSWER),
    ]
    assert each(rank(rows), lambda m: m.reliability) == {
        "m": Reliability(50, provider_errors=1, retries=4, cut_off=1, median_latency_seconds=1),
        "unrecorded": Reliability(None, 1, None, None, None),
    }


def test_a_reply_that_assay_cut_counts_as_cut_off(rank):
    rows = [said("m", "go/1", BROKEN, finish_reason=why) for why in ("oversize", "stop")]
    assert rank(rows).models[0].reliability.cut_off == 1


def test_provider_errors_are_named_since_they_lower_a_score(rank):
    standings = rank(answers("down", NO_ANSWER, NO_ANSWER) + answers("up", FAILED, FAILED))
    assert "Provider errors, which earn nothing: 2, of down." in standings.notes


def test_the_commonest_cause_comes_first(rank):
    (m,) = rank(answers("m", FAILED, rejected("undefined: b"), rejected("undefined: a"))).models
    assert [(c.status, c.responses, c.example) for c in m.causes] == [
        ("compile_error", 2, "undefined: a"),
        ("failed", 1, ""),
    ]
