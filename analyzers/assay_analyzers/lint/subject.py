"""What the file under test offers, and how much of it a test can observe."""

from enum import Flag, auto
from functools import cached_property
from pathlib import PurePosixPath

from tree_sitter import Tree

from assay_analyzers.lint.parts import Part
from assay_analyzers.lint.source import Source
from assay_languages.language import Language
from assay_proto.v1.task_pb2 import Task


class Behaviour(Flag):
    NOTHING = 0
    RETURNS = auto()
    ACTS = auto()
    THROWS = auto()


class Subject:
    def __init__(self, language: Language, task: Task, tree: Tree | None = None) -> None:
        source = Source.of_trusted(language.GRAMMAR, task.files[task.source_path], tree)
        self._paths = sorted(path for path in task.files if path.endswith(language.SUFFIX))
        self.path = PurePosixPath(task.source_path)
        self.test_path = PurePosixPath(task.test_path)
        usual = PurePosixPath(language.test_path_for(task.source_path))
        self.is_tested_in_place = usual.parent == self.test_path.parent
        self.package = source.package

        named = [part for part in source.functions if "constructor" not in part.roles]
        self.functions = dict.fromkeys(map(source.name, named), Behaviour.NOTHING)
        self.behaviour = Behaviour.NOTHING
        for function in source.functions:
            behaviour = _behaviour_of(source, function)
            self.behaviour |= behaviour
            if "constructor" not in function.roles:
                self.functions[source.name(function)] |= behaviour

        def names(parts: list[Part], role: str, *, having: bool = True) -> set[str]:
            return {source.name(part) for part in parts if (role in part.roles) == having}

        self.classes = {source.name(part) for part in source["class"] if not part.owner}
        self.top_level = {source.name(p) for p in (*named, *source["class"]) if not p.parent}
        self.standalone = names(named, "method", having=False)
        self.static = names(named, "static") - names(named, "static", having=False)
        self.cached = names(named, "cached")
        self.variables = {
            source.text(name)
            for binding in source["binding"]
            if binding.owner is binding
            for name in source.targets(binding)
        }
        self.names = {*self.functions, *self.classes, *self.variables}
        self.definitions = _definitions(source)
        """By dotted name, the classes and functions that nothing replaces."""
        self.primitive = {_dotted(source, p) for p in named if "primitive" in p.roles} - {
            _dotted(source, p) for p in named if "primitive" not in p.roles
        }
        """By dotted name, the functions whose type of result has no null."""
        if self.variables or not self.functions or source["error"]:
            self.behaviour |= Behaviour.RETURNS
        self.outline = repr(vars(self))
        """Where two subjects have the same, the rules cannot tell them apart."""

    @cached_property
    def modules(self) -> set[str]:
        """Every dotted name by which some file or folder of the task might be imported."""
        modules = {self.package, *(f"{self.package}.{name}" for name in self.classes)}
        files = [PurePosixPath(path).with_suffix("") for path in self._paths]
        for path in {*files, *(folder for file in files for folder in file.parents)}:
            modules.update(".".join(path.parts[start:]) for start in range(len(path.parts)))
        return modules


def _dotted(source: Source, definition: Part) -> str:
    owner = definition.field("receiver") or definition.enclosing("class")
    return f"{source.name(owner)}.{source.name(definition)}" if owner else source.name(definition)


def _definitions(source: Source) -> set[str]:
    assigned = {
        source.text(name)
        for binding in source["binding"]
        for name in source.targets(binding)
        if binding.owner is binding or "member" in name.roles
    }
    # A decorator can make a property of a function, or anything else.
    return {
        _dotted(source, part)
        for part in (*source.functions, *source["class"])
        if part.owner in (part, None)
        and source.name(part) not in assigned
        and ("annotated" not in part.roles or not part.roles.isdisjoint(("static", "class")))
    }


def _behaviour_of(source: Source, function: Part) -> Behaviour:
    behaviour = Behaviour.NOTHING
    if source.has(function, "result"):
        behaviour |= Behaviour.RETURNS
    if source.has(function, "throw", "assert"):
        behaviour |= Behaviour.THROWS
    calls = source.inside(function["body"], "call")
    if source.has(function, "effect") or not all(map(_only_decides_a_throw, calls)):
        behaviour |= Behaviour.ACTS
    elif calls:
        behaviour |= Behaviour.THROWS
    return behaviour


def _only_decides_a_throw(call: Part) -> bool:
    return any(
        not part.roles.isdisjoint(("throw", "assert"))
        or ("branch" in part.roles and part["condition"].holds(call))
        for part in (call, *call.ancestors())
    )
