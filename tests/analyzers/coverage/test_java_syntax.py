import pytest

from assay_languages.errors import SetupError
from assay_languages.java.jdk import find_jdk
from support.probed import check, measure

MAIN = """
    public class Main {
        public static void main(String[] arguments) { System.out.println(run()); }
        %s
    }
"""
PROGRAMS = {
    "braceless bodies, dangling else and labels": """
        static int f(boolean a, boolean b) {
            int n = 0;
            if (a) if (b) n = 1; else n = 2;
            if (a && !a) ; else n++; // partial
            outer: for (int i = 0; i < 3; i++)
                for (int j : new int[] {1, 2})
                    if (j == 2) continue outer;
                    else if (i == 9) // partial
                        break outer; // missed
            do n++; while (n < 5);
            while (n < 0) n++; // missed
            done: { if (b) break done; n++; }
            return n;
        }
        static Object run() { return "" + f(true, true) + f(true, false) + f(false, false); }
    """,
    "constructors, lambdas, initialisers and text blocks": '''
        static int seed;
        static { if (seed > 0) seed = 1; }
        static class Base { Base(int n) {} }
        static class Child extends Base {
            final int n;
            { seed++; }
            Child() { this(1); }
            Child(int n) { /* First. */ super(n); this.n = n; }
            Child(long n) { super(0); this.n = 0; } // missed
        }
        record Range(int low) { Range { if (low < 0) low = 0; } } // partial
        enum Sign { PLUS { int one() { return 1; } }; int one() { return 0; } } // missed
        static Object run() {
            java.util.function.IntSupplier block = () -> { return 1; }, bare = () -> 2;
            Runnable unused = () -> {
                seed = 9; // missed
            };
            class Local { int n = 3; }
            Object o = new Object() { public String toString() { return """
                if (a) { é }
                """.length() + ""; } };
            return "" + new Child().n + new Range(-1) + block.getAsInt() + bare.getAsInt()
                + new Local().n + o + o.getClass() + Sign.PLUS.one();
        }
    ''',
    "switches": """
        enum Side { LEFT, RIGHT }
        static final int ONE = 1;
        static int falls(int x) {
            int n = 0;
            switch (x) { // partial
                case 0: case 1: n++;
                case 2: n++; break;
                default:
            }
            return n;
        }
        static int unwritten(int x) {
            int n = 0;
            switch (x) { case 1: int late; case 2: late = x; n = late; };
            switch (x) { case 1, 2 -> n++; }
            switch (x) { case Main.ONE -> n++; }
            switch (x) { case Main.ONE: n++; }
            switch (x) {}
            return n;
        }
        static int value(Side side) {
            int a = switch (side) { case LEFT -> 1; case RIGHT -> { yield 2; } };
            long b = switch (side) { case LEFT: a++; case RIGHT: yield a; };
            switch (side) { // partial
                case LEFT -> a++;
                case RIGHT -> a--;
            }
            return switch (a) { // partial
                case 99 -> throw new Error(); // missed
                default -> switch (side) { default -> (int) b; };
            };
        }
        static Object run() {
            return "" + falls(1) + falls(7) + unwritten(1) + unwritten(2) + unwritten(3)
                + value(Side.LEFT) + value(Side.RIGHT);
        }
    """,
    "bindings, assignment and reachability": """
        static final boolean DEBUG = false;
        static int length(Object o) {
            if (!(o instanceof String s)) return -1;
            return s.length();
        }
        static int assigned(int x) {
            final int a;
            int b, c;
            if (x > 0) a = 1; else a = 2; // partial, missed
            if (true) b = 1; // partial
            if (DEBUG) { x = c; } // partial, missed
            switch (x) { case 1: c = 1; break; default: throw new Error(); } // partial, missed
            while (true) if (x++ > 2) return a + b + c;
        }
        static int fail() { throw new IllegalStateException(); }
        static Object run() {
            try {
                fail();
                return "after"; // missed
            } catch (IllegalStateException e) {
                return "" + length("ab") + length(1) + assigned(1);
            }
        }
    """,
}
EXHAUSTIVE = """
    sealed interface Shape {}
    record Square(int side) implements Shape {}
    record Dot() implements Shape {}
    sealed interface Coin {}
    enum Face implements Coin { HEADS, TAILS }
    static int area(Shape shape) {
        switch (shape) {
            case Main.Square(int side) when side > 9 -> { return -1; }
            case Square s -> { return s.side(); }
            case final Dot d -> { return 0; }
        }
    }
    static int toss(Coin coin) {
        int n;
        switch (coin) { case Face.HEADS -> n = 1; case Face.TAILS -> n = 2; } // partial
        return n;
    }
    static int blank(String s) {
        switch (s) { case "a": return 1; case null, default: return 0; }
    }
    static Object run() {
        try { toss(null); } catch (NullPointerException e) {}
        return "" + area(new Square(10)) + area(new Square(2)) + area(new Dot())
            + toss(Face.HEADS) + toss(Face.TAILS) + blank("a") + blank(null);
    }
"""


@pytest.mark.parametrize("name", PROGRAMS)
async def test_syntax(name, tmp_path):
    await check("java", MAIN % PROGRAMS[name], tmp_path)


async def test_an_exhaustive_switch_stays_exhaustive(tmp_path):
    if (await find_jdk()).feature < 21:
        pytest.skip("patterns in a switch need JDK 21")
    await check("java", MAIN % EXHAUSTIVE, tmp_path)


async def test_what_does_not_compile_still_does_not(tmp_path):
    members = """
        static Object run() { return 1; ; }
        static int f(int x) { switch (x) { case 1: return 1; } }
        static int g(int x) { int n; if (x > 0) n = 1; return n; }
    """
    with pytest.raises(SetupError, match=r"(?s)unreachable.*missing return.*not have been init"):
        await measure("java", MAIN % members, tmp_path)
