"""Bounds on growth, as people read and write them."""

import re

from assay_proto.v1 import task_pb2 as pb

_NOTATION = {
    pb.BOUND_CONSTANT: "O(1)",
    pb.BOUND_LOGN: "O(log n)",
    pb.BOUND_SQRTN: "O(√n)",
    pb.BOUND_LINEAR: "O(n)",
    pb.BOUND_NLOGN: "O(n log n)",
    pb.BOUND_QUADRATIC: "O(n²)",
    pb.BOUND_N2LOGN: "O(n² log n)",
    pb.BOUND_CUBIC: "O(n³)",
    pb.BOUND_EXPONENTIAL: "exponential",
}
SPELLINGS = {
    "exponential": "2^n",
    "cubic": "n^3 n3",
    "n2logn": "n^2logn",
    "quadratic": "n^2 n2 nn",
    "nlogn": "nlgn nlog2n linearithmic",
    "linear": "n",
    "sqrtn": "sqrt √n n^0.5 n^1/2",
    "logn": "log lgn log2n logarithmic",
    "constant": "1",
}
"""From worst to best: the name that results use, and the others as `squeezed` leaves them."""
_POWERS = str.maketrans({"²": "^2", "³": "^3", "ⁿ": "^n"})


def squeezed(text: str) -> str:
    """Without what people write in many ways: case, separators, and the O around a bound."""
    bare = text.strip().lower().translate(_POWERS).replace("**", "^")
    return re.sub(r"^[oθ]\s*\(|[\s_()*·\N{MULTIPLICATION SIGN}-]", "", bare)


def big_o(bound: pb.Bound.ValueType) -> str:
    return _NOTATION.get(bound, "unknown")
