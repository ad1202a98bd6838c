"""The tuples, sets and complex numbers among MBPP+'s arguments, which its JSON has lost."""

from collections.abc import Callable
from itertools import chain, repeat
from typing import Any

_Restore = Callable[[Any], Any]


def _kept(value: Any) -> Any:
    return value


def _each(outer: _Restore, inner: _Restore) -> _Restore:
    return lambda items: outer(map(inner, items))


def _tuple_if_list(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value


def _tuples_throughout(value: Any) -> Any:
    return tuple(map(_tuples_throughout, value)) if isinstance(value, list) else value


def _set_or_empty_dict(value: Any) -> Any:
    return set(value) if value and isinstance(value, list) else {}


def _tuple_values(mapping: Any) -> Any:
    return {key: tuple(value) for key, value in mapping.items()}


# Task numbers, and what restores each argument. The last also serves any further arguments.
_SHAPES: dict[str, tuple[_Restore, ...]] = {
    "2 116 132 143 222 261 273 394 399 421 424": (tuple,),
    "429 470 560 579 596 616 630 726 740 744 809": (tuple,),
    "250 307 405 446 617 720 763 808": (tuple, _kept),
    "106 750": (_kept, tuple),
    "63 64 70 94 120 237 272 299 400 409 417 438 473 614 780": (_each(list, tuple),),
    "75 413 444 753": (_each(list, tuple), _kept),
    "259 401 445": (_each(tuple, tuple),),
    "278": (_each(tuple, _tuple_if_list),),
    "580 615 791": (_tuples_throughout,),
    "115": (_each(list, _set_or_empty_dict),),
    "722": (_tuple_values, _kept),
    "124": (float, complex),
    "252": (complex,),
}
_BY_ID = {f"Mbpp/{n}": shape for numbers, shape in _SHAPES.items() for n in numbers.split()}


def restored(task_id: str, arguments: list[Any]) -> list[Any]:
    shape = _BY_ID.get(task_id, (_kept,))
    pairs = zip(chain(shape, repeat(shape[-1])), arguments, strict=False)
    return [restore(argument) for restore, argument in pairs]
