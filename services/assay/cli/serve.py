"""The flags of `assay serve`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option


class Priority(StrEnum):
    LOW = "low"
    NORMAL = "normal"


def serve(
    listen: Annotated[
        str, Option(metavar="ADDRESS", help="unix:PATH or HOST:PORT; 0 picks a free port.")
    ] = "127.0.0.1:7433",
    allow: Annotated[
        list[Path] | None,
        Option(metavar="FOLDER", help="Let clients name projects under it. May be repeated."),
    ] = None,
    jobs: Annotated[
        int | None,
        Option(metavar="N", min=1, max=1024, help="Workers of an analyzer.  [default: one a core]"),
    ] = None,
    batch_priority: Annotated[
        Priority, Option(help="A low batch yields the CPU to editors, and to all other work.")
    ] = Priority.LOW,
    log: Annotated[
        Path | None, Option(metavar="FILE", help="Append the log here.  [default: stderr]")
    ] = None,
    tls_cert: Annotated[
        Path | None, Option(metavar="FILE", help="Use TLS, with this certificate.")
    ] = None,
    tls_key: Annotated[Path | None, Option(metavar="FILE", help="That certificate's key.")] = None,
    tls_client_ca: Annotated[
        Path | None, Option(metavar="FILE", help="Clients need a certificate from this CA.")
    ] = None,
    insecure: Annotated[
        bool, Option("--insecure", help="Listen beyond this machine unprotected.")
    ] = False,
    metrics: Annotated[
        str | None, Option(metavar="HOST:PORT", help="Serve /metrics and /healthz over plain HTTP.")
    ] = None,
    drain_seconds: Annotated[
        float, Option(metavar="S", help="How long calls may go on after SIGTERM.")
    ] = 25,
    no_sandbox: Annotated[
        bool, Option("--no-sandbox", help="Run clients' code unconfined, with all your rights.")
    ] = False,
) -> None:
    """Check, rank and score code for gRPC clients, until interrupted.

    If ASSAY_TOKEN is set, clients must show that token.
    """
    import gc
    from contextlib import nullcontext
    from tempfile import TemporaryDirectory

    from assay.machine import core_count
    from assay.rpc.listener import Listener, take_token
    from assay.rpc.signals import serve_until_stopped
    from assay.service.lifecycle import serving

    listener = Listener(
        listen,
        token=take_token(),
        tls_cert=tls_cert,
        tls_key=tls_key,
        tls_client_ca=tls_client_ca,
        insecure=insecure,
        drain_seconds=drain_seconds,
    )
    # A full collection would otherwise go through every module, in the middle of a request.
    gc.freeze()
    with TemporaryDirectory(prefix="assay-metrics-") if metrics else nullcontext() as folder:
        analyzers_metrics = Path(folder) if folder else None
        serve_until_stopped(
            serving(
                listener,
                allowed=allow or [],
                jobs=jobs or core_count(),
                sandbox=not no_sandbox,
                log=log,
                batches_yield=batch_priority == Priority.LOW,
                metrics_folder=analyzers_metrics,
            ),
            lambda address: print(f"listening on {address}", flush=True),
            metrics=metrics,
            analyzers_metrics=analyzers_metrics,
        )
