"""Runs the analyzer for one language. It prints `ready`, or the reason why it cannot start."""

import argparse
import json
import os
import sys
from pathlib import Path

import structlog

from assay.analyzer import STANDBY_FLAG
from assay.analyzer.lifecycle import serving
from assay.machine import core_count
from assay.rpc.calls import JSON_LINES
from assay.rpc.listener import Listener, take_token
from assay.rpc.signals import serve_until_stopped
from assay_languages.errors import AssayError, InputError
from assay_languages.registry import language_named
from assay_languages.sandbox.warden import priority


def main() -> None:
    arguments = _await_arguments() if sys.argv[1:] == [STANDBY_FLAG] else sys.argv[1:]
    options = _parser().parse_args(arguments)
    if options.background:
        priority.lower()
    structlog.configure(
        processors=JSON_LINES,
        logger_factory=structlog.WriteLoggerFactory(sys.stderr),
        cache_logger_on_first_use=True,
    )
    try:
        _serve(options)
    except (AssayError, OSError) as error:
        print(" ".join(str(error).split()), flush=True)
        sys.exit(2)


def _await_arguments() -> list[str]:
    if not (line := sys.stdin.buffer.readline()):
        sys.exit()
    order = json.loads(line)
    if order["log"]:
        with open(order["log"], "ab") as log:
            os.dup2(log.fileno(), sys.stderr.fileno())
    return list(order["arguments"])


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m assay.analyzer",
        description=__doc__,
        epilog="If ASSAY_TOKEN is set, clients must show that token.",
    )
    flag = parser.add_argument
    flag("--language", required=True)
    flag("--listen", default="127.0.0.1:7700", help="unix:PATH or HOST:PORT (%(default)s)")
    flag("--tls-cert", type=Path, metavar="FILE", help="use TLS, with this certificate")
    flag("--tls-key", type=Path, metavar="FILE", help="the certificate's key")
    flag("--tls-client-ca", type=Path, metavar="FILE", help="clients need a certificate from it")
    flag("--insecure", action="store_true", help="listen beyond this machine unprotected")
    flag("--metrics", metavar="HOST:PORT", help="serve /metrics and /healthz over plain HTTP")
    flag("--drain-seconds", type=float, default=25, help="for calls after SIGTERM (%(default)s)")
    flag("--jobs", type=int, default=core_count())
    flag("--no-sandbox", action="store_true", help="run model output unconfined")
    # For an analyzer that Assay starts itself, and not public.
    for name in ("--until-stdin-closes", "--local-projects", "--background"):
        flag(name, action="store_true", help=argparse.SUPPRESS)
    return parser


def _serve(options: argparse.Namespace) -> None:
    language = language_named(options.language)
    if options.jobs < 1:
        raise InputError("--jobs must be at least 1")
    listener = Listener(
        options.listen,
        token=take_token(),
        tls_cert=options.tls_cert,
        tls_key=options.tls_key,
        tls_client_ca=options.tls_client_ca,
        insecure=options.insecure,
        drain_seconds=options.drain_seconds,
    )
    structlog.contextvars.bind_contextvars(language=language.NAME)
    serve_until_stopped(
        serving(
            language,
            listener,
            jobs=options.jobs,
            confined=not options.no_sandbox,
            local_projects=options.local_projects,
        ),
        lambda _: print("ready", flush=True),
        metrics=options.metrics,
        watch_stdin=options.until_stdin_closes,
    )
