"""Reads a TOML file whose keys are a command's flags."""

import json
import os
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import typer

from assay.inputs.fields import located
from assay.inputs.suites import suite_names
from assay.text_files import read_toml
from assay_languages.errors import InputError

_PATHS = {"tasks", "out", "prompts", "model_table", "tls_ca", "tls_cert", "tls_key"}
_TABLES = {"parameter", "threshold", "analyzer"}


def defaults_in(path: Path, context: typer.Context) -> dict[str, Any]:
    """Each value is checked as if it had been typed."""
    document = read_toml(path)
    flags = {flag.name: flag for flag in context.command.params if flag.name and not flag.is_eager}
    defaults: dict[str, Any] = {}
    with located(str(path)):
        for key, value in document.items():
            if (name := key.strip().lower().replace("-", "_")) not in flags:
                close = get_close_matches(name[:100], flags, n=1)
                hint = f"did you mean {close[0].replace('_', '-')!r}?" if close else ""
                hint = hint or "the keys are `tasks` and this command's flags, under no heading"
                raise InputError(f"unknown key {key[:100]!r}; {hint}")
            if name in defaults:
                raise InputError(f"{key} is given twice")
            # A file may come from someone else.
            if name == "no_sandbox":
                raise InputError("the sandbox is switched off only by typing --no-sandbox")
            if name == "insecure":
                raise InputError("plain text is allowed only by typing --insecure")
            with located(key):
                defaults[name] = _as_typed(name, flags[name], value, path.parent)
                try:
                    flags[name].process_value(context, defaults[name])
                except typer.BadParameter as error:
                    raise InputError(error.message) from None
    return defaults


def _as_typed(name: str, flag: Any, value: object, folder: Path) -> bool | str | list[str]:
    if getattr(flag, "is_flag", False):
        if not isinstance(value, bool):
            raise InputError("it must be true or false, without quotes")
        return value
    if name in _TABLES and isinstance(value, dict):
        write = _json if name == "parameter" else _word
        return [f"{key}={write(item)}" for key, item in value.items()]
    if flag.multiple:
        return [*map(_word, value if isinstance(value, list) else [value])]
    word = _word(value)
    if name not in _PATHS and name != "profile":
        return word
    beside = folder / os.path.expanduser(word)
    is_suite = name == "tasks" and word in suite_names() and not beside.exists()
    is_profile = name == "profile" and not beside.is_file() and beside.suffix.lower() != ".toml"
    return word if is_suite or is_profile else str(beside)


def _word(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise InputError("it must be one number or text")
    if not str(value).strip() or not str(value).isprintable():
        raise InputError("it is empty or has a control character; write each \\ of a path as /")
    return str(value)


def _json(value: object) -> str:
    return json.dumps(value, default=str)
