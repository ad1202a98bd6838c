"""Compiles a task's source once for each mutant, and once unchanged."""

import re
from codecs import BOM_UTF8
from collections.abc import Mapping, Set
from contextlib import ExitStack
from dataclasses import dataclass

from assay_languages.errors import WorkerError
from assay_languages.java import classfile
from assay_languages.java.builds import Build, Builds
from assay_languages.java.compiler import Compiled, Compilers, Setting
from assay_languages.mutants import MutantSet


@dataclass(frozen=True)
class Variant:
    classes: Mapping[str, bytes]
    """Those that differ from the unchanged source's."""
    constants: Set[str]
    """The fields whose values differ, of those that javac copies into the code that uses them."""
    source: bytes
    """Kept only if there are such fields."""

    def is_inlined_by(self, text: bytes) -> bool:
        # An escape such as \u0041 can spell a name.
        words = (re.escape(name.encode()) for name in self.constants)
        return bool(self.constants and re.search(rb"\\u|\b(?:%b)\b" % b"|".join(words), text))


@dataclass(frozen=True)
class Subject:
    """A task's source, and all that it is compiled with."""

    path: str
    others: Mapping[str, bytes]
    """The task's other sources, and its test helpers if they compile without an answer."""
    helpers: Mapping[str, bytes]
    main: Build
    setting: Setting
    """For the source, less `main`. It has the probes."""
    test_setting: Setting
    """For the source together with tests."""
    builds: Builds
    compilers: Compilers

    async def prepare(self, held: ExitStack) -> Setting:
        """The setting in which javac compiles many versions of the source fastest."""
        return self.setting.after(await self.builds.hold_without(held, self.main, self.path))

    async def compile(
        self, mutants: MutantSet, setting: Setting
    ) -> tuple[dict[str, bytes], dict[int, Variant]]:
        """The classes of the unchanged source, and the mutants that compile."""
        control = await self._alone(mutants.source, setting)
        if control.diagnostics:
            raise WorkerError(f"steps broke the task's code: {control.diagnostics[0].message}")
        variants = {}
        together: Compiled | None = None
        for number, mutant in enumerate(mutants.mutants):
            source = mutant.applied_to(mutants.source)
            variant = _variant(source, await self._alone(source, setting), control)
            if variant and any(map(variant.is_inlined_by, self.others.values())):
                together = together or await self._with_others(mutants.source, {})
                variant = _variant(source, await self._with_others(source, {}), together)
            if variant:
                variants[number] = variant
        return control.classes, variants

    async def recompile(self, answer: Mapping[str, bytes], variant: Variant) -> Compiled | None:
        """The tests with the mutant's constants in them, or None if they hold none of those."""
        tests = {**self.helpers, **answer}
        texts = (text for path, text in tests.items() if path not in self.others)
        if not any(map(variant.is_inlined_by, texts)):
            return None
        return await self._with_others(variant.source, tests)

    async def _with_others(self, source: bytes, tests: Mapping[str, bytes]) -> Compiled:
        sources = {**self.others, self.path: source.removeprefix(BOM_UTF8), **tests}
        return await self.compilers.compile(sources, self.test_setting)

    async def _alone(self, source: bytes, setting: Setting) -> Compiled:
        sources = {self.path: source.removeprefix(BOM_UTF8)}
        return await self.compilers.compile(sources, setting, reuse=True)


def _variant(source: bytes, mutant: Compiled, control: Compiled) -> Variant | None:
    if mutant.diagnostics:
        return None
    classes = {n: data for n, data in mutant.classes.items() if data != control.classes.get(n)}
    constants = {
        field
        for name in classes.keys() & control.classes.keys()
        for field, _ in classfile.parse(control.classes[name]).constants
        - classfile.parse(classes[name]).constants
    }
    return Variant(classes, constants, source if constants else b"")
