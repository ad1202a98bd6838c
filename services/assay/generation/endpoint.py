"""One attempt at one request."""

import asyncio
import math
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from ipaddress import ip_address
from typing import Any

import httpx2
import openai

from assay.generation.access import OPENAI_HOST, Access
from assay.generation.replies import Reply, read_refusal, read_reply
from assay.inputs.responses import OVERSIZE
from assay_languages.limits import MAX_RESPONSE_BYTES, MIB

_CONNECT_SECONDS = 10
_MAX_BODY_BYTES = 32 * MIB
# Extraction may put the prompt before an answer, and the whole must be within the limit too.
_KEPT_OF_OVERSIZE = MAX_RESPONSE_BYTES // 2
_PLAIN_HEADERS = {
    "host",
    "accept",
    "accept-encoding",
    "content-type",
    "content-length",
    "user-agent",
    # The package reads this one back, to know that the reply is wanted unparsed.
    "x-stainless-raw-response",
}


class Endpoint:
    """The package's own retries are off. They miss faults inside a 200 and would bypass the cap,
    and its time-outs are for each read, so that a trickle never ends."""

    def __init__(self, access: Access, timeout: float) -> None:
        self._access = access
        self._timeout = timeout
        self._client = openai.AsyncOpenAI(
            base_url=access.url,
            api_key="set by _authorise",
            max_retries=0,
            timeout=httpx2.Timeout(None, connect=min(_CONNECT_SECONDS, timeout / 2)),
            http_client=openai.DefaultAsyncHttpxClient(
                follow_redirects=False,
                # A proxy would see the key, and could not reach this machine's server.
                mounts={f"all://{httpx2.URL(access.url).netloc.decode()}": None}
                if _is_local(access.host)
                else None,
                event_hooks={"request": [self._authorise]},
            ),
        )
        # The first use loads modules, which must not count as a model's latency.
        self._completions = self._client.chat.completions.with_streaming_response

    async def close(self) -> None:
        await self._client.close()

    async def ask(self, model: str, messages: list[Any], sampling: Mapping[str, Any]) -> Reply:
        """No text in the reply holds the key."""
        started = time.monotonic()
        try:
            async with asyncio.timeout(self._timeout):
                reply = await self._exchange(model, messages, dict(sampling))
        except TimeoutError:
            reply = Reply(error=f"no whole reply within {self._timeout:g} s")
        except openai.APIStatusError as error:
            reply = read_refusal(error.status_code, error.response.content)
            reply.retry_after = _retry_after(error.response.headers)
        except openai.APIConnectionError as error:
            reply = _broken(error.__cause__ or error)
        except httpx2.HTTPError as error:
            reply = _broken(error)
        reply.usage.latency_seconds = round(time.monotonic() - started, 3)
        reply.error, reply.finish_reason, reply.served_model = map(
            self._access.remark, (reply.error, reply.finish_reason, reply.served_model)
        )
        if reply.text:
            reply.text = self._access.answer(reply.text)
            if len(data := reply.text.encode()) > MAX_RESPONSE_BYTES:
                reply.text = data[:_KEPT_OF_OVERSIZE].decode(errors="ignore")
                reply.finish_reason = OVERSIZE
        return reply

    async def _exchange(self, model: str, messages: list[Any], sampling: dict[str, Any]) -> Reply:
        if self._access.host == OPENAI_HOST and "max_tokens" in sampling:
            # Its reasoning models refuse the older name, which is all that some servers know.
            sampling["max_completion_tokens"] = sampling.pop("max_tokens")
        body = bytearray()
        async with self._completions.create(
            model=model, messages=messages, extra_body=sampling
        ) as response:
            async for chunk in response.iter_bytes():
                body += chunk
                if len(body) > _MAX_BODY_BYTES:
                    return Reply(error=f"the reply is over {_MAX_BODY_BYTES // MIB} MiB")
        return read_reply(bytes(body))

    async def _authorise(self, request: httpx2.Request) -> None:
        # The package adds headers from OPENAI_* variables, which are meant for OpenAI alone.
        if self._access.host != OPENAI_HOST:
            for name in set(request.headers) - _PLAIN_HEADERS:
                del request.headers[name]
        if self._access.key:
            request.headers["Authorization"] = f"Bearer {self._access.key}"


def _is_local(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _broken(cause: BaseException) -> Reply:
    said = str(cause) or type(cause).__name__
    if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
        return Reply(error=said, connected=False, may_be_billed=False)
    return Reply(error=f"the reply was cut off: {said}")


def _retry_after(headers: Mapping[str, str]) -> float:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with suppress(ValueError):
            if 0 <= (seconds := float(headers.get(name, "")) * unit) < math.inf:
                return seconds
    with suppress(ValueError, OverflowError):
        date = parsedate_to_datetime(headers.get("retry-after", ""))
        return max(date.timestamp() - time.time(), 0)
    return 0
