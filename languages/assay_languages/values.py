"""The values of calls as JSON, with a tag for each type that JSON lacks. See docs/solutions.md.

Workers import this too, so it needs only the standard library.
"""

from array import array
from collections.abc import Hashable
from contextlib import suppress
from hashlib import sha256
from typing import Any

DIGEST = "$digest"
_TAGS = {"$tuple", "$set", "$dict", "$complex", "$bytes", "$int", "$object", DIGEST}
# Python refuses to write over 4,300 decimal digits, since that takes quadratic time.
_HUGE = 10**4000
_EXACT_AS_FLOAT = 2**53


def to_data(value: Any) -> Any:
    """Goes by built-in content alone, so no method that a subclass overrides has a say."""
    kind = type(value)
    if value is None or kind is bool:
        return value
    if issubclass(kind, str):
        return str.__str__(value)
    if issubclass(kind, int):
        number = int.__int__(value)
        return number if abs(number) < _HUGE else {"$int": hex(number)}
    if issubclass(kind, float):
        return float.__float__(value)
    if issubclass(kind, list):
        return _items(list, value)
    if issubclass(kind, tuple):
        return {"$tuple": _items(tuple, value)}
    if issubclass(kind, set | frozenset):
        return {"$set": _items(set if issubclass(kind, set) else frozenset, value)}
    if issubclass(kind, dict):
        pairs = [[to_data(key), to_data(item)] for key, item in dict.items(value)]
        is_plain = all(type(key) is str and key not in _TAGS for key, _ in pairs)
        return dict(pairs) if is_plain else {"$dict": pairs}
    if issubclass(kind, complex):
        point = complex.__complex__(value)
        return {"$complex": [point.real, point.imag]}
    if issubclass(kind, bytes | bytearray):
        return {"$bytes": (bytes if issubclass(kind, bytes) else bytearray).hex(value)}
    # The buffer of a numpy scalar holds its number.
    with suppress(TypeError, ValueError, NotImplementedError):
        if (view := memoryview(value)).ndim == 0:
            return to_data(view.tolist())
    return {"$object": str(kind.__name__)}


def untagged(data: dict[str, Any]) -> Any:
    """The `object_hook` that undoes `to_data`. An `$object` comes back equal to nothing."""
    if len(data) != 1:
        return data
    ((tag, content),) = data.items()
    match tag:
        case "$tuple":
            return tuple(content)
        case "$set":
            return set(map(_hashable, content))
        case "$dict":
            return {_hashable(key): item for key, item in content}
        case "$complex":
            return complex(*content)
        case "$bytes":
            return bytes.fromhex(content)
        case "$int":
            return int(content, 16)
    return object() if tag in _TAGS else data


def digest_of(data: Any) -> str:
    """Stands for data that is too large to send. As in Python, 1 equals 1.0."""
    if type(data) is list:
        if _are_small_numbers(data):
            content = b"#" + array("d", data).tobytes()
        else:
            content = f"[{''.join(map(digest_of, data))}".encode()
    elif type(data) is dict:
        if "$object" in data:
            raise ValueError(f"a {data['$object']} is not plain data")
        content = repr(sorted(_digest_of_member(*member) for member in data.items())).encode()
    elif type(data) is str:
        content = b'"' + data.encode(errors="surrogatepass")
    else:
        is_whole = isinstance(data, int) or (type(data) is float and data.is_integer())
        content = (hex(int(data)) if is_whole else repr(data)).encode()
    return sha256(content).hexdigest()


def _digest_of_member(key: str, content: Any) -> tuple[str, list[str]]:
    is_unordered = key in ("$set", "$dict")
    return key, sorted(map(digest_of, content if is_unordered else [content]))


def _items(built_in: Any, value: Any) -> list[Any]:
    items = list(built_in.__iter__(value))
    return items if _are_small_numbers(items) else [*map(to_data, items)]


def _are_small_numbers(items: list[Any]) -> bool:
    """Such lists can be very long, and this looks at them with no Python call for each item."""
    are_numbers = set(map(type, items)) <= {int, float, bool}
    return are_numbers and all(map(float(_EXACT_AS_FLOAT).__gt__, map(abs, items)))


def _hashable(value: Any) -> Hashable:
    if isinstance(value, set):
        return frozenset(value)
    return tuple(map(_hashable, value)) if isinstance(value, tuple) else value
