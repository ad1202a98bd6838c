import gzip

import pytest

from assay.inputs.sheets import read_sheet
from assay.numerals import number
from assay_languages.errors import InputError

CLEAN = "model,unit_price\ncafé,1200.5\nb,1.125\n"


def prices_in(path):
    sheet = read_sheet(path, "model")
    mark = sheet.decimal_mark("unit_price")
    return {row["model"]: number(row["unit_price"], mark) for _, row in sheet.rows}


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("é", "e\N{COMBINING ACUTE ACCENT}"),
        CLEAN.replace(",", ";"),
        CLEAN.replace("1200.5", '"1,200.5"'),
        "Model,\nmodel\n" + CLEAN,
        "sep=;\n MODEL ; Unit Price \ncafé;1.200,5\n;\nmodel;unit-price\nb;1,125\n",
        "model\tunit_price\ncafé\t1\N{NO-BREAK SPACE}200,5\nb\t1,125\nb\t1,1250\n",
        ',"model","unit_price",\n0,"café","1200.5",\n1,"b","1.125",\n',
    ],
)
def test_ways_of_saving_give_the_same_cells(tmp_path, text):
    (tmp_path / "à b.csv").write_bytes(text.encode())
    assert prices_in(tmp_path / "à b.csv") == {"café": 1200.5, "b": 1.125}


def test_it_may_be_gzipped(tmp_path):
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(CLEAN.encode()))
    assert prices_in(tmp_path / "a.csv.gz") == {"café": 1200.5, "b": 1.125}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (CLEAN.encode("utf-16"), "line 1: the byte 0xFF is not UTF-8; save the file as UTF-8"),
        (CLEAN.encode("cp1252"), "line 2: the byte 0xE9 is not UTF-8"),
        (b'model,unit_price\na,"1,200"', "'1,200' is ambiguous; write 1200 or 1.200"),
        (b"model;unit_price\na;0,5\nb;1.200", "'1.200' is ambiguous; write 1200 or 1,200"),
        (b"model;unit_price\na;0.5\nb;1,200", "'1,200' is ambiguous; write 1200 or 1.200"),
        (b"Title\nmodel,Unit price,unit_price", "line 2: 2 columns are named 'unit_price'"),
        (b"model;version;unit_price\na;1.1;1.500", "'1.500' is ambiguous"),
        (b"model,unit_price,\na,2,5", "line 2: '5' is in a column with no name"),
        (b",model,,unit_price\n0,a,2,5", "line 2: '2' is in a column with no name"),
        (b"name,unit_price", "no header with a column named model"),
    ],
)
def test_what_could_be_misread_is_refused(tmp_path, data, message):
    (tmp_path / "a.csv").write_bytes(data)
    with pytest.raises(InputError, match=message):
        prices_in(tmp_path / "a.csv")
