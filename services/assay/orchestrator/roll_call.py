"""Finds out which analyzers are behind a balanced channel, which gRPC does not say."""

from collections import deque
from contextlib import suppress

import grpc

from assay.orchestrator.analyzers import DESCRIBE_SECONDS
from assay.rpc.credentials import Credentials, metadata_of, refusal
from assay.rpc.transport import INSTANCE_KEY, differences
from assay_languages.errors import InputError, SetupError
from assay_proto.v1.analyzer_pb2 import DescribeRequest, DescribeResponse
from assay_proto.v1.analyzer_pb2_grpc import AnalyzerServiceStub

# One round can miss an analyzer whose connection is being renewed.
_ROUNDS_REMEMBERED = 3


class RollCall:
    """Raises SetupError for an analyzer that refuses us, or that is unlike the first."""

    def __init__(self, language: str, where: str, credentials: Credentials) -> None:
        self._language = language
        self._where = where
        self._credentials = credentials
        self._first: DescribeResponse | None = None
        self._rounds = deque[dict[str, DescribeResponse]](maxlen=_ROUNDS_REMEMBERED)

    @property
    def present(self) -> list[DescribeResponse]:
        return list({name: one for heard in self._rounds for name, one in heard.items()}.values())

    async def take(self, channel: grpc.aio.Channel) -> int:
        """Counts who answers. With no other calls on it, the channel goes to each in turn."""
        heard: dict[str, DescribeResponse] = {}
        with suppress(grpc.aio.AioRpcError):
            while (reply := await self.hear(channel, self._where))[0] not in heard:
                heard.update([reply])
        self._rounds.append(heard)
        return len(heard)

    async def hear(self, channel: grpc.aio.Channel, where: str) -> tuple[str, DescribeResponse]:
        """One analyzer's own name for itself, and its description."""
        call = AnalyzerServiceStub(channel).Describe(
            DescribeRequest(), timeout=DESCRIBE_SECONDS, metadata=metadata_of(self._credentials)
        )
        try:
            one = await call
        except grpc.aio.AioRpcError as error:
            if why := refusal(error, self._credentials):
                raise SetupError(
                    f"the {self._language} analyzer at {where} cannot be used: {why}"
                ) from None
            raise
        if one.language != self._language:
            raise InputError(f"the analyzer at {where} is for {one.language}, not {self._language}")
        self._first = self._first or one
        if unlike := differences(self._first, one):
            raise SetupError(
                f"the {self._language} analyzers at {self._where} differ ({unlike}), so their "
                "results cannot be mixed; run the command again once they are alike"
            )
        return str((await call.trailing_metadata()).get(INSTANCE_KEY)), one


def as_one(analyzers: list[DescribeResponse]) -> DescribeResponse:
    """With the jobs of them all, and a queue that keeps them all busy."""
    whole = DescribeResponse()
    whole.CopyFrom(analyzers[0])
    queues = [one.queue_capacity for one in analyzers]
    # Slow ones fill up and refuse, which leaves even the fastest half of its queue. With no slack,
    # each call would have to go round them all to find the one free place.
    slack = min(queues) // 2 if len(queues) > 1 else 0
    whole.jobs, whole.queue_capacity = sum(one.jobs for one in analyzers), sum(queues) - slack
    return whole
