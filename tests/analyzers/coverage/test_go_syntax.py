import pytest

from assay_languages.errors import SetupError
from assay_languages.go.toolchain import find_go
from support.probed import check, measure

MAIN = """
    package main
    import "fmt"
    func main() { fmt.Println(run()) }
    %s
"""
PROGRAMS = {
    "else-if with init statements": """
        func f(x int) int {
            if a := x * 2; a == 2 {
                return a
            } else if b := a + 1; b == 5 {
                return a + b
            } else if x := b; x == 0 { // partial
                return x // missed
            }
            if x > 0 {} else {} // partial
            return 0
        }
        func run() any { return []int{f(1), f(2), f(3)} }
    """,
    "labels and goto": """
        func run() any {
            n := 0
            goto loop
            n = 100 // missed
        loop:
            for n < 5 {
                n++
                switch {
                case n == 1: continue loop
                case n == 3: break loop
                }
            }
        choice:
            switch n { // partial
            case 3:
                for { break choice }
            }
            func() { goto loop; n = 0; loop: }() // missed
            goto end
        end:
            ;
            return n
        }
    """,
    "a case that is fallen into is not chosen": """
        func f(x int) (n int) {
            switch y := x; y { // partial
            case 1:
                n++
                fallthrough
            case 2:
                n++
            }
            return
        }
        func g(x int) int {
            switch x {
            default: x++; fallthrough
            case 1: return x
            }
        }
        func run() any { return []int{f(1), f(3), g(1), g(2)} }
    """,
    "type switches, select and generics": """
        type box[T any] struct{ value T }
        func (b box[T]) kind() string {
            switch v := any(b.value).(type) {
            case int, bool: return fmt.Sprint(v)
            case string:
            }
            return "other"
        }
        func receive(c chan int) int {
            select {
            case n := <-c: return n
            case <-make(chan int): return 0 // missed
            }
        }
        func run() any {
            c := make(chan int)
            go func() { c <- 1 }()
            return []any{box[int]{1}.kind(), box[string]{}.kind(), box[rune]{}.kind(), receive(c)}
        }
    """,
    "terminating statements, literals and empty bodies": """
        var double = func(x int) int { return 2 * x }
        func empty() {}
        func forever(x int) int { again: for { if x++; x > 2 { return x }; continue again } }
        func either(x int) int { if x > 0 { return 1 } else { { return 2 } } }
        func run() any { empty(); return []int{double(1), forever(0), either(0), either(1)} }
    """,
    "lines after a panic": """
        func run() (said any) {
            defer func() { said = recover() }()
            var none []int
            none[0] = 1
            return "after" // missed
        }
    """,
}


@pytest.mark.parametrize("name", PROGRAMS)
async def test_syntax(name, tmp_path):
    await check("go", MAIN % PROGRAMS[name], tmp_path)


async def test_new_of_a_value(tmp_path):
    if (await find_go()).version < "1.26":
        pytest.skip("new takes a value from Go 1.26 on")
    program = "func run() any { return *new(1 + 2) + *new(int) + len(*new([]int)) }"
    await check("go", MAIN % program, tmp_path)


async def test_what_does_not_compile_still_does_not(tmp_path):
    program = """
        func run() any { switch { case true: return 1 } }
        func f(x int) int { switch x { default: if x > 0 { break }; return 1 } }
    """
    with pytest.raises(SetupError, match=r"(?s)missing return.*missing return"):
        await measure("go", MAIN % program, tmp_path)
