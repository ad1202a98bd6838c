"""Runs a solution on cases that are calls or streams, in a confined child of the bare zygote."""

import builtins
import json
import os
import sys
import typing
from collections.abc import Callable
from types import CodeType, ModuleType
from typing import Any

from assay_languages import values
from assay_languages.python.worker import imports, stack, streams
from assay_languages.python.worker.channel import Send, flush
from assay_languages.python.worker.raised import describe
from assay_languages.python.worker.syntax import NOT_COMPILED, diagnostic_of

# Escaping can double this, and the host takes 64 MiB of reports.
_WHOLE_VALUES_CHARACTERS = 24 << 20
_SMALL_VALUE = 4096
_SHOWN = 200
_TYPING_NAMES = {name: getattr(typing, name) for name in typing.__all__}
_encode = json.JSONEncoder(check_circular=False).encode
_decode = json.JSONDecoder(object_hook=values.untagged).decode


def settle_in(job: dict[str, Any]) -> tuple[str, bytes]:
    """Makes the process look as the solution's own would, and gives its file and text."""
    file = os.path.abspath(job["source_path"])
    with open(file, "rb") as stream:
        text = stream.read()
    sys.argv = [file]
    imports.add_libraries(job)
    imports.add_task(os.getcwd(), job)
    return file, text


def run(job: dict[str, Any], send: Send) -> None:
    file, text = settle_in(job)
    try:
        code = compile(text, file, "exec", dont_inherit=True)
    except NOT_COMPILED as error:
        send("diagnostic", **diagnostic_of(error, job["source_path"]))
    else:
        if job["entry_point"] is None:
            streams.run(job, lambda: load(job, code, "__main__"), file, send)
        else:
            printing = (sys.stdout, sys.stderr)
            _run_calls(job, code, send)
            flush(printing)
    send("done")


def load(job: dict[str, Any], code: CodeType, name: str) -> ModuleType:
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = code.co_filename
    if job["assumes_typing"]:
        vars(module).update(_TYPING_NAMES)
    if job["prelude"]:
        exec(compile(job["prelude"], "<prelude>", "exec", dont_inherit=True), vars(module))
    if name == "__main__":
        vars(module)["__builtins__"] = builtins
    stack.make_room()
    exec(code, vars(module))
    return module


def _run_calls(job: dict[str, Any], code: CodeType, send: Send) -> None:
    calls = read_calls(job["inputs"])
    try:
        find = finder(load(job, code, job["module"]), job["entry_point"])
    except BaseException as error:
        fault = describe(error, code.co_filename)
        send("stop", status=fault.status, reason=fault.message)
        return
    send("start", test="0")
    writer = Writer()
    for number, arguments in enumerate(calls):
        try:
            function = find()
            value = result_of(job, function, arguments, function(*arguments))
            report: dict[str, Any] = {"outcome": "passed", "value": writer.text_of(value)}
        except BaseException as error:
            fault = describe(error, code.co_filename)
            if fault.status in ("early_exit", "memory_limit"):
                send("stop", status=fault.status, reason=fault.message)
                return
            report = {"outcome": "errored", "message": fault.message, "line": fault.line}
        send("end", test=str(number), **report)


def read_calls(inputs: list[str]) -> list[Any]:
    """The limit on digits is lifted for the task's numbers, and not for the solution."""
    usual = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)
    calls = [*map(_decode, inputs)]
    sys.set_int_max_str_digits(usual)
    return calls


def finder(module: ModuleType, entry_point: str) -> Callable[[], Any]:
    name, _, method = entry_point.partition(".")
    if name not in vars(module):
        raise NameError(f"the solution does not define {name}")
    found = vars(module)[name]
    if not method:
        return lambda: found
    if not hasattr(found, method):
        raise NameError(f"the solution does not define {entry_point}")
    declared = (vars(owner)[method] for owner in found.__mro__ if method in vars(owner))
    is_static = isinstance(next(declared, None), staticmethod | classmethod)
    return lambda: getattr(found if is_static else found(), method)


def result_of(job: dict[str, Any], function: Any, arguments: list[Any], returned: object) -> object:
    if returned is None and arguments and job["in_place"] and _is_void(function):
        return arguments[0]
    return returned


def _is_void(function: Any) -> bool:
    return getattr(function, "__annotations__", {}).get("return", ...) in (None, "None")


class Writer:
    """Sends values whole while there is room, and from then on only digests of the large ones."""

    def __init__(self) -> None:
        self._room = _WHOLE_VALUES_CHARACTERS

    def text_of(self, value: object) -> str:
        data = values.to_data(value)
        if type(data) is str and len(data) > _SMALL_VALUE:
            # No tolerance applies to text, so its digest always serves as well.
            return _encode({values.DIGEST: values.digest_of(data), "start": data[:_SHOWN]})
        is_long = type(data) is list and len(data) > _SMALL_VALUE
        if self._room >= 0 or not is_long:
            text = _encode(data)
            self._room -= len(text)
            if self._room >= 0 or len(text) <= _SMALL_VALUE:
                return text
        return _encode({values.DIGEST: values.digest_of(data)})
