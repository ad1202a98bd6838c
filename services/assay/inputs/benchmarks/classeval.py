"""ClassEval: a class to write, and unittest classes that test it."""

import re

from assay.inputs import fields
from assay.inputs.rows import Row
from assay_proto.v1.task_pb2 import TASK_KIND_WRITE_CODE, Program, Task

# Libraries come in a few kits, so that many tasks share one installation.
_KITS = {
    ("numpy",): ("numpy<2",),
    ("pandas",): ("numpy<2", "pandas"),
    ("docx", "openpyxl", "PIL", "PyPDF2", "reportlab"): (
        *("openpyxl", "pillow", "PyPDF2", "python-docx", "reportlab"),
    ),
    ("bs4", "gensim", "lxml", "nltk"): ("beautifulsoup4", "gensim", "lxml", "nltk", "numpy<2"),
}
_IMPORT = re.compile(r"^[ \t]*(?:import|from) +(\w+)", re.MULTILINE)


def recognises(row: Row) -> bool:
    return "skeleton" in row and "class_name" in row


def task(row: Row) -> Task:
    skeleton, tests = (fields.text(fields.required(row, f), f) for f in ("skeleton", "test"))
    imports = fields.lines(row.get("import_statement") or [], "import_statement")
    solution = fields.text(row.get("solution_code") or "", "solution_code")
    imported = set(_IMPORT.findall("\n".join([imports, skeleton, solution, tests])))
    wanted = {name for modules, kit in _KITS.items() if imported & {*modules} for name in kit}
    return Task(
        task_id=fields.label(fields.required(row, "task_id"), "task_id"),
        kind=TASK_KIND_WRITE_CODE,
        language="python",
        files={"requirements.txt": "\n".join(sorted(wanted)).encode()} if wanted else {},
        source_path="solution.py",
        prompt=skeleton,
        references=[solution] if solution else [],
        program=Program(appended=f"{tests}\n\nimport unittest\n\nunittest.main()\n"),
        entry_point=fields.label(fields.required(row, "class_name"), "class_name"),
        prelude=imports,
    )
