"""The flags of `assay lsp`."""

from typing import Annotated

from typer import Option

from assay.cli.credential_flags import CredentialFlags
from assay.cli.flag_groups import with_flag_groups
from assay_languages.errors import InputError


@with_flag_groups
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
    *,
    reaching: CredentialFlags,
) -> None:
    """Be an editor's language server, on stdin and stdout."""
    import asyncio
    import sys

    from assay.cli.terminal import tell
    from assay.lsp.lifecycle import serve_editor
    from assay.rpc.credentials import NO_CREDENTIALS, check

    if server and no_sandbox:
        raise InputError("with --server, give --no-sandbox to `assay serve` instead")
    credentials = reaching.credentials() if server else NO_CREDENTIALS
    if server:
        check(server, credentials)
    if sys.stdin.isatty():
        tell("Waiting for an editor, which is what should start this command. Ctrl-C ends it.")
    asyncio.run(serve_editor(server, credentials, sandbox=not no_sandbox))
