"""The pytest plugin that tells the host what each test did. It must work from pytest 7 on."""

import sys
from collections import Counter
from collections.abc import Generator
from os import _exit
from typing import TYPE_CHECKING, Any, NoReturn

import pytest

from assay_languages.python.worker.channel import Probes, Send, flush
from assay_languages.python.worker.faults import describe
from assay_languages.python.worker.guard import Guard
from assay_languages.python.worker.raised import Fault

if TYPE_CHECKING:
    from assay_languages.python.worker.checks import Checks, Shown

_MAX_NAME = 500
_PLAN_SIZE = 100
_SUBTEST_LABELS = ("_sub_test_description", "sub_test_description")
_SEVERITY = ("passed", "skipped", "failed", "errored")


class Reporter:
    """It is registered before the fork, and learns of its one answer in `begin`."""

    def __init__(self) -> None:
        self.collection_fault: Fault | None = None
        self._guard: Guard | None = None
        self._names: dict[pytest.Item, str] = {}
        self._name_uses: Counter[str] = Counter()
        self._item: pytest.Item
        self._ending: dict[str, Any] = {}
        self._has_subtests = False
        self._checks: Checks | None = None

    def begin(self, answer_file: str, send: Send, probes: Probes) -> None:
        self._answer_file = answer_file
        self._send = send
        self._probes = probes
        self._streams = (sys.stdout, sys.stderr)

    def defend(self, guard: Guard) -> None:
        """From here on, the answer may have run."""
        self._guard = guard

    def judge_solution(self, checks: "Checks") -> None:
        """The tests are the task's, and the answer is what they test."""
        self._checks = checks

    def halt(self, fault: Fault | None) -> NoReturn:
        """Ends the process, without waiting for any thread that a test left behind."""
        flush(self._streams)
        if fault:
            place = f" (line {fault.line})" if fault.line else ""
            reason = f"{fault.origin}: {fault.message}" if fault.origin else fault.message + place
            self._send("stop", status=fault.status, reason=reason)
        self._send("done")
        _exit(0)

    def pytest_plugin_registered(self, plugin: object, manager: pytest.PytestPluginManager) -> None:
        if self._guard:
            self._guard.disarm(plugin, manager)

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(self) -> Generator[None, Any, Any]:
        report = yield
        if report.skipped:
            self._end(self._unique(report.nodeid), {"outcome": "skipped"})
        if report.failed and not self.collection_fault:
            error = report.call.excinfo.value
            fault, _ = self._explain(error, self._answer_file)
            # pytest also uses `fail` to reject a wrong use of itself, such as a bad parametrize.
            misuse = isinstance(error, pytest.fail.Exception)
            self.collection_fault = fault._replace(status="runtime_error") if misuse else fault
        return report

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self._restore()
        self._send("probes", probes=self._probes.take())
        if self.collection_fault:
            return
        if self._checks:
            self._checks.solution.watch_test_modules()
        is_one_file = len(session.config.args) == 1
        for item in session.items:
            name = item.nodeid.partition("::")[2] if is_one_file else item.nodeid
            self._names[item] = self._unique(name or item.name)
        names = list(self._names.values())
        for first in range(0, len(names), _PLAN_SIZE):
            self._send("plan", tests=names[first : first + _PLAN_SIZE])

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        self._item, self._ending, self._has_subtests = item, {}, False
        name = self._names[item]
        self._send("start", test=name)
        result = yield
        flush(self._streams)
        if self._has_subtests and self._ending.get("outcome") == "passed":
            self._send("probes", probes=self._probes.take())
            self._send("group", test=name)
        else:
            # With no report of its call, as under --setup-only, the test did not run.
            self._end(name, self._ending or {"outcome": "skipped"})
        return result

    @pytest.hookimpl(wrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Generator[None, object, object]:
        """Set-up that outlasts a test belongs to them all, not to the first that needs it."""
        if fixturedef.scope == "function":
            return (yield)
        own = self._probes.take()
        try:
            return (yield)
        finally:
            if shared := self._probes.take():
                self._send("probes", probes=shared)
            for probe in own:
                self._probes.hit(probe)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self) -> Generator[None, None, None]:
        try:
            yield
        except BaseException:
            self._restore()  # Before pytest takes note of the exception.
            raise
        if self._checks:
            self._checks.require_no_tampering()

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, Any, Any]:
        self._restore()
        report = yield
        if self._checks and report.passed:
            # A skip that the reference shares is excused, so a pass must not look like one.
            vars(report).pop("wasxfail", None)
        if call.excinfo:
            # A plain tuple, because pytest copies a subtest's report as it would serialise it.
            fault, shown = self._explain(call.excinfo.value, str(item.path))
            if fault.status in ("early_exit", "memory_limit"):
                self.halt(fault)
            if report.failed and not fault.line:
                fault = _at_its_test(fault, item)
            report.assay_fault, report.assay_shown = tuple(fault), shown
        return report

    # First, since the terminal's reporter makes a test fail again for its failed subtests.
    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.passed and report.when != "call":
            return
        ending = _ending_of(report)
        # Before pytest 9, subtests were a plugin's.
        if label := next((getattr(report, n) for n in _SUBTEST_LABELS if hasattr(report, n)), None):
            self._has_subtests = True
            name = f"{self._names[self._item]} {label()}"
            self._end(self._unique(name), ending)
        elif not self._ending:
            self._ending = ending
        elif _SEVERITY.index(ending["outcome"]) > _SEVERITY.index(self._ending["outcome"]):
            if self._ending["outcome"] == "failed":
                ending["message"] = f"{self._ending['message'][:400]}\nThen {ending['message']}"
            self._ending = ending

    def _explain(self, error: BaseException, test_file: str) -> tuple[Fault, "Shown"]:
        if self._checks:
            return self._checks.explain(error, test_file)
        return describe(error, self._answer_file), {}

    def _end(self, name: str, ending: dict[str, Any]) -> None:
        self._send("end", test=name, probes=self._probes.take(), **ending)

    def _restore(self) -> None:
        if self._checks:
            self._checks.solution.undo_tampering()
        if self._guard:
            self._guard.restore()

    def _unique(self, name: str) -> str:
        name = name[:_MAX_NAME].encode(errors="replace").decode()
        self._name_uses[name] += 1
        uses = self._name_uses[name]
        return name if uses == 1 else self._unique(f"{name[: _MAX_NAME - 20]} #{uses}")


def _at_its_test(fault: Fault, item: pytest.Item) -> Fault:
    """For one that passed through no line of the test file, as from a fixture."""
    path, index, _ = item.reportinfo()
    return fault._replace(
        message=f"{fault.message} ({fault.origin})" if fault.origin else fault.message,
        line=index + 1 if index is not None and str(path) == str(item.path) else None,
    )


def _ending_of(report: pytest.TestReport) -> dict[str, Any]:
    """The fields of an "end" event, as far as one phase of a test decides them."""
    if hasattr(report, "wasxfail"):
        return {"outcome": "skipped", "message": f"Expected to fail: {report.wasxfail}"[:500]}
    if report.passed:
        return {"outcome": "passed"}
    # There is no exception behind the failure of a strict xfail that passed.
    fault = Fault(*getattr(report, "assay_fault", ("failed", str(report.longrepr)[:500], None)))
    if report.skipped:
        return {"outcome": "skipped", "message": fault.message}
    in_phase = "" if report.when == "call" else f"in {report.when}: "
    ending: dict[str, Any] = {
        "outcome": "failed" if fault.status == "failed" else "errored",
        "message": in_phase + fault.message,
        **getattr(report, "assay_shown", {}),
    }
    if fault.line:
        ending["line"] = fault.line
    return ending
