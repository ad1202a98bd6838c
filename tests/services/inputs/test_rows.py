import gzip
import json
import os
import threading
import tracemalloc

import pytest

from assay.inputs.rows import read_rows
from assay_languages.errors import InputError
from assay_languages.limits import MIB

ROWS = [{"a": "é\u2028]"}, {"a": "x" * 200_000}, {"a": None}]
LINES = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)


def rows_of(tmp_path, data, name="f"):
    (tmp_path / name).write_bytes(data)
    return list(read_rows(tmp_path / name, MIB))


@pytest.mark.parametrize(
    "data",
    [
        LINES.encode(),
        LINES.rstrip("\n").encode("utf-8-sig"),
        LINES.replace("\n", "\r\n \r\n").encode(),
        LINES.replace("\n", "\n\ufeff").encode(),
        LINES.replace("null", "NaN").encode(),
        LINES.replace('"a"', '" A "').encode(),
        LINES.replace("}", ', "A": NaN}').encode(),
        LINES.replace("{", '{"A": null, ').encode(),
        json.dumps(ROWS).encode(),
        json.dumps(ROWS, indent=2).encode(),
        "\n".join(json.dumps(row, indent=2) for row in ROWS).encode(),
    ],
    ids=[
        "clean",
        "bom",
        "crlf",
        "joined",
        "nan",
        "case",
        "twice",
        "null first",
        "array",
        "tall",
        "tall rows",
    ],
)
def test_ways_of_saving_give_the_same_rows(tmp_path, data):
    assert [row for _, row in rows_of(tmp_path, data)] == ROWS


def test_a_row_knows_the_line_on_which_it_begins(tmp_path):
    origins = [origin for origin, _ in rows_of(tmp_path, b'\n[{"a":\n1},\n\n{}]')]
    assert origins == [f"{tmp_path}/f, line 2", f"{tmp_path}/f, line 5"]


def test_a_key_may_be_repeated_with_its_value(tmp_path):
    assert rows_of(tmp_path, b'{"a": [1], "a": [1], "A": [1]}')[0][1] == {"a": [1]}


def test_a_pipe_is_read(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=[LINES.encode()]).start()
    assert [row for _, row in read_rows(pipe, MIB)] == ROWS


def test_a_file_named_as_gzip_is_unpacked(tmp_path):
    packed = gzip.compress(LINES.encode())
    assert [row for _, row in rows_of(tmp_path, packed, "f.GZ")] == ROWS
    for data in packed[:-20], LINES.encode():
        with pytest.raises(InputError, match="the gzip data is damaged or cut short"):
            rows_of(tmp_path, data, "f.gz")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b'{}\n{"a": 1\n{}\n', "line 2: not valid JSON"),
        (b'{}\n\n{"a": "cut', "line 3: not valid JSON: unterminated string"),
        (b"{}\nid,text\n", "line 2: expected a JSON object, but found 'id,text'"),
        (b"[{},\n7]", "line 2: expected a JSON object"),
        (b"[{}\n{}]", "line 2: not valid JSON: a comma is missing"),
        (b'{}\n{"a": [{"b": 1, "b": 2}]}', "line 2: the key 'b' is given twice, with two values"),
        (b'{}\n{"a b": 1, "A_B": 2}', "line 2: 'a b' and 'A_B' are one field, with two values"),
        (b"[{},", "line 1: the file ends before the array is closed"),
        (b'{}\n{"a": "caf\xe9"}\n', "line 2: the byte 0xE9 is not UTF-8; save the file as UTF-8"),
        (b'{}\n{"a":\n\n"\xe9"}', "line 4: the byte 0xE9"),
        (b"{}\n\xc3", "line 2: the byte 0xC3"),
        ("{}".encode("utf-16"), "line 1: the byte 0xFF is not UTF-8"),
        (b'{"a":' + b"[" * 200_000, "line 1: the row is nested too deeply"),
        (b'{"a":' + b"1" * 9000 + b"}", "line 1: the row holds a number with too many digits"),
        (b'{"a":"' + b"x" * 3 * MIB + b'"}', "line 1: the row is over the limit of 1 MiB"),
        (gzip.compress(b"{}"), "line 1: the byte 0x8B is not UTF-8; .* or an archive"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_names_its_line_and_cause(tmp_path, data, message):
    with pytest.raises(InputError, match=message):
        rows_of(tmp_path, data)


def test_an_array_on_one_line_is_not_held_whole(tmp_path):
    (tmp_path / "f").write_text(json.dumps([{"a": "x" * 1000}] * 8000))
    tracemalloc.start()
    count = sum(1 for _ in read_rows(tmp_path / "f", MIB))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert count == 8000
    assert peak < MIB
