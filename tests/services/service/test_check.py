import asyncio
import hashlib
import secrets

import grpc
import psutil
import pytest

from assay_proto.v1 import assay_pb2 as pb
from assay_proto.v1.task_pb2 import Limits
from support.judge import status
from support.served import SIGN

PYTHON = SIGN["python"]


async def fault_of(call):
    with pytest.raises(grpc.aio.AioRpcError) as caught:
        await call
    return caught.value.code().name, caught.value.details()


def rules(reply):
    return {report.path: [finding.rule for finding in report.findings] for report in reply.files}


async def test_every_stage_comes_and_no_finding_twice(served):
    source = "import os\n" + PYTHON["sign.py"]
    tests = PYTHON["test_sign.py"] + "\n\ndef test_hollow():\n    unused = sign(2)\n"
    replies = await served.check({"sign.py": source, "test_sign.py": tests})
    first, *between, last = replies
    assert (first, sorted(between), last) == ("static", ["lint", "run"], "mutation")
    assert rules(replies["static"]) == {"sign.py": ["comments"], "test_sign.py": ["no-assertion"]}
    linted = rules(replies["lint"])
    assert "unused-import" in linted["sign.py"]
    assert "comments" not in linted["sign.py"]
    assert linted["test_sign.py"] == ["ruff/F841"]
    ran = replies["run"].result
    assert (status(ran), ran.tests.passed, ran.coverage.uncovered_lines) == ("passed", 2, [4])
    assert not ran.HasField("mutation")
    assert 4 in {survivor.line for survivor in replies["mutation"].result.mutation.survivors}


async def test_without_tests_everything_is_uncovered(served):
    replies = await served.check({"sign.py": PYTHON["sign.py"]}, "run")
    assert list(replies) == ["run"]
    result = replies["run"].result
    assert (status(result), result.coverage.uncovered_lines) == ("no_tests", [2, 3, 4])


@pytest.mark.parametrize(
    ("language", "slip", "place"),
    [
        ("python", "return -1 +", (3, 20)),
        ("python", "nonlocal x", (3, 9)),
        ("java", 'return "😀".length() + nope', (6, 35)),
        ("go", 'return len("😀") + nope', (5, 21)),
    ],
)
async def test_a_source_that_does_not_compile_is_a_diagnostic(served, language, slip, place):
    files = {
        f"sub/{path}": text.replace("return -1", slip) for path, text in SIGN[language].items()
    }
    result = (await served.check(files, "run"))["run"].result
    assert status(result) == "compile_error"
    [found] = result.diagnostics
    assert (found.path, found.line, found.column) == (next(iter(files)), *place)


async def test_unsaved_text_lies_over_a_folder(served):
    (root := served.folder / "overlaid" / "app").mkdir(parents=True)
    for path, text in {**PYTHON, "pyproject.toml": ""}.items():
        (root / path).write_text(text)
    unsaved = {"app/sign.py": "def sign(n):\n    return 0\n"}
    replies = await served.check(unsaved, "static", "run", folder=root.parent)
    assert list(rules(replies["static"])) == ["app/sign.py", "app/test_sign.py"]
    assert replies["run"].test_path == "app/test_sign.py"
    assert status(replies["run"].result) == "failed"
    assert (root / "sign.py").read_text() == PYTHON["sign.py"]


async def test_only_allowed_folders_are_read(served, tmp_path):
    (tmp_path / "sign.py").write_text(PYTHON["sign.py"])
    (served.folder / "link").symlink_to(tmp_path)
    for folder in (tmp_path, served.folder / "link", served.folder / "..", f"{served.folder}2"):
        code, _ = await fault_of(served.check({}, "static", path="sign.py", folder=folder))
        assert code == "PERMISSION_DENIED"
    for path in ("link/sign.py", f"../../{tmp_path.name}/sign.py", f"{tmp_path}/sign.py"):
        code, _ = await fault_of(served.check({}, "static", path=path, folder=served.folder))
        assert code == "INVALID_ARGUMENT"


async def test_a_file_that_was_sent_can_be_named_by_its_digest(served):
    source = f"def f_{secrets.token_hex(4)}(): ...\n".encode()

    async def function_in(file):
        project = pb.Project(files={"a.py": file})
        call = served.stub.Check(
            pb.CheckRequest(project=project, path="a.py", stages=["STAGE_STATIC"])
        )
        [reply] = [each async for each in call]
        return reply.files[0].maintainability.functions[0].name

    by_digest = pb.File(sha256=hashlib.sha256(source).hexdigest())
    code, cause = await fault_of(function_in(by_digest))
    assert (code, "'a.py'" in cause) == ("NOT_FOUND", True)
    assert await function_in(pb.File(data=source)) == await function_in(by_digest)


@pytest.mark.parametrize(
    ("files", "fields", "cause"),
    [
        ({"a.rs": ""}, {}, "no language"),
        ({"a.py": ""}, {"path": "b.py"}, "no file b.py"),
        ({"a.py": "", "../b.py": ""}, {}, "leaves"),
        ({"a.py": "#" * (2 << 20)}, {}, "1 MiB"),
        ({"a.py": ""}, {"folder": "relative"}, "absolute"),
        ({"a.py": ""}, {"engine": 9}, "no engine"),
        ({"a.py": ""}, {"limits": Limits(cpu_seconds=0)}, "positive"),
    ],
)
async def test_a_bad_request_names_its_fault(served, files, fields, cause):
    code, said = await fault_of(served.check(files, **fields))
    assert code == "INVALID_ARGUMENT"
    assert cause in said


async def test_cancelling_ends_the_running_test(served):
    word = secrets.token_hex(8)
    command = f"sleep 600; : {word}"
    tests = f"import os\n\ndef test_it():\n    os.system({command!r})\n"

    async def until(running):
        async with asyncio.timeout(60):
            while running != any(
                word in "".join(p.info["cmdline"] or ()) for p in psutil.process_iter(["cmdline"])
            ):
                await asyncio.sleep(0.05)

    call = served.begin({**PYTHON, "test_sign.py": tests}, limits=Limits(wall_seconds=600))
    assert (await call.read()).stage == pb.STAGE_STATIC
    await until(running=True)
    call.cancel()
    await until(running=False)
    assert status((await served.check(PYTHON, "run"))["run"].result) == "passed"


async def test_a_file_with_several_partners_gets_what_holds_for_each(served):
    sources = {"app/pyproject.toml": "", "app/a.py": "def f():\n    return 1\n"}
    sources["app/b.py"] = "def g():\n    return 2\n"
    tests = "from a import f\nfrom b import g\n\ndef test_f():\n    assert f() == 1\n\n"
    tests += "def test_both():\n    unused = f() + g()\n"
    files = {"app/test_all.py": tests, **sources}
    replies = await served.check(files, "static", "lint")
    assert [rules(reply) for reply in replies.values()] == [
        {"app/test_all.py": ["no-assertion"]},
        {"app/test_all.py": ["ruff/F841"]},
    ]
    assert (replies["lint"].source_path, replies["lint"].test_path) == ("", "app/test_all.py")
    assert "any of:" in (await fault_of(served.check(files, "static", "run")))[1]

    replies = await served.check(
        {**sources, "app/test_a.py": "", "app/a_test.py": ""}, "static", path="app/a.py"
    )
    assert rules(replies["static"]) == {"app/a.py": ["comments", "meaningful_names"]}


async def test_the_static_stage_knows_the_other_modules_without_reading_them(served):
    tests = "from api import sign\n\ndef test_it():\n    assert sign(1) == 1\n"
    files = {**PYTHON, "test_sign.py": tests}
    wrong = rules((await served.check(files, "static"))["static"])["test_sign.py"]
    right = rules((await served.check({**files, "api.py": ""}, "static"))["static"])["test_sign.py"]
    assert (wrong, right) == (["wrong-package"], [])
