"""Stored backtests and searches."""

from datetime import date
from typing import Literal, NotRequired, TypedDict

from msgspec import Struct

from wells.store.cadences import Cadence
from wells.store.documents import Topic

from .presets import Changes

TYPICAL_WELL = "WAPE, bias and R² are trimmed means over wells: the tenth at each end is left out."
LOOK_BACK_TERMS = (
    "In percent: error is the wells' summed misses of P50 over their volume, and total is the miss of their"
    " summed means. Below and above are the flowing wells that made less than P90 or more than P10;"
    " 10 is right."
)
MEASURES: tuple[Literal["mae", "rmse", "r2", "wape", "bias", "coverage"], ...] = (
    "mae",
    "rmse",
    "r2",
    "wape",
    "bias",
    "coverage",
)


class ScoreRow(TypedDict):
    """A row of a backtest's table. Which of the first keys it has depends on the table."""

    split: NotRequired[str]
    horizon: NotRequired[int]
    lead: NotRequired[int]
    well: NotRequired[str]
    age: NotRequired[str]
    training_wells: NotRequired[int]
    phase: str
    method: str
    mae: float | None
    rmse: float | None
    r2: float | None
    wape: float | None
    bias: float | None
    coverage: float | None


class Example(Struct, frozen=True):
    """One well's rates, by phase: [actual, predicted]."""

    well: str
    dates: list[str]
    gas: list[list[float]]
    water: list[list[float]]
    oil: list[list[float]] = []

    @property
    def by_phase(self) -> dict[str, list[list[float]]]:
        curves = {"gas": self.gas, "water": self.water, "oil": self.oil}
        return {phase: own for phase, own in curves.items() if own}


class BacktestTables(Struct, frozen=True):
    summary: list[ScoreRow]
    lead: list[ScoreRow]
    well: list[ScoreRow]
    age: list[ScoreRow]
    example: Example
    learning_curve: list[ScoreRow] = []


class LookBackScore(Struct, frozen=True):
    """See LOOK_BACK_TERMS."""

    phase: str
    method: str
    wells: int
    error: float
    total: float
    below: float | None
    above: float | None


class LookBack(Struct, frozen=True):
    cut: date  # the last day that was known
    months: int
    trained: bool
    scores: list[LookBackScore]


class Trial(Struct, frozen=True):
    wape: float
    settings: Changes  # those that were searched


class Study(Struct, frozen=True):
    fixed: Changes  # the options that `tune` was given
    revision: str  # of the data when it began
    trials: list[Trial]


BACKTESTS = Topic("backtests", BacktestTables)  # by cadence
LOOK_BACKS = Topic("look-backs", LookBack)  # by their length
STUDIES = Topic("studies", Study)


def study_key(cadence: Cadence, preset: str) -> str:
    return f"{cadence.name} {preset}"
