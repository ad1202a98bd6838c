"""Reads the names that a class file refers to. The format is chapter 4 of the JVM specification."""

import struct
from dataclasses import dataclass
from typing import NamedTuple

_UTF8, _LONG, _DOUBLE, _CLASS, _STRING = 1, 5, 6, 7, 8
_PRIVATE = 2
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
    constructors: list[tuple[str, str]]
    """The owner and descriptor of each that it calls."""
    supertypes: list[str]
    fields: list[str]
    method_descriptors: list[str]
    """Of the methods that it declares."""
    constants: set[tuple[str, bytes]]
    """The name and value of each constant field that other files can use."""


class _Declaration(NamedTuple):
    flags: int
    name: int
    descriptor: int
    attributes: dict[int, int]
    """Where the content of each begins, by its name."""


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

    def value(entry: int) -> bytes:
        place = places[entry]
        tag = data[place - 1]
        return name(entry).encode() if tag == _STRING else data[place : place + _ENTRY_SIZES[tag]]

    _, _, superclass, interface_count = _FOUR(data, at)
    interfaces = struct.unpack_from(f">{interface_count}H", data, at + 8)
    fields, methods_at = _declarations(data, at + 8 + 2 * interface_count)
    methods, _ = _declarations(data, methods_at)
    members = [_TWO(data, place) for place in member_places]
    return ClassFile(
        texts=list(texts.values()),
        classes=[name(entry) for entry in class_indexes],
        members=[(name(owner), name(member)) for owner, member in members],
        constructors=[
            (name(owner), texts[_TWO(data, places[member])[1]])
            for owner, member in members
            if name(member) == "<init>"
        ],
        fields=[texts[field.name] for field in fields],
        supertypes=[name(entry) for entry in (superclass, *interfaces) if entry],
        method_descriptors=[texts[method.descriptor] for method in methods],
        constants={
            (texts[field.name], value(_ONE(data, place)[0]))
            for field in fields
            for attribute, place in field.attributes.items()
            if texts[attribute] == "ConstantValue" and not field.flags & _PRIVATE
        },
    )


def _declarations(data: bytes, at: int) -> tuple[list[_Declaration], int]:
    """A table of fields or methods, and where it ends."""
    declarations = []
    (count,), at = _ONE(data, at), at + 2
    for _ in range(count):
        flags, name, descriptor, attribute_count = _FOUR(data, at)
        attributes = {}
        at += 8
        for _ in range(attribute_count):
            attributes[_ONE(data, at)[0]] = at + 6
            at += 6 + int.from_bytes(data[at + 2 : at + 6])
        declarations.append(_Declaration(flags, name, descriptor, attributes))
    return declarations, at
