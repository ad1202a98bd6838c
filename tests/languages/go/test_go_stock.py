"""The stock engine, and the shapes of project on which it must agree with the warm path."""

import pytest

from assay_languages.errors import UncompilableError
from assay_languages.go.cover import native_coverage
from assay_languages.go.native import why_not_warm
from assay_languages.go.toolchain import C_COMPILER
from assay_proto.v1.task_pb2 import ENGINE_STOCK, ENGINE_WARM, TASK_KIND_REPAIR
from support.judge import outcomes, status
from support.tasks import make_task

GO_MOD = "module school\n\ngo 1.22\n"
SIGN = """package school

func Sign(n int) int {
	if n < 0 {
		panic("negative")
	}
	return 1
}
"""
USES_LIBRARY = 'package school; import "a.test/lib"; func Sign(n int) int { return lib.One() }'
# It needs Go 1.22, whatever the main module says.
LIBRARY = "package lib; func One() (n int) { for range 1 { n++ }; return }"
REQUIRING = "module school\ngo 1.22\nrequire a.test/lib v1.0.0\n"
CHECK = "func TestA(t *testing.T) { if Sign(1) != 1 { t.Fail() } }"


def answer(code, imports=""):
    lines = "".join(f'; import "{path}"' for path in ["testing", *imports.split()])
    return f"package school{lines}\n{code}"


def stock_task(files=None):
    return make_task(
        "go", {"sign.go": SIGN, "go.mod": GO_MOD, **(files or {})}, engine=ENGINE_STOCK
    )


async def test_outcomes_come_from_the_runner_and_coverage_from_cover(judge):
    code = """func TestA(t *testing.T) {
        t.Run("good", func(t *testing.T) { Sign(1) })
        t.Run("bad", func(t *testing.T) { fmt.Println("--- PASS: TestA/bad"); t.Error("no") })
    }
    func TestB(t *testing.T) { t.Skip() }
    func Example() {
        fmt.Println(1)
        // Output: 1
    }"""
    saved_on_windows = {"sign.go": "\ufeff" + SIGN.replace("\n", "\r\n")}
    result = await judge(stock_task(saved_on_windows), answer(code, "fmt"))
    expected = {"TestA/good": "passed", "TestA/bad": "failed", "TestB": "skipped"}
    assert outcomes(result) == {**expected, "Example": "passed"}
    assert result.tests.results[1].line == 4
    statements = result.coverage.native.statements
    assert (statements.covered, statements.total) == (2, 3)
    assert list(result.coverage.uncovered_lines) == [5]


@pytest.mark.parametrize(
    ("body", "expected"), [("Sign(-1)", "runtime_error"), ("os.Exit(0)", "early_exit")]
)
async def test_a_panic_or_an_exit_ends_the_run(judge, body, expected):
    code = f"var _ os.File; func TestA(t *testing.T) {{ {body} }}; func TestB(t *testing.T) {{}}"
    result = await judge(stock_task(), answer(code, "os"))
    assert status(result) == expected
    assert outcomes(result) == {"TestA": "errored", "TestB": "not_run"}
    assert not result.coverage.HasField("native")


@pytest.mark.parametrize("code", ["var _ testing.T = missing", 'import "a.test/absent"'])
async def test_a_compile_error_is_placed_in_the_answer(judge, code):
    [fault] = (await judge(stock_task(), answer(code))).diagnostics
    assert (fault.path, fault.line) == ("sign_test.go", 2)


async def test_a_task_that_does_not_compile_is_refused(judge):
    with pytest.raises(UncompilableError, match=r"other\.go:2"):
        await judge.prepare(stock_task({"other.go": "package school\nvar x int = ``"}))


async def test_a_solution_is_checked_by_the_file_at_test_path(judge):
    other = answer("func TestOther(t *testing.T) { t.Fail() }")
    task = stock_task({"sign_test.go": answer(CHECK), "other_test.go": other})
    task.kind = TASK_KIND_REPAIR
    assert outcomes(await judge(task, SIGN.replace("return 1", "return 2"))) == {"TestA": "failed"}


@pytest.mark.parametrize("engine", [ENGINE_WARM, ENGINE_STOCK])
async def test_helpers_embedded_files_and_testdata(judge, engine):
    files = {
        "pkg/sign.go": SIGN,
        "go.mod": GO_MOD,
        "pkg/name.txt": "one",
        "pkg/name.go": 'package school; import _ "embed"\n//go:embed name.txt\nvar name string',
        "pkg/export_test.go": "package school; var Name = &name",
        "pkg/tagged_test.go": "//go:build integration\n\npackage school; var Name int",
        "pkg/main_test.go": answer(
            "func TestMain(m *testing.M) { name += `!`; m.Run() }\n"
            "func TestOther(t *testing.T) { t.Fail() }"
        ),
        "internal/golden/testdata/name": "one!",
        "internal/golden/golden.go": """package golden; import ("os"; "runtime")
            func Read() string {
                _, here, _, _ := runtime.Caller(0)
                text, _ := os.ReadFile(here[:len(here)-len("golden.go")] + "testdata/name")
                return string(text)
            }""",
    }
    code = """package school_test; import ("testing"; "school/pkg"; "school/internal/golden")
        func TestA(t *testing.T) { if *school.Name != golden.Read() { t.Fail() } }"""
    result = await judge(make_task("go", files, engine=engine), code)
    assert outcomes(result) == {"TestA": "passed"}


@pytest.mark.parametrize("engine", [ENGINE_WARM, ENGINE_STOCK])
@pytest.mark.parametrize(
    "files",
    [
        {
            "app/go.mod": f"{REQUIRING}replace (\n\ta.test/lib => ../lib // ours\n)\n",
            "lib/go.mod": "module a.test/lib\ngo 1.22\n",
            "lib/lib.go": LIBRARY,
        },
        {
            "go.work": "go 1.22\nuse (\n\t./app\n\t./lib\n)\n",
            "app/go.mod": "module school\ngo 1.21\n",
            "lib/go.mod": "module a.test/lib\ngo 1.22\n",
            "lib/lib.go": LIBRARY,
        },
        {
            "app/go.mod": REQUIRING,
            "app/vendor/modules.txt": "# a.test/lib v1.0.0\n## explicit; go 1.22\na.test/lib\n",
            "app/vendor/a.test/lib/lib.go": LIBRARY,
        },
    ],
    ids=["replace", "workspace", "vendor"],
)
async def test_a_library_among_the_tasks_files(judge, files, engine):
    task = make_task("go", {"app/sign.go": USES_LIBRARY, **files}, engine=engine)
    assert outcomes(await judge(task, answer(CHECK))) == {"TestA": "passed"}


@pytest.mark.skipif(not C_COMPILER.exists(), reason="needs a C compiler")
async def test_cgo_goes_to_the_stock_engine(judge):
    source = """package school
// static int one(void) { return 1; }
import "C"
func Sign(n int) int { return int(C.one()) }
"""
    result = await judge(make_task("go", {"sign.go": source, "go.mod": GO_MOD}), answer(CHECK))
    assert status(result) == "passed"
    assert result.coverage.native.statements.covered == 1


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"used/c.go": 'package used\nimport (\n\t"fmt" // :)\n\t"C"\n)'}, "it uses cgo"),
        ({"used/db.go": 'package used\nimport _ "github.com/mattn/go-sqlite3"'}, "it uses cgo"),
        ({"used/sum.s": ""}, "it has assembly"),
        ({"used/sum_s390x.s": "", "used/c_windows.go": 'package used\nimport "C"'}, None),
        ({"used/c.go": '//go:build ignore\n\npackage used\nimport "C"'}, None),
        ({"used/grade.go": 'package used\nconst grade = "C"'}, None),
        ({"unused/c.go": 'package unused\nimport "C"'}, None),
    ],
)
def test_why_not_warm(files, reason):
    source = {"sign.go": 'package school\nimport "school/used"', "go.mod": GO_MOD}
    assert why_not_warm(make_task("go", source | files)) == reason


def test_a_profile_is_not_read_through_a_link(tmp_path):
    (tmp_path / "real").write_text("mode: set\nm/a.go:1.1,2.2 3 1\nm/b.go:1.1,2.2 4 1\n")
    (tmp_path / "link").symlink_to("real")
    assert native_coverage(tmp_path / "real", "m/a.go", 2).native.statements.total == 3
    assert native_coverage(tmp_path / "link", "m/a.go", 2) is None
