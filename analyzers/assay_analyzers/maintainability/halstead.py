"""Halstead volume as radon defines it, in which only arithmetic, logic and comparison count."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

from tree_sitter import Node

from assay_analyzers.maintainability.marks import Roles, parts_of, text_of
from assay_languages.counting import Counting


@dataclass
class Halstead:
    length: int = 0
    vocabulary: set[Hashable] = field(default_factory=set)

    @property
    def volume(self) -> float:
        # Not `log2`, whose last digit can differ from radon's.
        return self.length * math.log(len(self.vocabulary), 2) if self.vocabulary else 0

    def absorb(self, other: "Halstead") -> None:
        self.length += other.length
        self.vocabulary |= other.vocabulary

    def count(self, node: Node, roles: Roles, function: str, counting: Counting) -> None:
        """Adds one operation. Operands of functions with different names are distinct."""
        if "sign" in roles:
            operators, operands = [node.type], list(filter(None, [node.next_named_sibling]))
        else:
            operators, operands = operators_of(node), parts_of(node)
        is_unary = len(operands) == 1 and "step" not in roles
        if "logical" in roles:
            # `a and b and c` is one operation on three operands.
            operands = [each for each in operands if not _continues(each, node, operators)]
            operators = operators if len(operands) == 2 else []
        identities = [_identity(operand, counting) for operand in operands]
        if "assignment" in roles:
            operators = [operator.removesuffix("=") for operator in operators]
        elif "step" in roles:
            operators = [operator[0] for operator in operators]
            identities.append(counting.identity("1"))
        elif "prefixed" in roles:
            operators, identities[0] = operators[-1:], object()
        self.length += len(operators) + len(identities)
        self.vocabulary.update([(is_unary, operator) for operator in operators])
        self.vocabulary.update([(function, identity) for identity in identities])


def operators_of(operation: Node) -> list[str]:
    return [child.type for child in operation.children if not child.is_named]


def unwrapped(node: Node, counting: Counting) -> Node:
    while node.type in counting.wrappers:
        node = parts_of(node)[0]
    return node


def _continues(operand: Node, operation: Node, operators: Sequence[str]) -> bool:
    return operand.type == operation.type and operators_of(operand) == operators


def _identity(operand: Node, counting: Counting) -> Hashable:
    """Any operand but a name, a member or a literal is unlike every other."""
    operand = unwrapped(operand, counting)
    if operand.type in counting.members:
        operand = parts_of(operand)[-1]
    return counting.identity(text_of(operand)) if operand.type in counting.atoms else operand.id
