"""Everything that defines a forecaster before it has learned anything."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from wells.store.cadences import CADENCES, Cadence
from wells.store.errors import UsageError
from wells.store.measurements import PHASES

from . import presets
from .presets import PRESETS, Changes, ForecasterRecipe

CHOICES = {
    "cadence": tuple(CADENCES),
    "preset": tuple(PRESETS),
    "cell": ("gru", "lstm", "bigru", "bilstm"),
    "scaling": ("level", "minmax", "zscore"),
    **{f"{phase}_activation": ("tanh", "sigmoid", "relu") for phase in PHASES},
}
BOUNDS = {
    **{f"{part}_layers": (1, 5) for part in (*PHASES, "shared")},
    **{f"{part}_units": (4, 256) for part in (*PHASES, "shared")},
    "history": (3, 50),
    "horizon": (1, 90),
    "learning_rate": (1e-5, 0.1),
    "steps": (1, 100_000),
    "pretrain_steps": (0, 1_000_000),
    "epochs": (1, 10_000),
    "seed": (0, 2**31 - 1),
}


@dataclass(frozen=True)
class Settings:
    cadence: str = "daily"
    preset: str = "default"
    cell: str = "gru"
    scaling: str = "level"
    gas_layers: int = 1
    gas_units: int = 32
    gas_activation: str = "tanh"
    water_layers: int = 1
    water_units: int = 32
    water_activation: str = "tanh"
    oil_layers: int = 1
    oil_units: int = 16
    oil_activation: str = "tanh"
    shared_layers: int = 3
    shared_units: int = 128
    history: int = 7  # single periods in; the default preset adds coarser steps before them
    horizon: int = 90
    recurrent: bool = True
    attention: bool = True
    cross_stitch: bool = True
    uncertainty: bool = True
    single_task: bool = False
    pressure: bool = True
    learning_rate: float = 0.003
    steps: int = 150  # default preset: batches of the field's windows, in each fold
    pretrain_steps: int = 3000  # default preset, where no shipped base model fits the network
    epochs: int = 500  # paper preset
    seed: int = 0

    def __post_init__(self) -> None:
        for name, allowed in CHOICES.items():
            if (value := getattr(self, name)) not in allowed:
                raise UsageError(f"{name} is {value!r}; use one of {', '.join(allowed)}.")
        for name, (low, high) in BOUNDS.items():
            if not low <= (value := getattr(self, name)) <= high:
                raise UsageError(f"{name} is {value}; use a value from {low} to {high}.")
        if self.scaling not in self.recipe.scalings:
            raise UsageError("Scaling by minmax or zscore goes with --preset paper, and only so.")

    @classmethod
    def of(cls, cadence: Cadence, preset: str = "default", changes: Changes | None = None) -> Settings:
        """A preset for one cadence, with changes."""
        _check_names(changes or {})
        recipe = presets.named(preset).forecaster
        values: dict[str, Any] = recipe.settings | recipe.settings_by_cadence.get(cadence.name, {})
        values |= changes or {}
        return cls(cadence.name, preset, **values)

    @property
    def recipe(self) -> ForecasterRecipe:
        return PRESETS[self.preset].forecaster

    @property
    def changes(self) -> dict[str, Any]:
        """How these settings differ from their preset."""
        usual = asdict(Settings.of(CADENCES[self.cadence], self.preset))
        return {name: value for name, value in asdict(self).items() if value != usual[name]}

    @property
    def fits_base_model(self) -> bool:
        """Whether the shipped weights belong to this network. If not, it is an experiment."""
        return not PRESETS[self.preset].experiment and self.changes.keys() <= {"seed", "steps"}

    @property
    def label(self) -> str:
        changed = [f"{name}={value}" for name, value in self.changes.items() if name != "seed"]
        return " ".join([self.preset, *changed])


def _check_names(changes: Mapping[str, object]) -> None:
    known = [name for name in asdict(Settings()) if name not in ("cadence", "preset")]
    if unknown := changes.keys() - known:
        raise UsageError(f"There is no setting {min(unknown)!r}. The settings are: {', '.join(known)}.")


def parse(texts: dict[str, str]) -> Changes:
    """Settings given as text, each in its own type."""
    _check_names(texts)
    usual, parsed = asdict(Settings()), {}
    for name, text in texts.items():
        kind = type(usual[name])
        try:
            parsed[name] = {"true": True, "false": False}[text.lower()] if kind is bool else kind(text)
        except KeyError, ValueError:
            raise UsageError(f"{name} is {text!r}; it takes a value like {usual[name]}.") from None
    return parsed
