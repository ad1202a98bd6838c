import asyncio

import grpc
import pytest

from assay.inputs.tasks import task_of
from assay.rpc.credentials import open_channel
from assay.service import admission, outbox
from assay_proto.v1 import assay_pb2 as pb
from assay_proto.v1.assay_pb2_grpc import AssayServiceStub
from assay_proto.v1.result_pb2 import STATUS_HARNESS_ERROR, STATUS_PASSED, STATUS_PROVIDER_ERROR
from assay_proto.v1.task_pb2 import Response
from support.scripted_service import task_row


def options(**fields):
    return pb.ScoreRequest(options=pb.ScoreOptions(no_cache=True, **fields))


def task(task_id="t", *, environment="", **fields):
    request = pb.ScoreRequest(task=task_of(task_row(task_id, **fields)))
    request.task.environment = environment
    return request


def answers(*codes, task_id="t"):
    return [pb.ScoreRequest(response=Response(task_id=task_id, solution=code)) for code in codes]


async def replies(service, *requests):
    async with open_channel(service.address) as channel:
        return [reply async for reply in AssayServiceStub(channel).Score(iter(requests))]


def results(replies):
    scored = sorted((r.scored for r in replies if r.HasField("scored")), key=lambda s: s.index)
    assert [each.index for each in scored] == list(range(len(scored)))
    return [each.result for each in scored]


async def test_each_response_gets_one_result_after_the_news_of_its_task(scripted):
    sent = answers("a", None, "b", "a")
    found = await replies(scripted, options(), task(references=["wrong"]), *sent)
    assert [reply.WhichOneof("item") for reply in found] == ["analyzer", "task", *["scored"] * 4]
    assert found[1].task.reference_fault == "it is wrong"
    assert [(r.status, r.task_suspect, r.HasField("score")) for r in results(found)] == [
        (status, True, True)
        for status in (STATUS_PASSED, STATUS_PROVIDER_ERROR, STATUS_PASSED, STATUS_PASSED)
    ]
    assert scripted.calls == {"a": 1, "b": 1}


@pytest.mark.parametrize("kind", ["write-code", "write-tests"])
async def test_a_task_that_cannot_be_prepared_spoils_only_its_own(scripted, kind):
    broken = task("broken", kind=kind, references=["x"])
    sent = [broken, task(), *answers("a", task_id="broken"), *answers("a")]
    found = await replies(scripted, options(), *sent)
    assert [result.status for result in results(found)] == [STATUS_HARNESS_ERROR, STATUS_PASSED]
    assert [r.task.fault for r in found if r.task.fault] == [
        "the task 'broken': it does not compile"
    ]


async def test_calls_share_the_queue_and_one_cannot_bring_down_another(scripted):
    bad, good = await asyncio.gather(
        replies(scripted, options(), task(), *answers(*"abcdefgh", "poison")),
        replies(scripted, options(), task(), *answers(*map(str, range(40)))),
    )
    assert [r.status for r in results(bad)] == [*[STATUS_PASSED] * 8, STATUS_HARNESS_ERROR]
    assert [r.status for r in results(good)] == [STATUS_PASSED] * 40
    assert scripted.most_running <= scripted.description.queue_capacity


async def test_it_stops_reading_while_it_has_enough_to_do(scripted, monkeypatch):
    monkeypatch.setattr(outbox, "_MOST_UNSENT", 2)
    sent = answers("wait 1", "wait 2", "wait 3", *"abc")
    call = asyncio.create_task(replies(scripted, options(), task(), *sent, task()))
    await scripted.until(lambda: scripted.running)
    await asyncio.wait([call], timeout=0.2)
    assert not call.done()
    scripted.go.set()
    with pytest.raises(grpc.aio.AioRpcError, match="given twice"):
        await call


async def test_calls_past_the_cap_wait_and_past_that_are_refused(scripted, monkeypatch):
    monkeypatch.setattr(admission, "_FEWEST_AT_ONCE", 1)
    monkeypatch.setattr(admission, "_AT_ONCE_FOR_A_JOB", 1)
    monkeypatch.setattr(admission, "_MOST_WAITING", 1)
    await scripted.stop()
    await scripted.start()
    first = asyncio.create_task(replies(scripted, options(), task(), *answers("wait")))
    await scripted.until(lambda: scripted.running)
    later = [asyncio.create_task(replies(scripted, options(), task(), *answers(c))) for c in "ab"]
    [refused], [waiting] = await asyncio.wait(later, return_when=asyncio.FIRST_COMPLETED)
    assert refused.exception().code() == grpc.StatusCode.UNAVAILABLE
    assert list(scripted.calls) == ["wait"]
    scripted.go.set()
    assert [results(await call)[0].status for call in (first, waiting)] == [STATUS_PASSED] * 2


@pytest.mark.parametrize(
    ("sent", "cause"),
    [
        (answers("a"), "index 0: unknown task 't'"),
        ([task(), options()], "options if it is first"),
        ([task(environment="/")], "cannot have an environment"),
        ([options(profile=__file__)], "unknown profile"),
        ([options(extract="best")], "unknown extraction rule"),
        ([options(measures=[99])], "no measure numbered 99"),
        ([options(languages=["cobol"])], "cobol"),
        ([task(), *answers("#" * (2**20 + 1))], "over the limit of 1 MiB"),
    ],
)
async def test_a_bad_request_is_refused_with_its_cause(scripted, sent, cause):
    async with open_channel(scripted.address) as channel:
        call = AssayServiceStub(channel).Score()
        for request in sent:
            await call.write(request)
        with pytest.raises(grpc.aio.AioRpcError):
            _ = [reply async for reply in call]
        assert await call.code() == grpc.StatusCode.INVALID_ARGUMENT
        assert cause in await call.details()
