"""Follows a test into the helpers, fixtures and shared variables that it uses."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from assay_analyzers.lint.parts import Part
from assay_analyzers.lint.source import Source
from assay_analyzers.lint.subject import Subject


class Uses:
    def __init__(self, source: Source, subject: Subject) -> None:
        self._source = source
        self._provided: defaultdict[Part, list[str]] = defaultdict(list)
        self._receivers: set[Part] = set()
        """A method does not use the others of its type merely by belonging to it."""
        for function in source.functions:
            name, is_test = source.name(function), "test" in function.roles
            # A test is often named after what it tests.
            if not is_test or name not in subject.names:
                self._provided[function].append(name)
            if receiver := function.field("receiver"):
                kinds = source.inside(receiver, "name")[-1:]
                self._provided[function] += map(source.text, kinds)
                self._receivers.update(kinds)
            elif not is_test and (kind := function.enclosing("class")):
                self._provided[function].append(source.name(kind))
        for binding in source["binding"]:
            owner = binding.owner
            if owner is binding:
                self._provided[binding] += map(source.text, source.targets(binding))
            elif owner and "fixture" in owner.roles and "assignment" in binding.roles:
                self._provided[owner] += map(source.text, source.targets(binding)[-1:])
        self._annotated = {
            annotation: part
            for part in source["annotated"]
            for annotation in part.fields["annotation"]
        }

    def mentions(self, names: Iterable[str]) -> list[Part]:
        return [part for name in names for part in self._source.mentions.get(name, ())]

    def leading_to(
        self, parts: Iterable[Part], counts: Callable[[Part], bool] = lambda _: True
    ) -> set[Part]:
        """The owners of the parts, and all that use those by way of mentions that count."""
        found: set[Part] = set()
        followed: set[str] = set()
        waiting = list(parts)
        while waiting:
            owner = waiting.pop().owner
            if not owner or owner in found:
                continue
            found.add(owner)
            if owner in self._annotated:
                waiting.append(self._annotated[owner])
            for name in self._provided.get(owner, ()):
                if name not in followed:
                    followed.add(name)
                    uses = (part for part in self.mentions([name]) if part not in self._receivers)
                    waiting += filter(counts, uses)
        return found
