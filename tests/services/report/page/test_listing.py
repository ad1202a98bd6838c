import pytest

from assay.report.page.listing import Remark, listing


@pytest.mark.parametrize("padding", ["", "\n" * 20_000], ids=["highlighted", "plain"])
def test_code_is_escaped_and_keeps_its_line_numbers(padding):
    remark = Remark(3, "error", "compiler", "no")
    lines = listing(f'\n\nx = "<img src=x>"\n{padding}', "python", [remark]).lines
    html, _, remarks = lines[2]
    assert "<img" not in html
    assert html.striptags() == 'x = "<img src=x>"'
    assert remarks == [remark]


def test_a_remark_on_a_line_that_is_cut_is_kept():
    remark = Remark(5001, "error", "compiler", "no")
    shown = listing("value = 1\n" * 5002, "go", [remark])
    assert (len(shown.lines), shown.lines_cut, shown.loose) == (5000, 2, [remark])
