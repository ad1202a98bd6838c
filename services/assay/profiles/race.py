"""The profile `race`: RACE's parts and weights, and what one response earns of them."""

from collections.abc import Iterator, Sequence

from assay.profiles.profile import Profile, Share, scaled
from assay_proto.v1.result_pb2 import STATUS_PASSED, Points, Result

DIMENSIONS = {
    "correctness": ("correctness",),
    "readability": ("rn", "rl", "rc"),
    "maintainability": ("mi", "mc"),
    "efficiency": ("ni_t", "ni_s"),
}
"""The score is the mean of the dimensions, and each of them is the mean of its parts."""
DEMANDS = {
    "rn": ("function_names", "variable_names"),
    "rl": ("max_line_length", "max_function_lines"),
    "rc": ("comments",),
    "mc": ("function_count",),
    "loops": ("loops",),
    "growth": ("time", "space"),
}
"""Requirements that are obeyed or broken together, by the part that they make, if any."""
RESOURCES = {"ni_t": "time", "ni_s": "space"}

_WEIGHTS = {part: 1 / len(parts) for parts in DIMENSIONS.values() for part in parts}


def stated(result: Result) -> list[str]:
    """The keys of its task's requirements."""
    return [field.name for field, _ in result.requirements.ListFields()]


def resources_asked(keys: Sequence[str]) -> list[str]:
    """Both count where the requirements name neither."""
    return [name for name in RESOURCES.values() if name in keys] or [*RESOURCES.values()]


def obedience(result: Result, keys: Sequence[str]) -> Share:
    broken = [key for key in keys if not getattr(result.requirements, key)]
    if not broken:
        return 1, f"it meets {', '.join(keys)}"
    why = next((f": {f.message}" for f in result.unmet_requirements if f.rule == broken[0]), "")
    return 0, f"it breaks {', '.join(broken)}{why}"


def efficiency_index(result: Result, resource: str) -> Share | None:
    """RACE's NI for a solution that passed. None where there is no scale."""
    consumption = getattr(result.efficiency, resource)
    if consumption.HasField("index"):
        if not consumption.HasField("ratio"):
            return consumption.index / 100, result.efficiency.reason
        return consumption.index / 100, f"{consumption.ratio:.3g} x the best reference's {resource}"
    # The references got through the workload, and the solution did not.
    if consumption.best_reference and not consumption.HasField("used"):
        return 0, result.efficiency.reason
    return None


def _points(result: Result) -> Iterator[Points]:
    if not result.HasField("status"):
        return
    if result.status != STATUS_PASSED:
        yield Points(name="correctness", possible=100, reason="it does not pass, so earns no part")
    elif shares := _shares(result):
        yield from scaled(shares, _WEIGHTS)
    else:
        yield from scaled({"requirements": obedience(result, stated(result))}, {"requirements": 1})


def _shares(result: Result) -> dict[str, Share]:
    keys = stated(result)
    shares: dict[str, Share] = {}
    if not keys:
        shares["correctness"] = 1, "it passes"
        if result.HasField("maintainability") and result.HasField("level"):
            index = result.maintainability.index
            shares["mi"] = index / 100, f"its maintainability index is {index:.1f}"
    for part, family in DEMANDS.items():
        if part in _WEIGHTS and (given := [key for key in keys if key in family]):
            shares[part] = obedience(result, given)
    for part, resource in RESOURCES.items():
        if resource in resources_asked(keys) and (share := efficiency_index(result, resource)):
            shares[part] = share
    return shares


PROFILE = Profile("race", _points, aggregate="race", needs="run")
