"""The real analyzer service, several times over, with measuring replaced by a wait."""

import asyncio
import socket
import struct
from collections import Counter
from contextlib import AsyncExitStack
from functools import partial

import pytest

from assay.analyzer import service
from assay.analyzer.lifecycle import SERVICE_NAME
from assay.orchestrator import replicas, run
from assay.orchestrator.options import Options
from assay.orchestrator.processes import socket_folder
from assay.profiles import built_in_profile
from assay.rpc.credentials import Credentials
from assay.rpc.hosting import hosting
from assay.rpc.listener import Listener
from assay.store.folder import scratch_store
from assay_languages.errors import InputError, SetupError
from assay_languages.limits import with_defaults
from assay_languages.registry import language_named
from assay_proto.v1.analyzer_pb2 import CONFINEMENT_BOTH_RINGS, CONFINEMENT_NONE, MEASURE_RUN
from assay_proto.v1.analyzer_pb2_grpc import add_AnalyzerServiceServicer_to_server
from assay_proto.v1.result_pb2 import STATUS_PASSED, Result
from assay_proto.v1.task_pb2 import Response
from support.ports import free_port
from support.tasks import make_task

QUEUE = 4


class Replica:
    """It is its own driver, site and prepared task. Its answers wait until `go` is set."""

    jobs = 1

    def __init__(self, version="1", confinement=CONFINEMENT_BOTH_RINGS):
        self.versions, self.confinement = {"tool": version}, confinement
        self.go = asyncio.Event()
        self.holding, self.measured = 0, []
        self.held = AsyncExitStack()

    async def reference_fault(self, limits):
        return None

    async def measure(self, request):
        self.holding += 1
        try:
            await self.go.wait()
        finally:
            self.holding -= 1
        self.measured.append(request.code)
        return Result(status=STATUS_PASSED, compiled=True, reason=request.code)


@pytest.fixture
async def start(monkeypatch):
    async def prepare(language, driver, task):
        return driver

    monkeypatch.setattr(service, "prepare", prepare)
    monkeypatch.setattr(service, "analyze", Replica.measure)
    monkeypatch.setattr(service, "own_versions", lambda language: {})
    monkeypatch.setattr(service, "_CALLS_PER_JOB", QUEUE)
    monkeypatch.setattr(replicas, "_SECONDS_BETWEEN_ROLL_CALLS", 0.05)

    async def start(address="127.0.0.1:0", *, is_free=True, options=(), **traits):
        one = Replica(**traits)
        if is_free:
            one.go.set()
        servicer = service.AnalyzerService(language_named("python"), one, one)
        add = partial(add_AnalyzerServiceServicer_to_server, servicer)
        hosted = hosting(add, SERVICE_NAME, Listener(address), options)
        one.address = await one.held.enter_async_context(hosted)
        stack.push_async_callback(one.held.aclose)
        return one

    async with AsyncExitStack() as stack:
        yield start


class Scoring:
    def __init__(self, *addresses, count=40, padding=0):
        self.told, self.codes = [], [f"n = {n}\n" for n in range(count)]
        self.task = make_task("python", {"one.py": "one = 1\n" + "#" * padding})
        self.options = Options(
            measures=(MEASURE_RUN,),
            extract="smart",
            profile=built_in_profile("assay"),
            limits=with_defaults(),
            reuse=False,
            addresses={"python": addresses},
            credentials=Credentials(token=None, insecure=True),
            tell=self.told.append,
        )
        self.running = asyncio.create_task(self._run())

    async def _run(self):
        responses = [
            ("", Response(task_id=self.task.task_id, run=n, solution=code))
            for n, code in enumerate(self.codes)
        ]
        with scratch_store() as store:
            run.load(store, [("", self.task)], responses, self.options)
            await run.measure(store, None, self.options, lambda *_: None)
            return [result.reason for result in store.results()]

    async def until(self, condition):
        async with asyncio.timeout(120):
            while not condition():
                assert not self.running.done(), self.running.result()
                await asyncio.sleep(0.01)

    async def gives_each_its_result(self):
        return await asyncio.wait_for(self.running, 120) == self.codes


@pytest.mark.parametrize("padding", [0, 300_000])
async def test_all_get_the_task_and_a_share_of_the_answers(start, padding):
    with socket_folder() as folder:
        three = [await start(f"unix:{folder}/{n}") for n in range(3)]
        scoring = Scoring(*(one.address for one in three), padding=padding)
        assert await scoring.gives_each_its_result()
    assert all(one.measured for one in three)
    assert Counter(code for one in three for code in one.measured) == Counter(scoring.codes)


async def test_a_slow_one_fills_up_and_holds_no_other_back(start):
    slow, fast = await start(is_free=False), await start()
    scoring = Scoring(slow.address, fast.address.replace("127.0.0.1", "localhost"))
    await scoring.until(lambda: len(fast.measured) == 40 - QUEUE)
    assert slow.holding == QUEUE
    await slow.held.aclose()
    assert await scoring.gives_each_its_result()


async def test_one_that_joins_gets_work(start):
    first, late_address = await start(is_free=False), f"127.0.0.1:{free_port()}"
    scoring = Scoring(first.address, late_address)
    await scoring.until(lambda: first.holding)
    late = await start(late_address)
    await scoring.until(lambda: len(late.measured) >= 40 - QUEUE)
    assert f"answers at {late_address}" in scoring.told[0]
    assert scoring.told[-1] == "Analyzers for python that answer now: 2"
    first.go.set()
    assert await scoring.gives_each_its_result()


@pytest.mark.parametrize(
    ("traits", "difference"),
    [
        ({"version": "2"}, "tool . against ."),
        ({"confinement": CONFINEMENT_NONE}, "confinement .*none"),
    ],
)
async def test_unlike_ones_are_refused_before_any_work(start, traits, difference):
    one, other = await start(), await start(**traits)
    with pytest.raises(SetupError, match=difference):
        await Scoring(one.address, other.address).running
    assert not one.measured


async def test_an_unlike_successor_measures_nothing_even_before_a_roll_call(start, monkeypatch):
    monkeypatch.setattr(replicas, "_SECONDS_BETWEEN_ROLL_CALLS", 600)
    old = await start(is_free=False)
    scoring = Scoring(old.address)
    await scoring.until(lambda: old.holding)
    await old.held.aclose()
    new = await start(old.address, version="2")
    with pytest.raises(SetupError, match=r"tool 2.*cannot be mixed"):
        await scoring.running
    assert not new.measured


async def test_a_run_ends_when_none_is_left(start, monkeypatch):
    monkeypatch.setattr(replicas, "_SECONDS_WITHOUT_ANY", 0.3)
    only = await start(is_free=False)
    scoring = Scoring(only.address)
    await scoring.until(lambda: only.holding)
    await only.held.aclose()
    with pytest.raises(SetupError, match="no python analyzer has answered"):
        await scoring.running


async def test_a_list_is_of_one_kind(tmp_path):
    with pytest.raises(InputError, match="all unix:PATH or all HOST:PORT"):
        await Scoring(f"unix:{tmp_path}/none", f"127.0.0.1:{free_port()}").running


class NameServer(asyncio.DatagramProtocol):
    """Answers every query for an IPv4 address with `hosts`."""

    def __init__(self, hosts):
        self.hosts = hosts

    def connection_made(self, transport):
        self.transport = transport

    def datagram_received(self, query, sender):
        question = query[12 : query.index(0, 12) + 5]
        hosts = self.hosts if question.endswith(b"\0\1\0\1") else []
        header = query[:2] + struct.pack(">5H", 0x8180, 1, len(hosts), 0, 0)
        record = struct.pack(">3HIH", 0xC00C, 1, 1, 0, 4)
        records = b"".join(record + socket.inet_aton(host) for host in hosts)
        self.transport.sendto(header + question + records, sender)


async def test_newcomers_behind_a_name_get_work_unless_they_are_unlike(start):
    hosts, port = ["127.0.0.1"], free_port()
    transport, _ = await asyncio.get_running_loop().create_datagram_endpoint(
        lambda: NameServer(hosts), ("127.0.0.1", 0)
    )
    name = f"dns://127.0.0.1:{transport.get_extra_info('sockname')[1]}/analyzers.test.:{port}"
    renewing = [("grpc.max_connection_age_ms", 300)]
    first = await start(f"127.0.0.1:{port}", is_free=False, options=renewing)
    scoring = Scoring(name)
    await scoring.until(lambda: first.holding)

    second = await start(f"127.0.0.2:{port}")
    hosts.append("127.0.0.2")
    await scoring.until(lambda: len(second.measured) >= 40 - QUEUE)

    third = await start(f"127.0.0.3:{port}", version="2")
    hosts.append("127.0.0.3")
    with pytest.raises(SetupError, match="tool 1 against 2"):
        await asyncio.wait_for(scoring.running, 120)
    transport.close()
    assert not third.measured
