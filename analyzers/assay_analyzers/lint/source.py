"""One file's definitions, variables and calls."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from assay_analyzers.lint.parts import Part, Parts

# Patterns are searched for in a chain's spelling, so it is kept short.
_LONGEST_NAME = 80
_LONGEST_MODULE = 300


@dataclass(frozen=True)
class Chain:
    """Calls made each on the result of the last, as in `assertThat(x).isEqualTo(y)`."""

    calls: list[Part]
    spelling: str
    arguments: list[Part]

    @property
    def part(self) -> Part:
        return self.calls[-1]


class Source(Parts):
    def name(self, part: Part) -> str:
        """The name of a definition, a call or an import."""
        name = part.field("name")
        return self.code(name) if name else ""

    @cached_property
    def functions(self) -> list[Part]:
        """Those that lie in no other function."""
        return [part for part in self["function"] if part.owner is part]

    @cached_property
    def package(self) -> str:
        return next(map(self.code, self["package"]), "")

    @cached_property
    def mentions(self) -> dict[str, list[Part]]:
        """Where each name is used. A string that spells one may be, through reflection."""
        unused = {part["name"] for role in ("function", "class") for part in self[role]}
        unused.update(name for part in self["header"] for name in self.inside(part, "name"))
        mentions = defaultdict(list)
        for part in self.all:
            if "name" in part.roles and part not in unused:
                mentions[self.text(part)].append(part)
            elif "string" in part.roles and not part.enclosing("header"):
                mentions[self.text(part)[1:-1]].append(part)
        return dict(mentions)

    @cached_property
    def imported(self) -> list[str]:
        """The dotted name of each import."""
        return [f"{self.module(part)}.{self.name(part) or '*'}" for part in self["import"]]

    def module(self, imported: Part) -> str:
        return self.code(imported["module"])[:_LONGEST_MODULE]

    def parameter_count(self, function: Part) -> int:
        return len(self.inside(function["parameters"], "name"))

    def annotations(self, part: Part) -> list[str]:
        return [self.code(annotation) for annotation in part.fields.get("annotation", ())]

    def targets(self, binding: Part) -> list[Part]:
        return [name for part in binding.fields["target"] for name in self.inside(part, "name")]

    def bindings_of(self, name: Part) -> list[Part]:
        """Every place that may give this variable a value."""
        local, anywhere = self._bindings
        text = self.text(name)
        return local.get((name.owner, text)) or anywhere.get(text, [])

    def value_of(self, part: Part) -> Part:
        """What an expression comes to: for a variable that is set once, its value."""
        part = self.bare(part)
        if "name" in part.roles and len(bindings := self.bindings_of(part)) == 1:
            (binding,) = bindings
            value = binding.field("value")
            if value and "declaration" in binding.roles and self._is_simple(binding):
                return self.bare(value)
        return part

    def bare(self, part: Part) -> Part:
        """An expression without the brackets and one-item lists around it."""
        while True:
            if "group" in part.roles:
                part = part["inner"]
            elif not part.roles and part.stop > part.index + 1:
                child = self.all[part.index + 1]
                if (child.start, child.end) != (part.start, part.end):
                    return part
                part = child
            else:
                return part

    def arguments(self, call: Part) -> list[Part]:
        listed = call.field("arguments")
        if not listed or "lambda" in listed.roles:
            return [listed] if listed else []
        return [part for part in self.children(listed) if "comment" not in part.roles]

    @cached_property
    def chains(self) -> dict[Part, Chain]:
        """By their last calls."""
        receivers = {call.field("receiver") for call in self["call"]}
        return {call: self._chain(call) for call in self["call"] if call not in receivers}

    @cached_property
    def handles(self) -> set[str]:
        """The names of parameters through which a test reports."""
        return {self.text(part) for part in self["handle"]}

    def _chain(self, last: Part) -> Chain:
        calls = [last]
        while (receiver := calls[-1].field("receiver")) and "call" in receiver.roles:
            calls.append(receiver)
        calls.reverse()
        words = [f"{self.name(call)[:_LONGEST_NAME]}()" for call in calls]
        if receiver:
            root = self.code(receiver) if receiver.end - receiver.start < _LONGEST_NAME else "?"
            words.insert(0, "$" if root in self.handles else root)
        spelling = ".".join(words) + (";" if "statement" in last.roles else "")
        return Chain(calls, spelling, [part for call in calls for part in self.arguments(call)])

    def _is_simple(self, binding: Part) -> bool:
        targets = binding.fields["target"]
        return len(targets) == 1 and "name" in self.bare(targets[0]).roles

    @cached_property
    def _bindings(self) -> tuple[dict[tuple[Part | None, str], list[Part]], dict[str, list[Part]]]:
        local, anywhere, declared = defaultdict(list), defaultdict(list), set()
        for binding in self["binding"]:
            for name in map(self.text, self.targets(binding)):
                local[binding.owner, name].append(binding)
                anywhere[name].append(binding)
                if "declaration" in binding.roles:
                    declared.add((binding.owner, name))
        return {key: local[key] for key in declared}, anywhere
