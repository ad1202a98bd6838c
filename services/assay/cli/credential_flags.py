"""The flags with which a command reaches a service or an analyzer that is already running."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

if TYPE_CHECKING:
    from assay.rpc.credentials import Credentials


@dataclass(frozen=True, kw_only=True)
class CredentialFlags:
    tls_ca: Annotated[
        Path | None,
        Option(metavar="FILE", help="Use TLS, and trust this CA. A token goes in ASSAY_TOKEN."),
    ] = None
    tls_cert: Annotated[
        Path | None, Option(metavar="FILE", help="A certificate to show to the server.")
    ] = None
    tls_key: Annotated[Path | None, Option(metavar="FILE", help="That certificate's key.")] = None
    insecure: Annotated[bool, Option("--insecure", help="Allow plain text to another machine.")] = (
        False
    )

    def credentials(self) -> "Credentials":
        from assay.rpc.credentials import Credentials

        return Credentials(
            tls_ca=self.tls_ca, tls_cert=self.tls_cert, tls_key=self.tls_key, insecure=self.insecure
        )
