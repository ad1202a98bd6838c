"""Much text, foreign text and bad bytes, in and out."""

import pytest

from support.command import Workspace
from support.judge import status

ECHOES = {
    "python": "import sys; sys.stdout.buffer.write(sys.stdin.buffer.read())",
    "java": "package a.b; /* class Main */ public class Echo {"
    " public static void main(String[] a) throws Exception { System.in.transferTo(System.out); } }",
    "go": 'package main\nimport ("io"; "os")\nfunc main() { io.Copy(os.Stdout, os.Stdin) }',
}
MEGABYTE = "".join(f"{n} £日本\n" for n in range(70_000))
CHATTER = {
    "python": "for n in 1, 2: os.write(n, '日本'.encode() + b'\\xff' * 100_000)",
    "java": 'var noise = ("日本" + "x".repeat(100_000)).getBytes(); noise[6] = -1;'
    " System.out.write(noise); System.err.write(noise);",
    "go": 'noise := "日本" + strings.Repeat("\\xff", 100_000); fmt.Print(noise); print(noise)',
}
FLOODS = {
    "python": "while True: print('x' * 999)",
    "java": 'while (a > 0) System.out.println("x".repeat(999));',
    "go": 'for { fmt.Println(strings.Repeat("x", 999)) }',
}


async def test_a_megabyte_is_compared_to_its_last_character(solve, language):
    cases = [{"stdin": MEGABYTE, "stdout": MEGABYTE + end} for end in ("", "!")]
    result = await solve(language, ECHOES[language], cases=cases)
    assert (result.tests.passed, result.tests.failed) == (1, 1)


async def test_a_syntax_error_is_found_though_a_megabyte_waits_on_stdin(solve, language):
    cases = [{"stdin": MEGABYTE, "stdout": ""}]
    assert status(await solve(language, ECHOES[language] + "(", cases=cases)) == "compile_error"


@pytest.mark.parametrize("way", ["calls", "files"])
async def test_a_right_solution_may_fill_both_streams_with_any_bytes(add, language, way):
    result = await add(language, way, CHATTER[language])
    assert (status(result), result.output.truncated) == ("passed", True)
    assert result.output.stdout.startswith("日本\ufffd")


@pytest.mark.parametrize("way", ["calls", "stdin"])
async def test_printing_for_ever_meets_the_output_limit(add, language, way):
    result = await add(language, way, FLOODS[language], output_bytes=100_000)
    assert status(result) == "output_limit"


def test_the_locale_changes_nothing(tmp_path):
    answers = {
        "python": "def f(é): return é + '£'",
        "java": 'class Solution { String f(String é) { return é + "£"; } }',
        "go": 'func f(é string) string { return é + "£" }',
    }
    cases = [{"name": "日本", "args": ["é"], "expected": "é£"}]
    task = {"kind": "write-code", "entry_point": "f", "cases": cases}
    work = Workspace(tmp_path)
    work.write("tasks.jsonl", [task | {"task_id": f"{n} é", "language": n} for n in answers])
    responses = [{"task_id": f"{n} é", "model": "modèle", "solution": answers[n]} for n in answers]
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    work.score(responses, "--measure=run", "--no-cache", env=ascii_only)
    told = [(r["model"], r["status"], r["tests"]["results"][0]["name"]) for r in work.results()]
    assert told == [("modèle", "passed", "日本")] * 3
