"""The little that mutation needs to know about names, which it goes by without resolving them."""

from collections import defaultdict

from tree_sitter import Node

from assay_analyzers.mutation.survey import Survey, children


def sequences(survey: Survey) -> set[Node]:
    """The expressions that are plainly strings or lists, to which arithmetic does not apply."""
    found = set(survey.all("sequence"))
    variables = {
        (spot.owner, spot.node.text)
        for spot in survey.spots
        if found.intersection(survey.parts(spot.node, "variable.source"))
    }
    lengths = {len(name or b"") for _, name in variables}
    for spot in reversed(survey.spots):
        node = spot.node
        if survey.has(node, "operation", "parentheses"):
            if found.intersection(children(node)):
                found.add(node)
        elif node.end_byte - node.start_byte in lengths and not variables.isdisjoint(
            [(spot.owner, node.text), (None, node.text)]
        ):
            found.add(node)
    return found


def declarations(survey: Survey) -> set[Node]:
    """The assignments that give a name its first value in their block."""
    found = set()
    bound_until: defaultdict[tuple[Node | None, bytes | None], int] = defaultdict(int)
    for spot in survey.spots:
        node = spot.node
        targets = survey.parts(node, "removable.target")
        if any(bound_until[spot.function, name.text] <= node.start_byte for name in targets):
            found.add(node)
        if survey.has(node, "binding"):
            key = spot.function, node.text
            bound_until[key] = max(bound_until[key], spot.scope_end)
    return found


def lasting_functions(survey: Survey) -> set[bytes | None]:
    """Those whose work may outlast a test: caches, what static set-up calls, and their callees."""
    callees = defaultdict(set)
    for spot in survey.spots:
        if survey.has(spot.node, "callee"):
            callees[spot.owner].add(spot.node.text)
    found: set[bytes | None] = set()
    waiting = [None, *(name.text for name in survey.all("callee.lasting"))]
    while waiting:
        if (name := waiting.pop()) not in found:
            found.add(name)
            waiting += callees[name]
    return found
