"""Where the endpoint is, which key it gets, and how that key is kept out of any text."""

import os
import re
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from assay.orchestrator.processes import withhold
from assay_languages.errors import InputError

OPENAI_HOST = "api.openai.com"

_USUAL_VARIABLES = {OPENAI_HOST: "OPENAI_API_KEY", "openrouter.ai": "OPENROUTER_API_KEY"}
_VARIABLE = re.compile(r"[A-Z_][A-Z0-9_]*")
_WORD = re.compile(r"[\w*+/=%\\.-]+")
_TELLING_LENGTH = 8
_LONGEST_WORD = 19
_REMARK_LENGTH = 400
_MASK = "[key]"


@dataclass(frozen=True)
class Access:
    url: str
    host: str
    variable: str | None
    key: str = field(repr=False)

    def answer(self, text: str) -> str:
        """Placeholders such as "EMPTY" or "anything" are no secrets, and may be part of code."""
        is_secret = len(self.key) > _LONGEST_WORD or (
            len(self.key) >= _TELLING_LENGTH and not self.key.isalpha()
        )
        return text.replace(self.key, _MASK) if is_secret else text

    def remark(self, text: str) -> str:
        """One short line of a server's words. Servers echo keys whole, cut short or escaped."""
        if self.key:
            size = min(_TELLING_LENGTH, len(self.key))
            parts = {self.key[at : at + size] for at in range(len(self.key) - size + 1)}
            text = _WORD.sub(
                lambda word: _MASK if any(part in word[0] for part in parts) else word[0],
                text.replace(self.key, _MASK)[: 10 * _REMARK_LENGTH],
            )
        return " ".join(text.split())[:_REMARK_LENGTH]


def access_to(base_url: str, variable: str | None) -> Access:
    """The messages repeat nothing that could be a key given in the wrong place."""
    url = base_url.strip().rstrip("/").removesuffix("/chat/completions")
    try:
        parts = urlsplit(url)
        is_address = parts.scheme in ("http", "https") and parts.port != 0 and url.isprintable()
    except ValueError:
        is_address = False
    if not is_address or not parts.hostname:
        raise InputError("the base URL must be like https://openrouter.ai/api/v1")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise InputError(
            "the base URL may have no password or query; a key goes in an environment variable"
        )
    if variable is None and parts.scheme == "https":
        variable = _USUAL_VARIABLES.get(parts.hostname)
    return Access(url, parts.hostname, variable, "" if variable is None else _key_in(variable))


def _key_in(variable: str) -> str:
    if not (key := os.environ.get(variable, "").strip()):
        if _VARIABLE.fullmatch(variable):
            raise InputError(f"there is no key in the environment variable {variable}")
        raise InputError("key-variable takes the name of a variable that is set, not a key")
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"the key in {variable} has characters that no key has; copy it again")
    withhold(variable)
    return key
