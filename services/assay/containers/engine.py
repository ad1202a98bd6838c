"""Reaches the Docker engine, whose client library blocks."""

import asyncio
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import TypeVar

import docker
from docker.errors import APIError, DockerException

from assay_languages.errors import SetupError

_Value = TypeVar("_Value")

# Starting and removing a container can be slow on a busy disk.
_PATIENCE_SECONDS = 300
# The library lets through those of `requests`, which are all OSErrors.
ENGINE_FAULTS = (DockerException, OSError)


def connect() -> docker.DockerClient:
    try:
        client = docker.from_env(timeout=_PATIENCE_SECONDS)
        system = client.info()["OSType"]
    except ENGINE_FAULTS as error:
        raise SetupError(
            f"--runtime docker cannot reach a Docker engine: {_cause(error)}. Start Docker, and "
            "check that `docker info` works; DOCKER_HOST or the Docker context says where it is."
        ) from None
    if system != "linux":
        raise SetupError(f"Docker is set to run {system} containers; switch it to Linux ones.")
    return client


@contextmanager
def attempting(purpose: str) -> Iterator[None]:
    """`purpose` completes "Docker cannot ..."."""
    try:
        yield
    except ENGINE_FAULTS as error:
        raise SetupError(f"Docker cannot {purpose}: {_cause(error)}") from None


def in_background(work: Callable[[], _Value]) -> "asyncio.Future[_Value]":
    """Unlike `asyncio.to_thread`, it keeps Ctrl-C waiting for no build."""
    outcome = Future[_Value]()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return asyncio.wrap_future(outcome)


def _cause(error: BaseException) -> str:
    if isinstance(error, APIError):
        return str(error.explanation)
    while deeper := error.__cause__ or error.__context__:
        error = deeper
    return str(getattr(error, "strerror", None) or error)
