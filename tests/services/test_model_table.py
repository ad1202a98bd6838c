import pytest

from assay.model_table import ModelFacts, find_model_table, read_model_table
from assay_languages.errors import InputError

HEADER = "model,usd_per_million_input,usd_per_million_output,family,open_weights,parameters"
SAME = {
    "plain.csv": f"{HEADER}\nm-1.5,0.125,2,F,yes,1.5B\n",
    "typed.csv": f"Ours\n\n{HEADER.replace(',', ', ')}\n m-1.5 , $0.125, 2, F, TRUE, 1500 m\n,,\n",
    "excel.csv": f"\ufeff{HEADER.title().replace(',', ';').replace('_', ' ')}\r\n"
    "m-1.5;0,125;2;F;1;1.500.000.000\r\n",
    "table.toml": '[models."m-1.5"]\nusd_per_million_input = 0.125\nusd_per_million_output = 2\n'
    'family = "F"\nopen_weights = true\nparameters = 1_500_000_000\n',
}


def read(folder, text, name="models.csv"):
    (folder / name).write_bytes(text.encode())
    return read_model_table(folder / name)


@pytest.mark.parametrize("name", SAME)
def test_every_way_of_saving_gives_the_same_row(tmp_path, name):
    rows = read(tmp_path, SAME[name], name).rows
    assert rows == {"m-1.5": ModelFacts(0.125, 2, "F", True, 1_500_000_000)}


def test_only_the_model_is_required_and_unknown_is_not_free(tmp_path):
    assert read(tmp_path, "model\nm\n").rows == {"m": ModelFacts()}
    table = read(tmp_path, f"{HEADER}\nfree,0,0\nhalf,1,n/a\n")
    assert [table.get(model).cost(1, 1) for model in ("free@t0", "half")] == [0, None]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("m,-1", "line 2: usd_per_million_input is '-1'"),
        ('m,"1,500"', "'1,500' is ambiguous"),
        ("m,0,5,1,5,F,yes,7B", "more cells than the header"),
        ("m,,,,maybe", "it must be yes or no"),
        ("m,,,,,7", "have a unit"),
        ("m,1\nm,2", "line 3: 'm' was already given"),
        ('"m,1\nn,2', "not valid CSV"),
        (",1", "names no model"),
        ("", "has no models"),
    ],
)
def test_a_bad_row_is_named(tmp_path, rows, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, f"{HEADER}\n{rows}\n")


def test_a_dotted_name_in_toml_needs_quotes(tmp_path):
    with pytest.raises(InputError, match="quote the name"):
        read(tmp_path, "[models.gpt-4.1]\nfamily = 'GPT'\n", "models.toml")


def test_two_tables_in_a_run_need_a_choice(tmp_path):
    for name in "models.csv", "prices.csv":
        read(tmp_path, "model\nm\n", name)
    with pytest.raises(InputError, match="choose one with --model-table"):
        find_model_table(tmp_path)


def test_only_columns_of_numbers_show_the_decimal_mark(tmp_path):
    header = HEADER.replace(",", ";")
    assert read(tmp_path, f"{header}\nm;1.500;0.5\n").rows["m"].usd_per_million_input == 1.5
    with pytest.raises(InputError, match=r"'1\.500' is ambiguous"):
        read(tmp_path, f"{header}\nm;1.500;2;4.1\n")


def test_two_spellings_of_a_key_in_toml_are_refused(tmp_path):
    with pytest.raises(InputError, match="model 'm': 'family' and 'Family' are one field"):
        read(tmp_path, "[models.m]\nfamily = 'A'\nFamily = 'B'\n", "models.toml")
