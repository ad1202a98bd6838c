"""An outcome in the formats that other programs read."""

import json
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from assay.checking.output.outcome import Outcome
from assay.checking.output.remarks import Remark, remarks_of, status_name, unlisted_fault
from assay.escaping import printable, unlinked
from assay.store.export import plain_message, result_row
from assay_proto.v1 import result_pb2 as pb

_SARIF_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_JUNIT_TAGS = {
    pb.OUTCOME_FAILED: "failure",
    pb.OUTCOME_ERRORED: "error",
    pb.OUTCOME_SKIPPED: "skipped",
    pb.OUTCOME_NOT_RUN: "skipped",
}


def as_json(outcome: Outcome, shortfalls: Sequence[str]) -> str:
    document = {
        "source_path": outcome.source_path,
        "test_path": None if outcome.subject.tests is None else outcome.test_path,
        "files": [plain_message(report) for report in outcome.files.values()],
        "result": outcome.result and result_row(outcome.result),
        "files_left_out": outcome.subject.left_out,
        "shortfalls": list(shortfalls),
    }
    return json.dumps(document) + "\n"


def as_sarif(outcome: Outcome) -> str:
    remarks = list(dict.fromkeys(remarks_of(outcome)))
    rules = [{"id": rule} for rule in sorted({remark.rule for remark in remarks})]
    run = {
        "tool": {"driver": {"name": "Assay", "version": version("code-assay"), "rules": rules}},
        "originalUriBaseIds": {"%SRCROOT%": {"uri": Path.cwd().as_uri().removesuffix("/") + "/"}},
        "columnKind": "unicodeCodePoints",
        "results": [_sarif_result(remark) for remark in remarks],
    }
    return json.dumps({"$schema": _SARIF_SCHEMA, "version": "2.1.0", "runs": [run]}) + "\n"


def _sarif_result(remark: Remark) -> dict[str, object]:
    path = Path(remark.path)
    if path.is_absolute() or ".." in path.parts:
        artifact = {"uri": path.resolve().as_uri()}
    else:
        artifact = {"uri": quote(path.as_posix()), "uriBaseId": "%SRCROOT%"}
    # GitHub shows no result that lacks a line.
    region = {
        "startLine": remark.line or 1,
        "startColumn": remark.column,
        "endLine": remark.end_line,
    }
    place = {"artifactLocation": artifact, "region": {k: v for k, v in region.items() if v}}
    # SARIF reads braces as placeholders, and `[text](target)` as a link.
    text = unlinked(remark.message).replace("{", "{{").replace("}", "}}")
    return {
        "ruleId": remark.rule,
        "level": remark.level,
        "message": {"text": text or remark.rule},
        "locations": [{"physicalLocation": place}],
    }


def as_junit(outcome: Outcome) -> str:
    result, path = outcome.result or pb.Result(), printable(outcome.test_path)
    suite = Element("testsuite", name=path)

    def add_case(name: str, tag: str | None, message: str) -> None:
        case = SubElement(suite, "testcase", name=printable(name), classname=path, file=path)
        if tag:
            summary = printable(message.partition("\n")[0])
            SubElement(case, tag, message=summary).text = _xml_text(message)

    for test in result.tests.results:
        message = test.message or ("it did not run" if test.outcome == pb.OUTCOME_NOT_RUN else "")
        add_case(test.name, _JUNIT_TAGS.get(test.outcome), message)
    # Without a case of its own, a compile error or an early exit would read as a pass.
    if fault := unlisted_fault(result):
        errors = (f"{each.path}:{each.line}: {each.message}" for each in result.diagnostics)
        add_case(status_name(result), "error", "\n".join(errors) or fault)
    counts = {"tests": str(len(suite))} | {
        name: str(len(suite.findall(f"*/{tag}")))
        for name, tag in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped"))
    }
    suite.attrib |= counts
    for tag, printed in ("system-out", result.output.stdout), ("system-err", result.output.stderr):
        if printed:
            SubElement(suite, tag).text = _xml_text(printed)
    del counts["skipped"]
    suites = Element("testsuites", counts)
    suites.append(suite)
    indent(suites)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(suites, encoding="unicode")}\n'


def _xml_text(text: str) -> str:
    """XML cannot hold control characters, even as references."""
    return "\n".join(printable(line.expandtabs()) for line in text.splitlines())


def as_lcov(outcome: Outcome) -> str:
    if not (hits := outcome.line_hits()):
        return ""
    records = [
        *("TN:", f"SF:{printable(outcome.source_path)}"),
        *(f"DA:{line},{int(is_covered)}" for line, is_covered in hits.items()),
        *(f"LF:{len(hits)}", f"LH:{sum(hits.values())}", "end_of_record"),
    ]
    return "".join(f"{record}\n" for record in records)
