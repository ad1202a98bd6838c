"""Makes every tool's columns count characters."""

from collections.abc import Iterable

from assay_languages.language import Language
from assay_proto.v1.result_pb2 import Diagnostic, Finding


def count_characters(places: Iterable[Diagnostic | Finding], text: str, language: Language) -> None:
    encoding, lines = language.COLUMN_ENCODING, text.split("\n")
    unit_bytes = len(" ".encode(encoding))
    for place in places:
        if place.column and 0 < place.line <= len(lines):
            before = lines[place.line - 1].encode(encoding)[: (place.column - 1) * unit_bytes]
            place.column -= len(before) // unit_bytes - len(before.decode(encoding, "ignore"))
