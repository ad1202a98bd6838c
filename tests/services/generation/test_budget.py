import pytest

from assay.generation import CapReachedError
from assay_languages.errors import InputError
from support.endpoint import Reply, answer, refusal

TOKENS = {"prompt_tokens": 10, "completion_tokens": 20}


async def capped(bench, dollars, tasks=10, **settings):
    """A request can cost $0.10, and the server's usual answer costs $0.02."""
    return await bench.generate(
        tasks, max_cost=dollars, max_tokens=100, model_table=bench.prices, **settings
    )


@pytest.mark.parametrize(
    ("usage", "cost"),
    [
        (TOKENS, 0.02),
        ({**TOKENS, "cost": 0.5}, 0.5),
        ({**TOKENS, "cost": 1, "is_byok": True, "cost_details": {"upstream_inference_cost": 2}}, 3),
        ({**TOKENS, "total_tokens": 60}, 0.05),
        ({"prompt_tokens": 0, "completion_tokens": 0}, None),
        ({"prompt_tokens": "many", "completion_tokens": -1}, None),
    ],
)
async def test_cost_is_the_providers_figure_or_else_the_tables(bench, usage, cost):
    bench.server.script = [answer(usage=usage)]
    await bench.generate(model_table=bench.prices)
    recorded = bench.rows()[0]["usage"]
    assert recorded.get("cost") == cost
    assert recorded.get("cost_from_tokens", False) == (cost is not None and "cost" not in usage)


async def test_tokens_are_recorded_where_cost_is_unknown(bench):
    details = {"completion_tokens_details": {"reasoning_tokens": 15}}
    bench.server.script = [answer(usage=TOKENS | details)]
    await bench.generate()
    usage = bench.rows()[0]["usage"]
    assert usage.pop("latency_seconds") >= 0
    assert usage == {"input_tokens": 10, "output_tokens": 20, "reasoning_tokens": 15, "attempts": 1}


async def test_a_failed_attempt_that_was_billed_adds_to_the_cost(bench):
    bench.server.script = [Reply({"choices": [], "usage": {"cost": 0.25}})] * 2
    await bench.generate(attempts=1)
    (response,) = await bench.generate(model_table=bench.prices)
    assert (response.usage.cost, response.usage.attempts) == (0.52, 3)
    assert not response.usage.cost_from_tokens


async def test_the_cap_counts_requests_in_flight_and_earlier_spending(bench):
    for _ in range(2):
        with pytest.raises(CapReachedError, match=r"up to \$0.12 is spent"):
            await capped(bench, 0.2, concurrency=10)
        assert len(bench.server.requests) == len(bench.rows()) == 6
    assert len(await capped(bench, 1)) == len(bench.server.requests) == 10


@pytest.mark.parametrize("reply", [Reply(answer().body, manner="cut"), answer(usage={})])
async def test_a_request_of_unknown_cost_counts_as_the_most_that_it_could_be(bench, reply):
    bench.server.respond = lambda request: reply
    for _ in range(2):
        with pytest.raises(CapReachedError):
            await capped(bench, 0.35)
        assert len(bench.server.requests) == 3


async def test_a_refusal_costs_nothing(bench):
    bench.server.script = [refusal(429), refusal(500)]
    (response,) = await capped(bench, 0.1, tasks=1)
    assert response.response == "ok"


async def test_a_bill_above_the_tables_prices_raises_the_estimate(bench):
    bench.server.respond = lambda request: answer(usage={"cost": 0.4})
    with pytest.raises(CapReachedError):
        await capped(bench, 1, concurrency=1)
    assert len(bench.server.requests) == 2


async def test_a_cap_that_cannot_be_kept_is_refused(bench):
    with pytest.raises(InputError, match="prices for m, and --max-tokens"):
        await bench.generate(max_cost=1)
    await bench.generate(models=("unlisted",))
    with pytest.raises(InputError, match="unlisted whose cost is not known"):
        await capped(bench, 1)
    assert len(bench.server.requests) == 1
