"""Decides whether an answer can share a binary: it must not see the others, nor touch them."""

import struct
from collections.abc import Collection
from pathlib import Path

from assay_languages.go.sources import Source

# None of these opens a file by a name that its caller chooses, or registers anything.
_PURE_NAMES = """
    bufio bytes cmp container/heap container/list container/ring context encoding/base64
    encoding/binary encoding/csv encoding/hex encoding/json errors fmt io iter log maps math
    math/big math/bits math/cmplx math/rand math/rand/v2 path reflect regexp slices sort strconv
    strings sync sync/atomic testing time unicode unicode/utf16 unicode/utf8
"""
PURE = frozenset(_PURE_NAMES.split())
_TESTIFY = frozenset(
    f"github.com/stretchr/testify/{name}" for name in ("assert", "require", "mock", "suite")
)
# All of package os that a solution needs for reading its input and printing.
_STREAMS = frozenset(("os.Stdin", "os.Stdout", "os.Stderr", "os.Exit"))
# Ways to reach raw memory, a file, or the import path, which differs in a shared binary.
_PRYING = frozenset(("UnsafePointer", "SetPointer", "NewAt", "SliceAt", "PkgPath"))
_PLAIN_DIRECTIVES = ("go:build ", "go:generate ", "go:noinline")

_OBJECT_MAGIC = b"\n!\n\x00go120ld"
# From cmd/internal/goobj: after the magic come a fingerprint, flags, and the offsets of blocks.
_SYMBOL_BLOCKS = struct.Struct("<12x12xI12xI")
_SYMBOL = struct.Struct("<II5xI4x")
_EMPTY_INITTASK_BYTES = 8
_MAX_SYMBOL_BYTES = 1 << 20


def keeps_to_itself(source: Source, own_packages: Collection[str]) -> bool:
    imports = {each["text"] for each in source.imports}
    if _only_streams(source):
        imports.remove("os")
    directives = (each["text"] for each in source.facts.get("directives", ()))
    return (
        all(path in PURE or path in _TESTIFY or path in own_packages for path in imports)
        and all(text.startswith(_PLAIN_DIRECTIVES) for text in directives)
        and not source.mentions & _PRYING
        and not source.entries("Main")
        and not source.entries("Fuzz")
    )


def may_show_import_path(sources: Collection[Source]) -> bool:
    """It is part of a name such as `p.Box[example.com/p.Item]`."""
    return any(each.facts.get("generic") for each in sources) and any(
        each.facts.get("prints_types") or "TypeOf" in each.mentions for each in sources
    )


def _only_streams(source: Source) -> bool:
    names = {
        each["name"] for each in source.parts if each["kind"] == "import" and each["of"] == "os"
    }
    used = {name for name in source.free if name.startswith("os.")}
    return names == {"os"} and used <= _STREAMS


def is_inert(archive: Path) -> bool:
    """Whether a compiled package runs no code at start-up, and is small.

    Only the compiler knows which initialisers became plain data, so this reads its object file.
    """
    content = archive.read_bytes()
    found = content.find(_OBJECT_MAGIC, _object_member(content))
    if found < 0:
        return False
    body = content[found + len(b"\n!\n") :]
    first, last = _SYMBOL_BLOCKS.unpack_from(content, found + len(_OBJECT_MAGIC))
    total = 0
    for length, offset, size in _SYMBOL.iter_unpack(body[first:last]):
        total += size
        is_inittask = body.endswith(b"..inittask", offset, offset + length)
        if is_inittask and size > _EMPTY_INITTASK_BYTES:
            return False
    return total <= _MAX_SYMBOL_BYTES


def _object_member(archive: bytes) -> int:
    """Skips the export data, whose strings are the answer's to choose."""
    signature, header = 8, 60
    return signature + header + int(archive[signature + 48 : signature + 58])
