"""The flags of `assay lsp`."""

from typing import Annotated

from typer import Option

from assay_languages.errors import InputError


def lsp(
    server: Annotated[
        str | None,
        Option(metavar="ADDRESS", help="Use a running `assay serve`.  [default: start one]"),
    ] = None,
    no_sandbox: Annotated[
        bool, Option("--no-sandbox", help="Run the project's code unconfined, with your rights.")
    ] = False,
    # Editors' client libraries add this flag.
    stdio: Annotated[bool, Option("--stdio", hidden=True)] = True,
) -> None:
    """Serve an editor on stdin and stdout, by the Language Server Protocol."""
    import asyncio

    from assay.lsp.lifecycle import serve_editor

    if server and no_sandbox:
        raise InputError("with --server, give --no-sandbox to `assay serve` instead")
    asyncio.run(serve_editor(server, sandbox=not no_sandbox))
