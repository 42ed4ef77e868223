"""Model cards: all that a model has learned besides its weights, and how it scored."""

from datetime import date
from typing import ClassVar

from msgspec import Struct, field

from .settings import Settings

Matrix = list[list[float]]


class HeldOutError(Struct, frozen=True):
    """WAPE in percent."""

    phase: str
    horizon: int
    model: float
    last_value: float = field(name="last value")
    base_model: float | None = field(name="base model", default=None)

    @property
    def by_method(self) -> dict[str, float]:
        base = {} if self.base_model is None else {"base model": self.base_model}
        return {"model": self.model, **base, "last value": self.last_value}


class ForecasterCard(Struct, frozen=True, kw_only=True):
    RENEWED_BY: ClassVar[str] = "wells train"

    settings: Settings
    inputs: int = 1  # a card that names no version has the first
    curves: dict[str, Matrix]  # losses (point, phase), for "training" and "validation"
    task_weights: list[float]  # by phase, as shares
    cross_stitch: list[Matrix]  # by layer
    scaler: Matrix = []  # [offset, spread] by phase, where windows are not scale-free
    # The rest is of a model that has seen a field.
    wells: int = 0
    last_date: date | None = None
    held_out: str = ""
    scores: list[HeldOutError] = []
    kept: list[float] = []  # by phase, the share of the adaptation in the near term
    kept_long_term: list[float] = []  # and beyond it
    attention: Matrix = []  # (phase, step)

    @property
    def is_current(self) -> bool:
        return self.inputs == self.settings.recipe.inputs_version


class Scale(Struct, frozen=True):
    """A piecewise linear map from an indicator's numbers to scores."""

    knots: list[float]
    scores: list[float]
    means: dict[str, float] | None = None  # each category's number, for a text indicator


class TypeScore(Struct, frozen=True):
    type: str
    wells: int
    precision: float
    recall: float
    f1: float


class Agreement(Struct, frozen=True):
    """Of predicted types with the clustering's."""

    accuracy: float
    majority: float  # the accuracy of always saying the commonest type
    loss: float
    by_type: list[TypeScore]
    confusion: list[list[int]]  # a row for each true type
    by_fold: list[float] = []  # accuracies


class Ranking(Struct, frozen=True):
    """Of expected against actual log productivity, on held-out wells."""

    rank_correlation: float
    r2: float
    coverage: float  # of the range, where 0.8 is right


class Variant(Agreement, frozen=True, kw_only=True):
    """The network for one state of knowledge."""

    inputs: list[str]
    temperature: float
    curves: dict[str, list[float]]


class ClassifierOptions(Struct, frozen=True):
    preset: str = "default"
    seed: int = 0
    epochs: int = 100  # where the network is not taught
    group: str | None = None  # an attribute whose wells are held out together
    folds: int = 1  # more than one: the scores come from cross-validation
    repeats: int = 1  # of that cross-validation


class ClassifierCard(Struct, frozen=True, kw_only=True):
    # Raise this with any change to types/indicators.py or encoding.py that changes what a network sees.
    CURRENT_INPUTS: ClassVar[int] = 2
    RENEWED_BY: ClassVar[str] = "wells classify"

    options: ClassifierOptions = field(name="recipe")
    inputs: int = 1
    target: str
    wells: int
    encoder: dict[str, Scale]
    variants: dict[str, Variant]
    ranges: dict[str, tuple[float, float]] = {}  # of the numeric indicators, in training
    categories: dict[str, list[str]] = {}  # of the others
    ranking: Ranking | None = None

    @property
    def is_current(self) -> bool:
        return self.inputs == self.CURRENT_INPUTS


Card = ForecasterCard | ClassifierCard
