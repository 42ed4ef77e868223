"""The wells' stored types, and the clusterings that they come from."""

from typing import Literal, NamedTuple, NotRequired, TypedDict

from msgspec import Struct

from wells.store.database import Connection
from wells.store.documents import Topic
from wells.store.errors import UsageError

from . import presets

Kind = Literal["high", "medium", "low"]
TYPES: tuple[Kind, ...] = ("high", "medium", "low")


class ClusterSettings(Struct, frozen=True):
    preset: str = "default"
    target: str | None = None
    keep: list[str] = []
    drop: list[str] = []
    alpha: float = 0.9  # the weight of distance against Pearson similarity
    productivity_weight: float = 0.6  # its share of the squared distance, where indicators are weighted
    seed: int = 0

    def __post_init__(self) -> None:
        presets.named(self.preset)
        if not (0 <= self.alpha <= 1 and 0 <= self.productivity_weight < 1 and 0 <= self.seed < 2**31):
            raise UsageError(
                "Use an alpha from 0 to 1, a productivity weight from 0 to under 1, and a seed of 0 or more."
            )


class Verdict(Struct, frozen=True):
    indicator: str
    kept: bool
    importance: float | None
    reason: str


class Selection(Struct, frozen=True):
    rows: list[Verdict]  # one for each attribute
    usable: list[str]  # all that pass the first filter, and leak nothing
    correlations: list[list[float]]  # of `usable`

    @property
    def importance(self) -> dict[str, float]:
        """Of the kept indicators."""
        return {row.indicator: row.importance or 0.0 for row in self.rows if row.kept}


class Quality(Struct, frozen=True):
    """Shares of variance that lie between the types, and of wells that keep theirs under resampling."""

    productivity_explained: float
    stability: float
    indicators_explained: float
    indicators_explained_by_terciles: float


Typical = int | float | str | None


class Profile(Struct, frozen=True):
    """An indicator's median, or commonest category, in each type and in the field."""

    indicator: str
    high: Typical
    medium: Typical
    low: Typical
    field: Typical

    @property
    def by_type(self) -> dict[str, Typical]:
        return {"high": self.high, "medium": self.medium, "low": self.low}


class Clustering(Struct, frozen=True):
    settings: ClusterSettings
    selection: Selection
    wells: list[str]
    labels: list[Literal[0, 1, 2]]  # places in TYPES
    embedding: list[list[float]]  # (2, wells)
    quality: Quality
    profile: list[Profile]  # the number of wells, the target, then the kept indicators

    @property
    def types(self) -> dict[str, Kind]:
        return {name: TYPES[label] for name, label in zip(self.wells, self.labels, strict=True)}


class Prediction(NamedTuple):
    type: Kind
    high: float
    medium: float
    low: float


class WellType(Struct, frozen=True):
    type: Kind
    source: Literal["cluster", "classifier"]
    chances: dict[str, float]  # by type; empty until the classifier has run

    @property
    def likelihoods(self) -> list[float]:
        """In the order of TYPES. A tested well's type is certain."""
        chances = self.chances if self.source == "classifier" else {self.type: 1.0}
        return [chances.get(kind, 0.0) for kind in TYPES]


class ComparedMethod(TypedDict):
    """A row of `classify --compare`."""

    wells: str
    method: str
    accuracy: float
    spread: NotRequired[float | None]  # the standard deviation of the folds' accuracies
    precision: float
    recall: float
    f1: float
    majority: float


CLUSTERINGS = Topic("clusterings", Clustering)  # by preset
CLUSTERED = Topic("well types", dict[str, Kind]).at("cluster")
PREDICTED = Topic("well types", dict[str, Prediction]).at("classifier")
COMPARISON = Topic("comparisons", list[ComparedMethod]).at("classifiers")


def types(connection: Connection) -> dict[str, WellType]:
    """By well. A tested well's type is its cluster's."""
    found = {
        name: WellType(own.type, "classifier", {"high": own.high, "medium": own.medium, "low": own.low})
        for name, own in (PREDICTED.get(connection) or {}).items()
    }
    for name, kind in (CLUSTERED.get(connection) or {}).items():
        found[name] = WellType(kind, "cluster", found[name].chances if name in found else {})
    return found
