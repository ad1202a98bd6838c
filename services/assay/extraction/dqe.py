"""DevQualityEval's rules, quirks included, so that its published tables can be reproduced."""

import re

from assay_proto.v1.result_pb2 import ResponseForm

FENCE_LINES = {
    "dqe-0.4": re.compile(r"^[ \t\r\f]*```[0-9A-Za-z_]*[ \t\r\f]*$", re.MULTILINE),
    "dqe-0.5": re.compile(r"^[ \t\r\f]*```.*$", re.MULTILINE),
}
_DOUBLED_FENCE = re.compile(r"```[ \t\r\n\f]*```")
# What Go trims. Python's own idea of white space has four more characters.
_SPACE = (
    " \t\n\v\f\r\x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000"
)


def read(text: str, rule: str) -> tuple[str, ResponseForm]:
    form = ResponseForm(no_error=True, not_empty=bool(text.strip(_SPACE)))
    text = _DOUBLED_FENCE.sub("```", text)
    fences = FENCE_LINES[rule].finditer(text)
    opening, closing = next(fences, None), next(fences, None)
    if not opening:
        return text.strip(_SPACE), form
    if not closing:
        return text.replace("```", "").strip(_SPACE), form
    form.with_code = True
    form.no_excess = not (text[: opening.start()] + text[closing.end() :]).strip(_SPACE)
    code = text[opening.end() : closing.start()]
    # The fences of a blank block compete for one line break, so the second is left in.
    return (code if code.strip(" \t\r\n\f") else closing[0]).strip(_SPACE), form
