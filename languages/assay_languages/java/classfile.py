"""Reads the names that a class file refers to. The format is chapter 4 of the JVM specification."""

import struct
from dataclasses import dataclass

_UTF8, _LONG, _DOUBLE, _CLASS = 1, 5, 6, 7
_MEMBER_TAGS = (9, 10, 11)
_ENTRY_SIZES = {3: 4, 4: 4, 5: 8, 6: 8, 7: 2, 8: 2, 9: 4, 10: 4, 11: 4, 12: 4, 15: 3, 16: 2}
_ENTRY_SIZES |= {17: 4, 18: 4, 19: 2, 20: 2}
_POOL_AT = 10
_ONE, _TWO, _FOUR = (struct.Struct(f">{count}H").unpack_from for count in (1, 2, 4))


@dataclass(frozen=True)
class ClassFile:
    """Class names are in the JVM's form, such as `java/util/Map$Entry`."""

    texts: list[str]
    """Every name, descriptor and string, those of annotations included."""
    classes: list[str]
    members: list[tuple[str, str]]
    """The owner and name of each field and method that it uses."""
    supertypes: list[str]
    method_descriptors: list[str]
    """Of the methods that it declares."""


def parse(data: bytes) -> ClassFile:
    """`data` must come from javac."""
    texts: dict[int, str] = {}
    places: dict[int, int] = {}
    class_indexes, member_places = [], []
    index, at, (count,) = 1, _POOL_AT, _ONE(data, _POOL_AT - 2)
    while index < count:
        tag = data[at]
        if tag == _UTF8:
            end = at + 3 + (data[at + 1] << 8 | data[at + 2])
            texts[index] = data[at + 3 : end].decode(errors="replace")
            at = end
        else:
            places[index] = at + 1
            if tag == _CLASS:
                class_indexes.append(index)
            elif tag in _MEMBER_TAGS:
                member_places.append(at + 1)
            at += 1 + _ENTRY_SIZES[tag]
        index += 2 if tag in (_LONG, _DOUBLE) else 1

    def name(entry: int) -> str:
        return texts[_ONE(data, places[entry])[0]]

    _, _, superclass, interface_count = _FOUR(data, at)
    interfaces = struct.unpack_from(f">{interface_count}H", data, at + 8)
    _, methods_at = _declarations(data, at + 8 + 2 * interface_count)
    descriptors, _ = _declarations(data, methods_at)
    members = (_TWO(data, place) for place in member_places)
    return ClassFile(
        texts=list(texts.values()),
        classes=[name(entry) for entry in class_indexes],
        members=[(name(owner), name(member)) for owner, member in members],
        supertypes=[name(entry) for entry in (superclass, *interfaces) if entry],
        method_descriptors=[texts[entry] for entry in descriptors],
    )


def _declarations(data: bytes, at: int) -> tuple[list[int], int]:
    """The descriptors in a table of fields or methods, and where the table ends."""
    descriptors = []
    (count,), at = _ONE(data, at), at + 2
    for _ in range(count):
        _, _, descriptor, attribute_count = _FOUR(data, at)
        descriptors.append(descriptor)
        at += 8
        for _ in range(attribute_count):
            at += 6 + int.from_bytes(data[at + 2 : at + 6])
    return descriptors, at
