"""Reads what an endpoint sent back. Servers differ, so no part of a reply is taken for granted."""

import json
import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar

from assay.inputs import fields
from assay_languages.errors import InputError
from assay_proto.v1.task_pb2 import Usage

_Number = TypeVar("_Number", int, float)


@dataclass
class Reply:
    """The outcome of one attempt."""

    text: str | None = None
    """None when it failed."""
    finish_reason: str = ""
    served_model: str = ""
    usage: Usage = field(default_factory=Usage)
    error: str = ""
    status: int | None = None
    """Of a refusal, be it HTTP's own or that of an error inside a 200."""
    retry_after: float = 0
    connected: bool = True
    may_be_billed: bool = True


def read_reply(body: bytes) -> Reply:
    try:
        document = _parsed(body)
    except ValueError:
        return Reply(error=f"the reply is not valid JSON: {body.decode(errors='replace')}")
    choice = _at(document, "choices", 0)
    reply = Reply(
        finish_reason=_text(_at(choice, "finish_reason")),
        served_model=_text(_at(document, "model")),
        usage=_usage(_at(document, "usage")),
    )
    if error := _at(document, "error") or _at(choice, "error"):
        code = _number(fields.whole_number, _at(error, "code"))
        reply.status = code if code and 400 <= code < 600 else None
        reply.error = f"an error inside the reply: {_message(error)}"
    elif reply.finish_reason == "error":
        reply.error = "the model stopped with an error"
    elif not isinstance(_at(choice, "message"), dict):
        reply.error = "the reply has no choices"
    else:
        reply.text = _content(_at(choice, "message", "content"))
    return reply


def read_refusal(status: int, body: bytes) -> Reply:
    try:
        document = _parsed(body)
        cause = _message(_at(document, "error") or _at(document, 0, "error") or document)
    except ValueError:
        cause = body.decode(errors="replace")
    # A gateway that gave up waiting does not know whether the model went on.
    billed = status in (408, 504, 524)
    return Reply(error=f"HTTP {status}: {cause}", status=status, may_be_billed=billed)


def _parsed(body: bytes) -> Any:
    try:
        # Some servers cut a reply off inside a character.
        return json.loads(body.decode("utf-8-sig", "replace"))
    except RecursionError:
        raise ValueError from None


def _at(value: Any, *path: str | int) -> Any:
    try:
        for step in path:
            value = value[step]
    except (LookupError, TypeError):
        return None
    return value


def _text(value: object) -> str:
    return fields.text(value, "text") if isinstance(value, str) else ""


def _content(content: object) -> str:
    """Reasoning, in fields or parts of its own, is no part of the answer."""
    if isinstance(content, list):
        return "".join(_text(_at(part, "text")) for part in content if _at(part, "type") == "text")
    return _text(content)


def _message(error: object) -> str:
    said = _text(error) or _text(_at(error, "message")) or json.dumps(error)
    # OpenRouter keeps the words of the provider behind it apart.
    details = filter(None, map(_text, [_at(error, "code"), _at(error, "metadata", "raw")]))
    return " ".join([said, *(f"({detail})" for detail in details)])


def _number(read: Callable[[object, str], _Number | None], value: object) -> _Number | None:
    with suppress(InputError):
        return read(value, "a number")
    return None


def _usage(given: object) -> Usage:
    def tokens(*path: str) -> int | None:
        return _number(fields.whole_number, _at(given, *path))

    read, written = tokens("prompt_tokens"), tokens("completion_tokens")
    if read is not None and written is not None:
        # Some providers count reasoning in the total alone, and bill it as output.
        written = max(written, (tokens("total_tokens") or 0) - read)
    cost = _number(fields.amount, _at(given, "cost"))
    if cost is not None and _at(given, "is_byok"):
        # With a user's own upstream key, OpenRouter's figure is only its fee.
        upstream = _number(fields.amount, _at(given, "cost_details", "upstream_inference_cost"))
        cost = None if upstream is None or cost + upstream == math.inf else cost + upstream
    return Usage(
        # Zero for a prompt means that the server did not count.
        input_tokens=read or None,
        output_tokens=None if read == 0 and not written else written,
        reasoning_tokens=tokens("completion_tokens_details", "reasoning_tokens"),
        cost=cost,
    )
