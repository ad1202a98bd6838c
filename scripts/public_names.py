"""Adds what is new to docs/public-names.txt. It refuses to drop or change a line."""

import inspect
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import fields, is_dataclass
from enum import Enum
from pathlib import Path
from typing import Any

import typer
from google.protobuf.descriptor_pb2 import FieldDescriptorProto

import assay
from assay.analyzer.command import _parser as analyzer_parser
from assay.cli.main import app
from assay.lsp.actions import ACTIONS, STOP
from assay.model_table import ModelFacts
from assay.report import standings
from assay.rpc.metrics import SERVER
from assay_analyzers.lint.rules import RULES
from assay_languages.metrics import WORK
from assay_proto.v1 import analyzer_pb2, assay_pb2, result_pb2, task_pb2

LIST = Path(__file__).resolve().parent.parent / "docs/public-names.txt"
_HEADING = "# What compatibility.md promises to keep. `scripts/public_names.py` extends this list."
_PROTOCOLS = ("__call__", "__enter__", "__aenter__")


def names() -> list[str]:
    """A line holds all that a caller must give, so that no new line can break one."""
    protos = (task_pb2, result_pb2, assay_pb2, analyzer_pb2)
    records = (*filter(is_dataclass, vars(standings).values()), ModelFacts)
    metrics = (*SERVER.collect(), *WORK.collect())
    analyzer_flags = re.findall(r"\[?(--[\w-]+)", analyzer_parser().format_usage())
    lines = [
        *(line for name in assay.__all__ for line in _python(name, getattr(assay, name))),
        *_command("assay", typer.main.get_command(app)),
        *(f"command python -m assay.analyzer {flag}" for flag in analyzer_flags),
        *(line for proto in protos for line in _proto(proto.DESCRIPTOR)),
        *(f"report {kind.__name__}.{field.name}" for kind in records for field in fields(kind)),
        *(f"rule {rule.id}" for rule in RULES),
        *(f"editor {name}" for name in (STOP, *(action.name for action in ACTIONS))),
        *(f"metric {metric.name} {metric.type}" for metric in metrics),
    ]
    return [*dict.fromkeys(lines)]


def listed() -> list[str]:
    lines = LIST.read_text(encoding="utf-8").splitlines() if LIST.exists() else []
    return [line for line in lines if not line.startswith("#")]


def lacking(wanted: Iterable[str], among: Iterable[str]) -> list[str]:
    return sorted(set(wanted).difference(among))


def _python(name: str, thing: Any) -> Iterator[str]:
    if isinstance(thing, property):
        yield f"python {name}"
        return
    if inspect.isclass(thing) and issubclass(thing, Exception):
        yield f"python {name} is an {thing.__base__.__name__}"
        return
    parameters = [*inspect.signature(thing).parameters.values()]
    if "." in name:
        del parameters[0]
    spelled = {each: str(each.replace(annotation=each.empty)) for each in parameters}
    options = [p for p in parameters if p.kind == p.KEYWORD_ONLY and p.default is not p.empty]
    required = ", ".join(
        "*, " * (each.kind == each.KEYWORD_ONLY) + spelled[each]
        for each in parameters
        if each not in options
    )
    yield f"python {name}({required}){' async' * inspect.iscoroutinefunction(thing)}"
    yield from (f"python {name} {spelled[each]}" for each in options)
    for member, value in vars(thing).items() if inspect.isclass(thing) else ():
        is_public = not member.startswith("_") or member in _PROTOCOLS
        if is_public and (callable(value) or isinstance(value, property)):
            yield from _python(f"{name}.{member}", value)


def _command(name: str, command: Any) -> Iterator[str]:
    required = (
        p.opts[0] if p.opts[0][0] == "-" else p.metavar for p in command.params if p.required
    )
    yield " ".join(["command", name, *required])
    for flag in (each for each in command.params if each.param_type_name == "option"):
        kind, start = flag.type_descriptor.annotation, f"command {name} {flag.opts[0]}"
        is_choice = inspect.isclass(kind) and issubclass(kind, Enum)
        about = "repeatable" if flag.multiple else "choice" if is_choice else kind.__name__
        default = "" if flag.default is None or flag.is_flag else f" = {flag.default}"
        yield f"{start}: {about}{default}"
        yield from (f"{start} {choice}" for choice in (kind if is_choice else ()))
    for word, below in getattr(command, "commands", {}).items():
        yield from _command(f"{name} {word}", below)


def _proto(file: Any) -> Iterator[str]:
    """Where a message is defined is part of the Python stubs' names."""
    for service in file.services_by_name.values():
        for rpc in service.methods:
            given = "stream " * rpc.client_streaming + rpc.input_type.name
            returned = "stream " * rpc.server_streaming + rpc.output_type.name
            yield f"rpc {rpc.full_name}({given}) returns ({returned})"
    for message in file.message_types_by_name.values():
        yield f"message {message.name} in {file.name}"
        yield from (
            f"field {message.name}.{f.name} = {f.number}: {_type(f)}" for f in message.fields
        )
    for enum in file.enum_types_by_name.values():
        yield f"enum {enum.name} in {file.name}"
        yield from (f"value {enum.name}.{each.name} = {each.number}" for each in enum.values)


def _type(field: Any) -> str:
    if field.message_type and field.message_type.GetOptions().map_entry:
        return f"map<{', '.join(map(_type, field.message_type.fields))}>"
    named = field.message_type or field.enum_type
    kind = named.name if named else FieldDescriptorProto.Type.Name(field.type)[5:].lower()
    if oneof := field.containing_oneof:
        return f"optional {kind}" if oneof.name.startswith("_") else f"{kind}, one of {oneof.name}"
    return f"repeated {kind}" if field.is_repeated else kind


if __name__ == "__main__":
    if lost := lacking(listed(), now := names()):
        sys.exit("\n  ".join(["These are promised, and are gone or changed:", *lost]))
    LIST.write_text("\n".join([_HEADING, *now, ""]), encoding="utf-8")
