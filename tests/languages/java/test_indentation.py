import pytest

from assay_languages.java.indentation import misindented

SOUND = """\
import java.util.List;

@Deprecated
class A
{
>enum Kind {
>>ONE, TWO;
>>int size;
>}
// A comment may be anywhere.
>int f(int a,
           int b) {
>>if (a > 0
                && b > 0) {
>>>return 1;
>>} else if (a < 0)
>>>return 2;
>>else
>>>a++;
>>switch (a) {
>>case 1:
>>>break;
>>}
>>switch (b) {
>>>case 1:
>>>case 2: {
>>>>break;
>>>}
>>}
>>List.of(1)
>>>>.forEach(each -> {
>>>>>f(each, 1);
>>>>});
>>return 0;
>}
}
"""


def indented(step):
    lines = SOUND.split("\n")
    return "\n".join(step * (len(x) - len(x.lstrip(">"))) + x.lstrip(">") for x in lines)


@pytest.mark.parametrize("step", ["  ", "    ", "\t"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_any_one_step_is_sound(step, line_end):
    assert misindented(indented(step).replace("\n", line_end)) == []


@pytest.mark.parametrize(
    ("body", "line"),
    [
        ("    a();\n     b();", 4),
        ("    a();\n\t\tb();", 4),
        ("    if (a)\n    b();", 4),
        ("    if (a)\n      b();\n      c();", 5),
        ("    while (a) {\n        b();\n    }", 4),
        ("    while (a) {\n      b();\n      }", 5),
    ],
)
def test_a_line_out_of_step(body, line):
    code = f"class A {{\n  void f() {{\n{body}\n  }}\n}}"
    assert [each.line for each in misindented(code)] == [line]


def test_no_indentation_is_not_sound():
    [finding] = misindented("class A {\nint a;\n}")
    assert finding.message == "indented by nothing, where 4 spaces would fit"


def test_deep_nesting_gives_a_short_list():
    assert len(misindented("class A { void f() " + "{\n" * 3000 + "}\n" * 3000 + "}")) == 100
