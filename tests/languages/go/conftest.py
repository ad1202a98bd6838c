import pytest

from support.tasks import make_task

GO_MOD = "module school\n\ngo 1.22\n"
GRADES = """package school

func Grade(score int) string {
	if score < 0 {
		panic("negative")
	}
	if score >= 50 {
		return "pass"
	}
	return "fail"
}
"""


@pytest.fixture(scope="session")
def go(judge):
    """Judges an answer against grades.go, beside any other `files`; None takes a file away.

    Unless the code has its own package line, it gets one with `imports`, all on line 1.
    """

    async def go(code, imports="", *, files=None, package="school", **limits):
        files = {"grades.go": GRADES, "go.mod": GO_MOD, **(files or {})}
        task = make_task("go", {path: text for path, text in files.items() if text is not None})
        if package:
            lines = "".join(f'; import "{path}"' for path in ["testing", *imports.split()])
            code = f"package {package}{lines}; var _ testing.TB{code}"
        return await judge(task, code, **limits)

    return go
