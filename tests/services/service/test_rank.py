import grpc
import pytest

from assay_proto.v1.assay_pb2 import Candidate, Completion
from support.judge import status
from support.served import SIGN

PYTHON = SIGN["python"]


def bare(claim, name="test_new"):
    return Candidate(test=f"def {name}():\n    assert {claim}\n")


def whole(claim):
    return Candidate(test_file=f"from sign import sign\n\n{bare(claim).test}")


def order(reply):
    return [entry.index for entry in reply.ranking]


async def test_tests_are_ranked_by_what_they_add(served):
    reply = await served.rank(
        PYTHON,
        bare("("),
        bare("sign(-5) == 7"),
        bare("sign(-1) == -1", name="test_plus"),
        bare("sign(9) == 1"),
        bare("sign(-5) < 5"),
        bare("sign(-5) == -1"),
    )
    assert order(reply) == [5, 4, 3, 2, 1, 0]
    best, weak, same = (entry.gain for entry in reply.ranking[:3])
    assert (best.statements, best.branches, best.lines) == (1, 1, [3])
    assert [kill.diff for kill in best.kills] == ["return -1 → return 0"]
    assert (weak.lines, weak.kills, same.ByteSize()) == ([3], [], 0)
    assert reply.ranking[0].file.startswith(PYTHON["test_sign.py"])
    assert reply.existing.tests.passed == 1


async def test_a_whole_file_gains_the_arm_that_the_existing_tests_miss(served):
    reply = await served.rank(PYTHON, whole("sign(2) == 1"), whole("sign(-2)"), skip_mutation=True)
    assert [(entry.index, entry.gain.branches) for entry in reply.ranking] == [(1, 1), (0, 0)]
    assert not reply.ranking[0].result.HasField("mutation")


@pytest.mark.parametrize("existing", [{}, {"test_sign.py": "def ("}])
async def test_without_tests_that_run_everything_is_a_gain(served, existing):
    reply = await served.rank({"sign.py": PYTHON["sign.py"], **existing}, whole("sign(2) == 1"))
    [entry] = reply.ranking
    assert entry.gain.lines == [2, 4]
    assert len(entry.gain.kills) == entry.result.mutation.killed > 0


@pytest.mark.parametrize(
    ("language", "test"),
    [
        ("java", "@Test void minus() { assertEquals(-1, Sign.sign(-5)); }"),
        ("go", 'import "testing"\nfunc TestMinus(t *testing.T) { Sign(-5) }'),
    ],
)
async def test_a_bare_test_joins_the_existing_ones(served, language, test):
    [entry] = (await served.rank(SIGN[language], Candidate(test=test), skip_mutation=True)).ranking
    assert (entry.result.tests.passed, entry.gain.statements) == (2, 1)


async def test_completions_are_ranked_by_the_existing_tests(served):
    start = "# é\ndef sign(n):\n    return "
    completions = [
        Candidate(completion=Completion(text=text, offset=len(start.encode()), length=3))
        for text in ("(", "0", "n // abs(n)")
    ]
    files = {**PYTHON, "sign.py": f"{start}???\n"}
    reply = await served.rank(files, *completions, Candidate(source_file=PYTHON["sign.py"]))
    verdicts = [(entry.index, status(entry.result)) for entry in reply.ranking]
    assert verdicts == [(2, "passed"), (3, "passed"), (1, "failed"), (0, "compile_error")]
    assert reply.ranking[0].file == f"{start}n // abs(n)\n"


@pytest.mark.parametrize(
    ("candidates", "cause"),
    [
        ([], "0 candidates"),
        ([whole("1")] * 65, "65 candidates"),
        ([whole("1"), Candidate()], "candidate 1 has no code"),
        ([whole("1"), Candidate(source_file="")], "rank them apart"),
        ([bare("1")], "no test file"),
        ([Candidate(completion=Completion(offset=99))], "reaches byte 99"),
        ([Candidate(test_file="#" * (2 << 20))], "1 MiB"),
    ],
)
async def test_bad_candidates_are_refused(served, candidates, cause):
    with pytest.raises(grpc.aio.AioRpcError) as caught:
        await served.rank({"sign.py": PYTHON["sign.py"]}, *candidates)
    assert caught.value.code() is grpc.StatusCode.INVALID_ARGUMENT
    assert cause in caught.value.details()
