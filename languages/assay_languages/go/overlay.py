"""Adds the worker to the standard library, so that results never have to be read from output."""

import json
import os
import re
import time
from pathlib import Path

from assay_languages.errors import SetupError

WORKER = Path(__file__).parent / "worker"

_ADDED = {
    "internal/testlog/assay_channel.go": WORKER / "testlog" / "assay_channel.go",
    "internal/testlog/assay_trial.go": WORKER / "testlog" / "assay_trial.go",
    "internal/testlog/assay_solution.go": WORKER / "testlog" / "assay_solution.go",
    "internal/testlog/assay_stopwatch.go": WORKER / "testlog" / "assay_stopwatch.go",
    "testing/assay_hooks.go": WORKER / "testing" / "assay_hooks.go",
    "testing/assay_cases.go": WORKER / "testing" / "assay_cases.go",
    **{f"internal/assaycalls/{path.name}": path for path in (WORKER / "calls").glob("*.go")},
}


def _after(anchor: str, code: str) -> tuple[str, str]:
    return re.escape(anchor), rf"\g<0> {code};"


_IMPORT = (r"(?m)^package \w+$", r'\g<0>; import assay "internal/testlog"')
_RECOVER = (r"err := recover\(\)", "err := assayRecovered(&{}.common, recover())")
# Each pattern matches exactly once in Go 1.22 to 1.26. No edit moves a line.
_EDITS = {
    "os/proc.go": [_IMPORT, _after("func Exit(code int) {", "assay.Exiting(code)")],
    "testing/testing.go": [
        _IMPORT,
        _after("func (m *M) Run() (code int) {", "defer func() { assay.Finished(code) }()"),
        _after("func tRunner(t *T, fn func(t *T)) {", "assayStart(&t.common)"),
        _after("func (t *T) report() {", "assayEnd(&t.common)"),
        _after("func (c *common) log(s string) {", "assayLog(c, s)"),
        _after("t.parent.sub = append(t.parent.sub, t)", "; defer assayPause(&t.common)()"),
        (_RECOVER[0], _RECOVER[1].format("t")),
        (r"func \(c \*common\) Fail\(\)", "func (c *common) failWithParents()"),
        (r"c\.parent\.Fail\(\)", "c.parent.failWithParents()"),
        (
            r"<-(\w)\.startParallel",
            r"assayAwaitTurn(\1.startParallel, &\1.mu, &\1.numWaiting, &\1.running,"
            r" &\1.maxParallel)",
        ),
    ],
    "testing/fuzz.go": [
        _after("func fRunner(f *F, fn func(*F)) {", "assayStart(&f.common)"),
        _after("func (f *F) report() {", "assayEnd(&f.common)"),
        (_RECOVER[0], _RECOVER[1].format("f")),
    ],
    "testing/match.go": [
        _IMPORT,
        _after(
            "subname string) (name string, ok, partial bool) {",
            "defer func() { ok = (ok || assay.Solution) && !assayLeftOut(name) }()",
        ),
    ],
    "testing/example.go": [(r"\) processRunResult\(", ") judgeOutput(")],
    "testing/run_example.go": [
        _after("func runExample(eg InternalExample) (ok bool) {", "assayExampleStart(eg.Name)")
    ],
}


def sources() -> list[bytes]:
    """Everything that the worker is made from."""
    return [path.read_bytes() for path in [Path(__file__), *sorted(WORKER.rglob("*.go"))]]


def write(goroot: Path, overlay: Path) -> None:
    """Writes a file for the go command's -overlay flag, and beside it the files that it names."""
    texts = {name: path.read_text(encoding="utf-8") for name, path in _ADDED.items()}
    for name, edits in _EDITS.items():
        texts[name] = (goroot / "src" / name).read_text(encoding="utf-8")
        for pattern, replacement in edits:
            texts[name], count = re.subn(pattern, replacement, texts[name])
            if count != 1:
                raise SetupError(
                    f"Assay does not know the {name} of the Go in {goroot}. "
                    "Unset ASSAY_TOOLCHAINS to use the pinned Go."
                )
    replaced = {}
    for name, text in texts.items():
        copy = overlay.parent / f"{name.replace('/', '-')}.txt"
        copy.write_text(text, encoding="utf-8")
        # The go command finds a package that is only in an overlay through its index of
        # packages, which leaves out any with a file under 2 s old.
        os.utime(copy, (time.time() - 60,) * 2)
        replaced[str(goroot / "src" / name)] = str(copy)
    overlay.write_text(json.dumps({"Replace": replaced}), encoding="utf-8")
