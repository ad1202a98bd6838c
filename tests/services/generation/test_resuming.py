import pytest

from assay.inputs import read_responses
from assay_languages.errors import InputError
from support.endpoint import answer, refusal


async def test_only_what_is_missing_or_failed_is_asked_again(bench):
    bench.server.script = [refusal(500), answer("first")]
    await bench.generate(2, attempts=1, concurrency=1)
    responses = await bench.generate(3, concurrency=1)
    assert [(r.response, r.usage.attempts) for r in responses] == [
        ("first", 1),
        ("ok", 2),
        ("ok", 1),
    ]
    assert (len(bench.server.requests), len(bench.rows())) == (4, 3)


async def test_a_failure_is_gone_from_the_file_before_the_command_ends(bench):
    bench.server.script = [refusal(500)]
    await bench.generate(attempts=1)
    seen = []

    def respond(request):
        seen[:] = [response.response for _, response in read_responses(bench.path)]
        return answer()

    bench.server.respond = respond
    await bench.generate(2, concurrency=1)
    assert seen == ["ok"]


@pytest.mark.parametrize(
    ("damage", "asked_again"),
    [
        (lambda data: data[:-20], 1),
        (lambda data: data[: data.index(b"\n") + 4], 1),
        (lambda data: data[:-1], 0),
        (lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n\r\n"), 0),
    ],
)
async def test_a_torn_or_resaved_file_resumes(bench, damage, asked_again):
    await bench.generate(2)
    bench.path.write_bytes(damage(bench.path.read_bytes()))
    await bench.generate(3)
    assert len(bench.server.requests) == 3 + asked_again
    assert len(list(read_responses(bench.path))) == 3


@pytest.mark.parametrize(
    ("change", "message"),
    [({"temperature": 1}, "under the settings"), ({"source": "x = 2\n"}, "another prompt")],
)
async def test_other_prompts_or_settings_are_refused(bench, change, message):
    await bench.generate()
    with pytest.raises(InputError, match=message):
        await bench.generate(2, **change)
    assert len(bench.server.requests) == 1


async def test_a_file_resaved_as_utf_16_is_refused(bench):
    await bench.generate()
    bench.path.write_text(bench.path.read_text(), "utf-16")
    with pytest.raises(InputError, match="line 1: the byte 0xFF is not UTF-8"):
        await bench.generate()


@pytest.mark.parametrize("content", ["my notes", "[1]\n", '{"task_id": "a", "response": "b"}\n'])
async def test_another_file_is_left_alone(bench, content):
    bench.path.write_text(content)
    with pytest.raises(InputError, match="line 1"):
        await bench.generate()
    assert bench.path.read_text() == content
