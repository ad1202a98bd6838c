import pytest

from support.probed import check

PROGRAMS = {
    "docstrings stay docstrings": '''
        def only():
            """One."""
        def joined(): "Tw" "o."; return 2
        def bracketed():
            # A comment first.
            (("Three."))
            return 3  # missed
        def formatted():
            f"{print('not a docstring')}"
        only(), joined(), formatted()
        print(only.__doc__, joined.__doc__, bracketed.__doc__, formatted.__doc__)
    ''',
    "one-line suites and semicolons": """
        def f(x):
            a = 1; b = 2;
            if(x): a += 1; b += 1  # partial
            else: a = 0  # missed
            while a: a -= 1
            for i in *[1], 2,: b += i
            else: b += 1
            return b
        print(f(1))
    """,
    "elif and the unwritten else": """
        class Loud:
            def __bool__(self):
                print("asked")
                return False
        def f(x):
            if x == 1:
                return "one"
            # Between the clauses.
            elif y := x == 2:
                return y
            elif Loud():  # partial
                return "never"  # missed
        print(f(1), f(2), f(3))
    """,
    "match": """
        def guarded(x):
            match x:
                case 1: return "one"
                case _ if x > 5:
                    return "big"  # The default goes after this.
        def captured(x):
            match x:
                case 1: pass
                case (2 | _) as y: return y
        def sequence(x):
            match x:  # partial
                case _,: return "single"
                case (y,): return y  # missed
        def nested(x):
            match x, x:
                case (1, 2 | _):
                    match x:  # partial
                        case None: return 0  # missed
            return "end"
        print(guarded(1), guarded(9), guarded(2), captured(1), captured(3), sequence([1]))
        print(nested(1), nested(2))
    """,
    "decorators, scopes and nested classes": '''
        import enum, functools
        total = 0
        def f():
            global total
            count = 0
            @functools.cache
            def bump():
                nonlocal count
                count += 1
            class Colour(enum.Enum):
                """Doc."""
                RED = 1
                if count: BLUE = 2
                def __hidden(self):
                    return 1  # missed
            bump()
            total = count
            return list(Colour), Colour.__doc__, sorted(locals())
        print(f(), total)
    ''',
    "async and generators": """
        import asyncio, contextlib
        async def numbers():
            yield 1
            yield 2  # missed
        def echo():
            if (yield):  # partial
                yield "yes"
        async def main():
            async with contextlib.aclosing(numbers()) as all_numbers:
                async for n in all_numbers:
                    return n
        talk = echo()
        next(talk)
        print(asyncio.run(main()), talk.send(True))
    """,
    "a statement counts when it is begun": """
        def fail(): raise ValueError
        def f():
            try:
                fail()
                print("after")  # missed
            except* KeyError:
                print("other")  # missed
            except* ValueError:
                print("caught")
            finally:
                print("end")
        f()
    """,
    "continuation lines": '''
        def f(x):
            text = """a
          b""" + \\
        "c"
            if x and \\
              text: return text
            return (x,
            text)
        print(f(0), f(1))
    ''',
}
PLAIN = b"""\
def f(x):
    try:
        return x
    finally:
        x = 1
    x = 2  # missed
print(f(1))
"""
FILES = {
    "tabs": PLAIN.replace(b"    ", b"\t"),
    "CRLF": PLAIN.replace(b"\n", b"\r\n"),
    "CR": b"# A comment.\r" + PLAIN.replace(b"\n", b"\r"),
    "BOM": b"\xef\xbb\xbf" + PLAIN,
    "form feeds": b"\f\n" + PLAIN.replace(b"    try", b"\f    try"),
    "coding line": b"# coding: latin-1\ndef \xe9(): '\xe9'\nprint(ascii(\xe9.__doc__))\n" + PLAIN,
    "no final newline": b"print(1)\ndef f(x):\n match x:  # partial, missed\n  case 1: pass",
}


@pytest.mark.parametrize("name", PROGRAMS)
async def test_syntax(name, tmp_path):
    await check("python", PROGRAMS[name], tmp_path)


@pytest.mark.parametrize("name", FILES)
async def test_a_file_as_it_may_be_saved(name, tmp_path):
    await check("python", FILES[name], tmp_path)
