import pytest

from assay_languages.columns import recount_columns
from assay_languages.registry import language_named
from assay_proto.v1.result_pb2 import Finding


@pytest.mark.parametrize(("language", "column"), [("python", 3), ("java", 4), ("go", 7)])
def test_columns_come_to_count_characters(language, column):
    places = [Finding(line=2, column=column), Finding(line=1, column=9), Finding(line=7, column=2)]
    recount_columns(places, "a\né😀x", language_named(language).COLUMN_ENCODING)
    assert [place.column for place in places] == [3, 9, 2]
