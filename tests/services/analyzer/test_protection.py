"""Who may listen where, and who is let in. Nothing here binds or dials beyond loopback."""

import asyncio
import pickle

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

import assay
from assay.lsp.client import Client as EditorClient
from assay.orchestrator.replicas import Replicas
from assay.rpc.credentials import check, open_channel
from assay.rpc.listener import Listener
from assay_proto.v1.assay_pb2 import RankRequest
from assay_proto.v1.assay_pb2_grpc import AssayServiceStub
from support.certificates import Authority, as_flags
from support.command import Workspace
from support.scripted_service import ScriptedService, solutions, task_row

TOKEN = "open-sesame"


@pytest.fixture(scope="module")
def ours(tmp_path_factory):
    return Authority(tmp_path_factory.mktemp("tls") / "ours")


@pytest.fixture(scope="module")
def theirs(tmp_path_factory):
    return Authority(tmp_path_factory.mktemp("tls") / "theirs")


@pytest.fixture
async def service():
    service = ScriptedService("127.0.0.1:0")
    yield service
    await service.stop()


async def score(service, **credentials):
    client = assay.AsyncClient(service.address, credentials=assay.Credentials(**credentials))
    [result] = await client.score([task_row()], solutions("a"), cache=False)
    return result.reason


@pytest.mark.parametrize("host", ["0.0.0.0", "[::]", "192.0.2.1", "127.0.0.999", "localhost.test"])
def test_another_address_needs_tls_and_a_proof_or_the_flag(ours, host):
    address, tls = f"{host}:7700", ours.issue()
    for given, lacking in [
        ({}, "--tls-cert with --tls-key, and a token"),
        ({"token": TOKEN}, "needs --tls-cert with --tls-key;"),
        (tls, "needs a token in ASSAY_TOKEN or --tls-client-ca;"),
    ]:
        with pytest.raises(assay.InputError, match=lacking):
            Listener(address, **given)
    for enough in {"token": TOKEN, **tls}, {"tls_client_ca": ours.file, **tls}, {"insecure": True}:
        assert TOKEN not in repr(Listener(address, **enough))


@pytest.mark.parametrize("address", ["7700", ":7700", "localhost", "localhost:65536", "unix:"])
def test_a_malformed_address_is_named(address):
    with pytest.raises(assay.InputError, match="not an address like"):
        Listener(address, insecure=True)


@pytest.mark.parametrize(
    "address", ["192.0.2.1:1", "dns:///name.test:1", "dns://192.0.2.1/localhost:1"]
)
def test_the_token_never_leaves_the_machine_in_plain_text(address):
    with pytest.raises(assay.InputError, match="give --tls-ca FILE, or --insecure"):
        check(address, assay.Credentials(token=None))
    with pytest.raises(assay.InputError, match="never sent"):
        check(address, assay.Credentials(token=TOKEN, insecure=True))
    check(address, assay.Credentials(token=None, insecure=True))


def test_a_bad_file_or_token_is_named(ours, theirs, tmp_path):
    tls, other = ours.issue(), theirs.issue()
    for given, fault in [
        ({"tls_cert": tls["tls_cert"]}, "go together"),
        ({**tls, "tls_key": other["tls_key"]}, "does not hold the PEM key"),
        ({**tls, "tls_cert": tls["tls_key"]}, "holds no certificate"),
        ({**tls, "tls_key": tmp_path / "typo"}, "typo: No such file"),
        ({"tls_client_ca": ours.file}, "needs --tls-cert"),
        ({"token": "two\nlines"}, "one line of printable ASCII$"),
    ]:
        with pytest.raises(assay.InputError, match=fault):
            Listener("127.0.0.1:0", **given)


async def test_a_token_over_tls(service, ours, theirs, monkeypatch):
    await service.start(token=TOKEN, **ours.issue())
    top = ours.file.parent
    for given, fault in [
        ({"tls_ca": ours.file, "token": TOKEN[:-1]}, "does not accept the token"),
        ({"tls_ca": ours.file, "token": None}, "wants a token"),
        ({"tls_ca": theirs.file}, "from no CA in --tls-ca"),
        ({}, "wants TLS; give --tls-ca"),
    ]:
        credentials = assay.Credentials(**given)
        with pytest.raises(assay.AssayError, match=fault):
            await score(service, **given)
        with pytest.raises(assay.SetupError, match=fault):
            await Replicas("python", [service.address], credentials, print).__aenter__()
        with pytest.raises(assay.AssayError, match=fault):
            await anext(EditorClient(service.address, credentials).check(top, top / "a.py", {}, []))
    assert not service.calls

    monkeypatch.setenv("ASSAY_TOKEN", f"{TOKEN}\n")
    assert await score(service, tls_ca=ours.file) == "a"
    credentials = assay.Credentials(tls_ca=ours.file)
    assert TOKEN not in repr(credentials)
    assert pickle.loads(pickle.dumps(credentials)) == credentials


async def test_a_client_certificate(service, ours, theirs):
    await service.start(tls_client_ca=ours.file, **ours.issue())
    with pytest.raises(assay.AssayError, match="wants --tls-cert"):
        await score(service, tls_ca=ours.file)
    with pytest.raises(assay.AssayError, match="does not trust --tls-cert"):
        await score(service, tls_ca=ours.file, **theirs.issue("client.test"))
    assert await score(service, tls_ca=ours.file, **ours.issue("client.test")) == "a"


async def test_a_certificate_for_another_name(service, ours):
    await service.start(**ours.issue("other.test"))
    with pytest.raises(assay.SetupError, match="for another name"):
        await score(service, tls_ca=ours.file)


async def test_a_plain_server_wants_no_tls_and_its_health_no_token(service, ours):
    await service.start(token=TOKEN)
    with pytest.raises(assay.SetupError, match="does not use TLS"):
        await score(service, tls_ca=ours.file)
    async with open_channel(service.address) as channel:
        health = await health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest())
    assert health.status == health_pb2.HealthCheckResponse.SERVING


async def test_the_server_refuses_a_message_past_the_limit(service):
    await service.start()
    async with grpc.aio.insecure_channel(service.address) as channel:
        call = AssayServiceStub(channel).Rank(RankRequest(path="a" * (36 << 20)))
        assert await call.code() == grpc.StatusCode.RESOURCE_EXHAUSTED


async def test_the_command_takes_the_same_credentials(service, ours, tmp_path):
    await service.start(token=TOKEN, tls_client_ca=ours.file, **ours.issue())
    work, responses = Workspace(tmp_path), solutions("a", task_id="sign")
    flags = as_flags(server=service.address, tls_ca=ours.file, **ours.issue("client.test"))
    await asyncio.to_thread(work.score, responses, *flags, "--no-cache", env={"ASSAY_TOKEN": TOKEN})
    assert work.statuses() == ["passed"]
    assert not any(TOKEN.encode() in file.read_bytes() for file in (tmp_path / "run").iterdir())
