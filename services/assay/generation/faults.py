"""Which failures are worth another attempt, and which would befall every request."""

import random
import re

from assay.generation.access import Access
from assay.generation.replies import Reply

_FIRST_PAUSE_SECONDS = 0.5
_LONGEST_PAUSE_SECONDS = 30
_LONGEST_RETRY_AFTER_SECONDS = 900

# Providers disagree on statuses: several say 400 for a wrong key or model.
_PROMPT = re.compile(r"context|too long|moderat|flagged|content.(?:filter|policy|manage)", re.I)
_KEY = re.compile(r"api.?key", re.I)
_MODEL = re.compile(
    r"(?:invalid|valid|unknown|unsupported|no such) model"
    r"|model.*(?:not.found|not exist|not supported|is invalid)",
    re.I,
)
_SETTING = re.compile(r"parameter|argument|temperature|max_\w*tokens", re.I)


def is_passing(reply: Reply) -> bool:
    return reply.status in (None, 408, 409, 425, 429) or (reply.status or 0) >= 500


def pause_after(attempt: int) -> float:
    """In seconds. The jitter keeps requests that failed together from returning together."""
    pause = min(_FIRST_PAUSE_SECONDS * 2.0 ** min(attempt - 1, 16), _LONGEST_PAUSE_SECONDS)
    return pause * random.uniform(0.75, 1)


def reason_to_stop(reply: Reply, model: str, access: Access) -> str | None:
    status, said = reply.status, reply.error
    is_rejected = status in (400, 403, 422) and not _PROMPT.search(said)
    if status == 401 or (is_rejected and _KEY.search(said)):
        if access.key:
            return f"refuses the key in {access.variable}"
        return "wants a key; name the environment variable that holds it with --key-variable"
    if status == 402 or (status == 429 and "insufficient_quota" in said):
        return "says that the account is out of credit"
    if status == 404 or (is_rejected and _MODEL.search(said)):
        hint = "" if "model" in said.lower() else ", or the base URL is wrong (most end in /v1)"
        return f"has no model {model!r}{hint}"
    if status and (status < 400 or status == 405):
        return "takes no requests at this address; check the base URL"
    if is_rejected and status == 403:
        return f"denies access to {model!r}; check the key and its rights"
    if is_rejected and _SETTING.search(said):
        return f"refuses these settings for {model!r}"
    if reply.retry_after > _LONGEST_RETRY_AFTER_SECONDS:
        return f"asks for a wait of {reply.retry_after / 60:,.0f} minutes; resume after that"
    return None
