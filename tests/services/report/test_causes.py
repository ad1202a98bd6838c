import pytest

from assay.report.causes import cause_of
from assay_proto.v1 import result_pb2 as pb
from support.stored_runs import rejected

COMPILERS = {
    "undefined: …": ["undefined: plain.Plain", "undefined: value"],
    "… imported and not used": ['"fmt" imported and not used', '"a/b" imported and not used'],
    "expected 'package'": ["expected 'package', found 'EOF'", "expected 'package', found Here"],
    "';' expected": ["';' expected"],
    "')' expected": ["')' expected"],
    "cannot find symbol": ["cannot find symbol\n  symbol: class A", "cannot find symbol\n  b"],
    "cannot use … as … value in argument to …": [
        "cannot use got (variable of type int) as string value in argument to f",
        "cannot use []int{1, 2} (value of type []int) as []byte value in argument to t.Log",
    ],
    "variable … is already defined in method …": [
        "variable a is already defined in method one()",
        "variable value is already defined in method two(int[], List<String>)",
    ],
    "class … is public, should be declared in a file named …": [
        "class A is public, should be declared in a file named A.java"
    ],
    "SyntaxError: unterminated string literal …": [
        "SyntaxError: unterminated string literal (detected at line 3)",
        "SyntaxError: unterminated string literal (detected at line 41)",
    ],
    "another message": ["(" * 1_000_000, ""],
}
RUNTIMES = {
    "NameError": ["NameError: name 'a' is not defined", "NameError: name 'b' is not defined"],
    "StackOverflowError": ["java.lang.StackOverflowError"],
    "panic: runtime error: index out of range … with length …": [
        "panic: runtime error: index out of range [3] with length 3",
        "panic: runtime error: index out of range [10] with length 0",
    ],
}


@pytest.mark.parametrize("cause", COMPILERS)
def test_names_and_numbers_do_not_split_a_compilers_message(cause):
    assert {cause_of(rejected(message)) for message in COMPILERS[cause]} == {cause}


@pytest.mark.parametrize("cause", RUNTIMES)
def test_a_runtime_error_is_told_by_its_kind(cause):
    for message in RUNTIMES[cause]:
        tests = {"results": [{"outcome": pb.OUTCOME_ERRORED, "message": message}]}
        assert cause_of(pb.Result(status=pb.STATUS_RUNTIME_ERROR, tests=tests)) == cause
