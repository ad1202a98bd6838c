"""The entry point, and the one place where faults become messages and exit codes."""

import io
import os
import sys
from itertools import pairwise
from typing import Annotated

import typer

from assay.cli.check import check
from assay.cli.compare import compare
from assay.cli.doctor import doctor
from assay.cli.generate import generate
from assay.cli.lsp import lsp
from assay.cli.report import report
from assay.cli.run import run
from assay.cli.score import score
from assay.cli.serve import serve
from assay.cli.tasks import tasks
from assay.escaping import printable
from assay.machine import require_linux
from assay_languages.errors import AssayError

_EXIT_FAULT = 2
_EXIT_BUG = 3
_FOR_LINUX_ONLY = ("check", "serve", "lsp", "doctor")
# Typer loads pydantic to read a group's --help as unset, which doubles the time of a command's.
_NO_HELP = {"help": False, "tasks": {"help": False}}

# Plain help, since loading rich would double the time that it takes.
app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "default_map": _NO_HELP},
)
app.command(no_args_is_help=True)(run)
app.command(no_args_is_help=True)(generate)
app.command(no_args_is_help=True)(score)
app.command(no_args_is_help=True)(report)
app.command(no_args_is_help=True)(compare)
app.command(no_args_is_help=True)(check)
app.add_typer(tasks, name="tasks")
app.command()(serve)
app.command()(lsp)
app.command()(doctor)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"assay {version('code-assay')}")
        raise typer.Exit


@app.callback()
def _assay(
    context: typer.Context,
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Scores generated code and tests in Python, Java and Go."""
    if context.invoked_subcommand in _FOR_LINUX_ONLY:
        require_linux(f"assay {context.invoked_subcommand}", "use a virtual machine or WSL 2")


def main() -> None:
    # gRPC would otherwise tell the terminal of each connection that closes.
    os.environ.setdefault("GRPC_VERBOSITY", "ERROR")
    # A model's name may have letters that the terminal's encoding lacks.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # As from an unset variable. Typer would take it for the current folder.
    if "--out=" in sys.argv or ("--out", "") in pairwise(sys.argv):
        _fail("--out is empty; name a place, or . for this folder", _EXIT_FAULT)
    try:
        app(prog_name="assay")
    except AssayError as error:
        _fail(str(error), _EXIT_FAULT)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        _fail(f"{place}{error.strerror or error}", _EXIT_FAULT)
    except Exception as error:
        _fail(f"this is a bug in Assay: {error!r:.500}\n{_save_traceback()}", _EXIT_BUG)


def _fail(message: str, code: int) -> None:
    print("assay:", "\n".join(map(printable, message.split("\n"))), file=sys.stderr)
    sys.exit(code)


def _save_traceback() -> str:
    import tempfile
    import traceback

    details = traceback.format_exc()
    try:
        with tempfile.NamedTemporaryFile(prefix="assay-bug-", suffix=".log", delete=False) as file:
            file.write(details.encode(errors="replace"))
    except OSError:
        return details
    return f"The traceback is in {file.name}"
