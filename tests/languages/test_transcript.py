import pytest

from assay_analyzers.verdict import verdict_of
from assay_languages.limits import with_defaults
from assay_languages.sandbox.sandbox import Sandbox
from assay_languages.transcript import Transcript
from support.confined import python
from support.judge import outcomes, status

WORKER = """
import json, mmap
token = open(4).readline().strip()
def tell(event, **fields):
    os.write(3, f"{token} {json.dumps({'event': event, **fields})}\\n".encode())
def passes(test): tell('start', test=test); tell('end', test=test, outcome='passed', probes=[0])
tell('plan', tests=['a', 'b'])
"""


@pytest.fixture
async def follow(site):
    sandbox = await Sandbox(site).open()

    async def follow(program):
        transcript = Transcript(probe_count=3)
        process = await sandbox.start(python(WORKER + program), with_defaults())
        process.send(f"{transcript.token}\n".encode())
        return await transcript.follow(process)

    yield follow
    await sandbox.close()


@pytest.mark.parametrize(
    ("program", "expected"),
    [
        ("passes('a'); passes('b'); tell('done')", "passed"),
        ("passes('a'); tell('group', test='b'); tell('done')", "passed"),
        ("passes('a'); passes('b')", "early_exit"),
        ("passes('a'); tell('done')", "early_exit"),
        ("token = 'guess'; passes('a'); passes('b'); tell('done')", "early_exit"),
        ("passes('a'); os.write(3, b'noise'); passes('b'); tell('done')", "passed"),
        ("passes('a'); passes('b'); tell('end', test=7); tell('done')", "runtime_error"),
        ("passes('a'); passes('b'); tell('probes', probes=[1e999]); tell('done')", "runtime_error"),
        ("passes('a'); os.abort()", "runtime_error"),
        ("tell('diagnostic', message='bad \\ud800'); tell('done')", "compile_error"),
    ],
)
async def test_a_pass_needs_every_test_and_an_orderly_end(follow, program, expected):
    assert status(verdict_of(await follow(program))) == expected


async def test_probes_of_a_test_that_dies_are_kept(follow):
    execution = await follow("tell('start', test='a'); mmap.mmap(5, 3)[2] = 1; os._exit(0)")
    assert outcomes(verdict_of(execution)) == {"a": "errored", "b": "not_run"}
    assert execution.tests[0].probes == {2}
