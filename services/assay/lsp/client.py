"""Asks the service about a file, with the editor's buffers laid over the disk."""

from collections.abc import AsyncGenerator, Mapping, Sequence
from pathlib import Path

import grpc

from assay.lsp.text import Text
from assay.rpc.credentials import Credentials, hang_up, open_channel, refusal, signed
from assay_languages.errors import AssayError, InputError
from assay_proto.v1.assay_pb2 import CheckRequest, CheckResponse, Stage
from assay_proto.v1.assay_pb2_grpc import AssayServiceStub


class Client:
    def __init__(self, address: str, credentials: Credentials) -> None:
        self._address = address
        self._credentials = credentials
        self._sent: set[str] = set()

    async def check(
        self, top: Path, path: Path, buffers: Mapping[Path, Text], stages: Sequence[Stage.ValueType]
    ) -> AsyncGenerator[CheckResponse]:
        """An InputError is about this file. Any other AssayError is about the set-up."""
        while True:
            request = CheckRequest(path=path.relative_to(top).as_posix(), stages=stages)
            digests = self._lay_over(request, top, buffers)
            # A channel that is kept would wait ever longer before it tried a dead service again.
            async with open_channel(self._address, self._credentials) as channel:
                try:
                    async for reply in signed(AssayServiceStub(channel), self._credentials).Check(
                        request
                    ):
                        self._sent = digests
                        yield reply
                    return
                except grpc.aio.AioRpcError as error:
                    by_digest = any(file.sha256 for file in request.project.files.values())
                    if error.code() != grpc.StatusCode.NOT_FOUND or not by_digest:
                        raise self._fault(error, channel) from None
                    self._sent = set()

    def _lay_over(self, request: CheckRequest, top: Path, buffers: Mapping[Path, Text]) -> set[str]:
        request.project.folder = str(top)
        inside = {path: text for path, text in buffers.items() if path.is_relative_to(top)}
        for path, text in inside.items():
            file = request.project.files[path.relative_to(top).as_posix()]
            if text.digest in self._sent:
                file.sha256 = text.digest
            else:
                file.data = text.data
        return {text.digest for text in inside.values()}

    def _fault(self, error: grpc.aio.AioRpcError, channel: grpc.aio.Channel) -> AssayError:
        if error.code() == grpc.StatusCode.INVALID_ARGUMENT:
            return InputError(error.details())
        if why := refusal(error, self._credentials) or hang_up(error, self._credentials):
            return AssayError(f"the service at {self._address} cannot be used: {why}")
        # A service that answers gives the same code when an analyzer keeps dying.
        is_down = channel.get_state() != grpc.ChannelConnectivity.READY
        if is_down and error.code() == grpc.StatusCode.UNAVAILABLE:
            return AssayError(
                f"the service at {self._address} does not answer. "
                f"Start it with `assay serve --listen {self._address}`."
            )
        return AssayError(error.details())
