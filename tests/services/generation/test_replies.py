import socket
import threading
import time
from email.utils import formatdate

import pytest

from assay.generation.access import access_to
from assay.inputs import read_responses
from assay_languages.errors import InputError, SetupError
from support.endpoint import Reply, answer, refusal

KEY = "sk-test-0123456789abcdefXYZ"


async def test_each_model_answers_each_task_in_each_run(bench):
    responses = await bench.generate(
        2, models=("a", "b"), runs=2, temperature=0.7, also_t0=True, parameters={"top_p": 0.5}
    )
    assert len({(r.task_id, r.model, r.run) for r in responses}) == len(responses) == 16
    assert {r.model for r in responses} == {"a", "a@t0", "b", "b@t0"}
    sent = {(r["model"], r["temperature"], r["top_p"]) for r in bench.server.requests}
    assert sent == {("a", 0.7, 0.5), ("a", 0, 0.5), ("b", 0.7, 0.5), ("b", 0, 0.5)}
    assert [response for _, response in read_responses(bench.path)] == responses


async def test_requests_overlap_up_to_the_bound(bench):
    together, lock, active, counts = threading.Barrier(3), threading.Lock(), set(), []

    def respond(request):
        with lock:
            active.add(id(request))
            counts.append(len(active))
        together.wait(60)
        active.remove(id(request))
        return answer()

    bench.server.respond = respond
    await bench.generate(9, concurrency=3)
    assert max(counts) == 3


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (refusal(429, "slow down"), "HTTP 429: slow down"),
        (Reply(b"<h1>oops</h1>", 500), "HTTP 500: <h1>oops</h1>"),
        (Reply({"choices": []}), "no choices"),
        (Reply([]), "no choices"),
        (Reply({"error": {"code": 502, "message": "upstream"}}), "inside the reply: upstream"),
        (answer("half", "error"), "stopped with an error"),
        (Reply(b'{"choices": ['), "not valid JSON"),
        (Reply(b"[" * 100_000), "not valid JSON"),
        (Reply(answer().body, manner="cut"), "cut off"),
    ],
)
async def test_a_fault_is_tried_again_and_then_recorded(bench, fault, cause):
    bench.server.script = [fault, fault, fault]
    failed, answered = await bench.generate(2, attempts=2, concurrency=1)
    assert not failed.HasField("response")
    assert cause in failed.error
    assert (answered.response, answered.error, answered.usage.attempts) == ("ok", "", 2)


@pytest.mark.parametrize("manner", ["hang", "trickle"])
async def test_a_reply_that_never_ends_times_out(bench, manner):
    bench.server.respond = lambda request: Reply({}, manner=manner)
    (response,) = await bench.generate(attempts=2, request_seconds=0.5)
    assert (response.error, response.usage.attempts) == ("no whole reply within 0.5 s", 2)


@pytest.mark.parametrize("header", [{"Retry-After": "0.3"}, {"retry-after-ms": "300"}])
async def test_retry_after_holds_back_the_models_next_request_too(bench, header):
    arrivals = []

    def respond(request):
        arrivals.append(time.monotonic())
        return answer() if arrivals[1:] else refusal(429, headers=header)

    bench.server.respond = respond
    await bench.generate(2, concurrency=1, attempts=1)
    assert arrivals[1] - arrivals[0] >= 0.3


async def test_a_prompt_that_is_too_long_fails_alone_and_once(bench):
    bench.server.script = [refusal(400, "This model's maximum context length is 8 tokens")]
    failed, answered = await bench.generate(2, concurrency=1)
    assert (failed.usage.attempts, answered.response) == (1, "ok")


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (refusal(401), "wants a key"),
        (refusal(400, "API key not valid"), "wants a key"),
        (refusal(402), "out of credit"),
        (refusal(404, "model 'm' not found"), "has no model 'm'\n"),
        (refusal(400, "m is not a valid model ID"), "has no model 'm'"),
        (Reply(b"404 page not found", 404), "base URL is wrong"),
        (Reply({"error": {"code": 401, "message": "no"}}), "wants a key"),
        (refusal(400, "Unsupported value: 'temperature'"), "refuses these settings"),
        (Reply(b"", 307, {"Location": "/elsewhere"}), "check the base URL"),
        (refusal(429, headers={"Retry-After": formatdate(2**32, usegmt=True)}), "asks for a wait"),
    ],
)
async def test_a_fault_that_would_befall_every_request_stops_at_once(bench, fault, message):
    bench.server.respond = lambda request: fault
    with pytest.raises(InputError, match=message):
        await bench.generate(5, concurrency=1)
    assert len(bench.server.requests) == 1
    assert not bench.path.exists()


async def test_a_server_that_is_not_listening_is_no_fault_of_the_models(bench):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(SetupError, match="cannot connect"):
            await bench.generate(base_url=f"http://127.0.0.1:{deaf.getsockname()[1]}/v1")


@pytest.mark.parametrize(
    ("reply", "text"),
    [
        (answer("code", reasoning_content="draft"), "code"),
        (answer(None, "length", reasoning_content="draft"), ""),
        (answer([{"type": "thinking", "text": "draft"}, {"type": "text", "text": "code"}]), "code"),
        (answer("half \ud83d", "length"), "half \ufffd"),
    ],
)
async def test_the_answer_is_the_content(bench, reply, text):
    bench.server.script = [reply]
    (response,) = await bench.generate()
    assert response.HasField("response")
    assert (response.response, response.usage.attempts) == (text, 1)


async def test_an_oversize_reply_leaves_the_file_readable(bench):
    bench.server.script = [answer("\u20ac" * 400_000)]
    await bench.generate()
    ((_, response),) = read_responses(bench.path)
    assert (response.finish_reason, set(response.response)) == ("oversize", {"\u20ac"})


async def test_a_server_that_answers_as_another_model_is_noticed(bench):
    bench.server.respond = lambda request: Reply({**answer().body, "model": "qwen.gguf"})
    await bench.generate(2, models=("llama",))
    assert bench.told == ["Asked for llama, the server answers as qwen.gguf"]


async def test_a_key_that_is_echoed_is_not_kept(bench, monkeypatch):
    monkeypatch.setenv("MY_SECRET", f"{KEY}\n")
    bench.server.script = [
        refusal(500, f"Bearer {KEY}"),
        Reply(f"it began with {KEY[:20]}...".encode()),
        answer(f"key = '{KEY}'", KEY),
        refusal(401, f"{KEY} is wrong"),
    ]
    with pytest.raises(InputError, match="refuses the key in MY_SECRET") as raised:
        await bench.generate(4, key_variable="MY_SECRET", attempts=1, concurrency=1)
    assert bench.server.headers[0]["authorization"] == f"Bearer {KEY}"
    assert len(bench.rows()) == 3
    assert "0123456789" not in f"{bench.path.read_text()}{raised.value}"


async def test_another_providers_key_is_not_sent(bench, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENROUTER_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID"):
        monkeypatch.setenv(name, KEY)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"X-Key: {KEY}\nAuthorization: {KEY}")
    await bench.generate()
    assert KEY not in str(bench.server.headers)
    assert "authorization" not in bench.server.headers[0]


async def test_a_local_server_is_not_asked_through_a_proxy(bench, monkeypatch):
    with type(bench.server)() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        await bench.generate()
    assert (len(bench.server.requests), proxy.requests) == (1, [])


def test_a_usual_key_goes_to_its_own_provider_alone(monkeypatch):
    monkeypatch.setenv("OPENROUTER_API_KEY", KEY)
    assert access_to("https://openrouter.ai/api/v1", None).key == KEY
    assert not access_to("http://openrouter.ai/api/v1", None).key
    assert not access_to("https://openrouter.ai.example/api/v1", None).key


@pytest.mark.parametrize(
    ("url", "variable"),
    [(f"http://me:{KEY}@localhost/v1", None), ("http://localhost/v1", KEY), (KEY, None)],
)
def test_a_key_in_the_wrong_place_is_not_repeated(url, variable):
    with pytest.raises(InputError) as raised:
        access_to(url, variable)
    assert KEY not in str(raised.value)
