"""Has coverage.py report on the arcs of a stock run. It is started as `stock` is."""

import json
import os
import sys
import tempfile
from importlib.util import find_spec
from typing import Any

import coverage

from assay_languages.python.worker import channel, imports

# The project says which lines count. These would change which files do, or start measuring.
_CLEARED = ("run:source", "run:source_pkgs", "run:source_dirs", "run:patch", "run:concurrency")


def main() -> None:
    os.chdir(sys.argv[1])
    job, send = channel.receive_job(more_to_come=False)
    imports.add_libraries(job)
    source_file = os.path.abspath(job["source_path"])
    tool = coverage.Coverage(data_file=None, branch=True)
    plugins: Any = tool.get_option("run:plugins")
    tool.set_option("run:plugins", [name for name in plugins if find_spec(name.partition(".")[0])])
    tool.set_option("run:relative_files", False)
    tool.set_option("paths", {})
    for option in _CLEARED:
        tool.set_option(option, [])
    tool.get_data().add_arcs({source_file: [*map(tuple, job["arcs"])]})
    with tempfile.NamedTemporaryFile() as file:
        tool.json_report([source_file], file.name, omit=[], include=[])
        (report,) = json.load(file)["files"].values()
    send("coverage", report=report)
    send("done")


if __name__ == "__main__":
    main()
