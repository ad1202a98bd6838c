"""Writes many mutants into one source, of which a number that is read at run time picks one."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Site:
    """See `site` in worker/builder/sites.go."""

    kind: str
    start: int
    stop: int
    line: int
    type: str


@dataclass(frozen=True)
class Switch:
    site: Site
    copy: bytes


def with_switches(source: bytes, switches: Mapping[int, Switch], chosen: str) -> bytes:
    """`chosen` is the expression that gives a key of `switches`. All code keeps its line number."""
    copies = defaultdict[Site, dict[int, bytes]](dict)
    for number, switch in switches.items():
        copies[switch.site][number] = switch.copy
    # Sites nest, so at one offset the inner ones close first and the outer ones open first.
    insertions = []
    for site, arms in copies.items():
        opening, closing = _wrapping(site, arms, chosen.encode())
        insertions += [(site.start, 1, -site.stop, opening), (site.stop, 0, -site.start, closing)]
    pieces, done = [], 0
    for offset, _, _, text in sorted(insertions):
        pieces += [source[done:offset], text]
        done = offset
    return b"".join([*pieces, source[done:]])


def _wrapping(site: Site, arms: Mapping[int, bytes], chosen: bytes) -> tuple[bytes, bytes]:
    """What goes before and after the original code."""
    line = b"/*line :%d:1*/" % site.line
    before, arm, otherwise, after = {
        "condition": (
            b"(",
            b"%s == %d && (%s) || ",
            b"".join(b"%s != %d && " % (chosen, number) for number in arms) + b"(",
            b"))",
        ),
        "value": (
            b"func() %s { " % site.type.encode(),
            b"if %s == %d { return %s }; ",
            b"return ",
            b" }()",
        ),
        # Unlike a switch, this leaves the meaning of `break` alone.
        "statements": (b"", b"if %s == %d { %s\n} else ", b"{ ", b" }"),
    }[site.kind]
    each = (arm % (chosen, number, line + copy) for number, copy in arms.items())
    return b"".join([before, *each, otherwise, line]), after
