"""Finds the mutants that compile, and packs them into as few versions of the source as it can."""

import base64
import dataclasses
import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from assay_languages.go.compiler import WORKER_PACKAGE, Compiler, Setting
from assay_languages.go.sources import BuildError, Source, split_folder
from assay_languages.go.switches import Site, Switch, with_switches
from assay_languages.go.workers import CompilerLimitError, Worker
from assay_languages.mutants import MutantSet
from assay_languages.sandbox import folders

_STEP = b"_assayStep();"
# Each request has a compiler's allowance of time.
_EDITS_PER_REQUEST = 200
# Many copies in one function make the compiler's time grow faster than their size.
_MAX_COPIED_BYTES = 128 << 10


@dataclass(frozen=True)
class Variants:
    control: Setting
    """It holds the first mutants too, if any can be switched on."""
    by_mutant: Mapping[int, Setting]


def switch_number(mutant: int | None) -> int:
    return 0 if mutant is None else mutant + 1


class Packer:
    """One task's work, whose files go in `setting.folder`."""

    def __init__(self, setting: Setting, mutants: MutantSet, worker: Worker) -> None:
        [path] = setting.stand_ins
        self._package = setting.module.package_of(path)
        plain = [each for each in setting.module.sources[self._package] if not each.is_test]
        self._sources = split_folder(plain)[0]
        self._original: Source = next(each for each in self._sources if each.path == path)
        self._setting = setting
        self._mutants = mutants
        self._worker = worker
        # An answer shares the source's package, so the hooks get names that it cannot know.
        self._hook = f"_assay{secrets.token_hex(8)}"
        self._packed: dict[int, Setting] = {}

    async def pack(self) -> Variants:
        switches = await self._judge()
        group: dict[int, Switch] = {}
        size = 0
        for number, switch in switches.items():
            if switch:
                if size > _MAX_COPIED_BYTES:
                    await self._pack_together(group)
                    group, size = {}, 0
                group[number] = switch
                size += len(switch.copy)
        await self._pack_together(group)
        control = next(iter(self._packed.values()), None) or self._variant(self._mutants.source)
        for number in sorted(switches.keys() - self._packed.keys()):
            alone = self._variant(self._mutants.mutants[number].applied_to(self._mutants.source))
            if await self._compiles(alone):
                self._packed[number] = alone
        return Variants(control, self._packed)

    async def _judge(self) -> dict[int, Switch | None]:
        """Has a key for each mutant that passes the type checker."""
        folder = self._new_folder()
        plain = dataclasses.replace(self._setting, stand_ins={})
        stub = f"package {self._original.package}; func _assayStep() {{}}".encode()
        folders.write_files(folder, {"source.go": self._mutants.source, "step.go": stub})
        others = [each.on_disk for each in self._sources if each is not self._original]
        request = {
            "package": self._package,
            "language": self._setting.module.libraries.language,
            "source": str(folder / "source.go"),
            "others": [*others, str(folder / "step.go")],
            "archives": await Compiler(plain, self._worker, folder).check(self._package),
        }
        edits = [
            {
                "start": mutant.span.start,
                "stop": mutant.span.stop,
                "replacement": base64.b64encode(mutant.replacement).decode(),
                "labelSuffix": f"{self._hook}_{number}",
            }
            for number, mutant in enumerate(self._mutants.mutants)
        ]
        switches: dict[int, Switch | None] = {}
        for first in range(0, len(edits), _EDITS_PER_REQUEST):
            some = {"edits": edits[first : first + _EDITS_PER_REQUEST]}
            for number, verdict in enumerate(await self._worker.judge_edits(request | some), first):
                if site := verdict["site"]:
                    copy = base64.b64decode(site.pop("copy") or "")
                    switches[number] = Switch(Site(**site), copy)
                elif verdict["compiles"]:
                    switches[number] = None
        folders.remove(folder)
        return switches

    async def _pack_together(self, group: Mapping[int, Switch]) -> None:
        """Leaves out those whose switch the compiler refuses, as where a `goto` enters it."""
        if group and not await self._try_together(group):
            await self._try_together(await self._sift(group))

    async def _try_together(self, group: Mapping[int, Switch]) -> bool:
        variant = self._switched(group)
        if compiles := await self._compiles(variant):
            self._packed |= dict.fromkeys(group, variant)
        return compiles

    async def _sift(self, refused: Mapping[int, Switch]) -> dict[int, Switch]:
        kept: dict[int, Switch] = {}
        if middle := len(refused) // 2:
            items = list(refused.items())
            for half in map(dict, (items[:middle], items[middle:])):
                kept |= (
                    half if await self._compiles(self._switched(half)) else await self._sift(half)
                )
        return kept

    async def _compiles(self, variant: Setting) -> bool:
        folder = self._new_folder()
        try:
            await Compiler(variant, self._worker, folder).check(self._package)
        except (BuildError, CompilerLimitError):
            return False
        finally:
            folders.remove(folder)
        return True

    def _switched(self, group: Mapping[int, Switch]) -> Setting:
        numbered = {switch_number(number): switch for number, switch in group.items()}
        return self._variant(with_switches(self._mutants.source, numbered, f"{self._hook}Mutant()"))

    def _variant(self, text: bytes) -> Setting:
        hook, path, folder = self._hook, self._original.path, self._new_folder()
        files = {
            path: text.replace(_STEP, f"{hook}Step();".encode()),
            f"{hook}.go": f'package {self._original.package}; import {hook} "{WORKER_PACKAGE}"\n'
            f"func {hook}Step() {{ {hook}.Step() }}\n"
            f"func {hook}Mutant() int {{ return {hook}.Mutant }}\n".encode(),
        }
        folders.write_files(folder, files)
        stand_ins = {path: [str(folder / name) for name in files]}
        return dataclasses.replace(self._setting, folder=folder, stand_ins=stand_ins)

    def _new_folder(self) -> Path:
        folder = self._setting.folder / secrets.token_hex(8)
        folder.mkdir()
        return folder
