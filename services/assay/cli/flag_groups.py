"""Lets commands share flags, for which Typer has no means of its own."""

import dataclasses
import functools
import inspect
from collections.abc import Callable
from typing import Any


def with_flag_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Typer sees the fields of each parameter that is a dataclass, in that parameter's place."""
    flags: list[inspect.Parameter] = []
    groups: dict[str, Any] = {}
    for parameter in inspect.signature(command).parameters.values():
        if dataclasses.is_dataclass(parameter.annotation):
            groups[parameter.name] = parameter.annotation
            flags += inspect.signature(groups[parameter.name]).parameters.values()
        else:
            flags.append(parameter)

    @functools.wraps(command)
    def regroup(**values: Any) -> None:
        for name, group in groups.items():
            values[name] = group(**{f.name: values.pop(f.name) for f in dataclasses.fields(group)})
        command(**values)

    signature = inspect.Signature([flag.replace(kind=flag.KEYWORD_ONLY) for flag in flags])
    regroup.__signature__ = signature  # type: ignore[attr-defined]
    regroup.__annotations__ = {flag.name: flag.annotation for flag in flags}
    return regroup
