"""How a run is to be scored."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from assay.profiles import Profile
from assay.rpc.credentials import NO_CREDENTIALS, Credentials, check
from assay_languages.errors import InputError
from assay_proto.enums import values_by_name
from assay_proto.v1.analyzer_pb2 import MEASURE_EFFICIENCY, MEASURE_MUTATION, MEASURE_RUN, Measure
from assay_proto.v1.task_pb2 import ENGINE_UNSPECIFIED, Engine, Limits, Thresholds

if TYPE_CHECKING:
    from assay.cluster.connection import Cluster


@dataclass(frozen=True)
class Options:
    measures: tuple[Measure.ValueType, ...]
    extract: str
    profile: Profile
    limits: Limits
    """With every default filled in."""
    reuse: bool
    """Whether results may come from the cache or from a finished run."""
    jobs: int = 1
    sandbox: bool = True
    replace: bool = False
    """Whether the inputs may lack responses that the run already holds."""
    addresses: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The analyzers that are already running, by language."""
    server: str | None = None
    """The address of a service that stands in for all analyzers."""
    credentials: Credentials = NO_CREDENTIALS
    """For `addresses` and `server`."""
    tell: Callable[[str], None] = lambda news: None
    """Hears news that should not wait for the end of the run."""
    cluster: "Cluster | None" = None
    """Hosts the analyzers that are not already running."""
    in_docker: bool = False
    """Whether the analyzers that Assay starts run in containers."""
    engine: Engine.ValueType = ENGINE_UNSPECIFIED
    repair: bool = False
    thresholds: Thresholds = field(default_factory=Thresholds)
    ks: tuple[int, ...] = ()
    """For pass@k. Empty means the usual ones."""

    def __post_init__(self) -> None:
        name, needs = self.profile.name, self.profile.needs
        if needs and values_by_name(Measure)[needs] not in self.measures:
            raise InputError(f"the profile {name} needs the measure {needs}; add it to --measure")
        if self.server is not None and self.addresses:
            raise InputError("--server has analyzers of its own; leave out --analyzer")
        given = [address for listed in self.addresses.values() for address in listed]
        for address in given if self.server is None else [self.server]:
            check(address, self.credentials)
        if self.server is not None and self.cluster:
            raise InputError("--server has analyzers of its own; leave out --ray")
        if self.in_docker and (self.server is not None or self.cluster):
            raise InputError("--server and --ray run analyzers elsewhere; leave out --runtime")


def implied_measures(asked: Collection[Measure.ValueType]) -> tuple[Measure.ValueType, ...]:
    """None means all. The order is fixed, since it is part of a result's key."""
    wanted = set(asked or Measure.values())
    if wanted & {MEASURE_MUTATION, MEASURE_EFFICIENCY}:
        wanted.add(MEASURE_RUN)
    return tuple(Measure.ValueType(each) for each in Measure.values() if each and each in wanted)
