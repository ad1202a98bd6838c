"""Bounds on growth, as people read them."""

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


def big_o(bound: pb.Bound.ValueType) -> str:
    return _NOTATION.get(bound, "unknown")
