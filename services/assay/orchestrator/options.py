"""How a run is to be scored."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from assay.profiles import Profile
from assay_languages.errors import InputError
from assay_proto.v1.analyzer_pb2 import Measure
from assay_proto.v1.task_pb2 import ENGINE_UNSPECIFIED, Engine, Limits, Thresholds


@dataclass(frozen=True)
class Options:
    measures: tuple[Measure.ValueType, ...]
    extract: str
    profile: Profile
    limits: Limits
    """With every default filled in."""
    jobs: int
    sandbox: bool
    reuse: bool
    """Whether results may come from the cache or from a finished run."""
    replace: bool
    """Whether the inputs may lack responses that the run already holds."""
    addresses: Mapping[str, str]
    """The analyzers that are already running, by language."""
    engine: Engine.ValueType = ENGINE_UNSPECIFIED
    repair: bool = False
    thresholds: Thresholds = field(default_factory=Thresholds)
    ks: tuple[int, ...] = ()
    """For pass@k. Empty means the usual ones."""

    def __post_init__(self) -> None:
        name, needs = self.profile.name, self.profile.needs
        if needs and Measure.Value(f"MEASURE_{needs.upper()}") not in self.measures:
            raise InputError(f"the profile {name} needs the measure {needs}; add it to --measure")
