"""The presets: every way in which the papers' own recipes differ from ours."""

from msgspec import Struct

from wells.store.errors import UsageError

Setting = bool | int | float | str
Changes = dict[str, Setting]  # to the fields of `Settings`


class ForecasterRecipe(Struct, frozen=True):
    settings: Changes
    settings_by_cadence: dict[str, Changes]
    scalings: tuple[str, ...]
    # Raise this with any change to the preset's features: models with another number are no longer served.
    inputs_version: int
    trial_budget: Changes  # `tune` trains briefly
    searched_horizons: tuple[int, int] | None


class TypingRecipe(Struct, frozen=True):
    by_rank: bool  # normal scores by rank; else z-scores
    weighted: bool  # indicators count by importance, and productivity by its weight
    most_neighbours: int
    settles: bool  # each well ends at its nearest cluster centre
    taught: bool  # the CNN learns from made-up wells too; else from epochs over the real ones
    expects: bool  # for an untested well, the CNN sees its expected productivity
    small_field: int  # tested wells below which the scores come from repeated cross-validation
    dropout: float
    held_out: float  # share of the wells


class Preset(Struct, frozen=True):
    name: str
    experiment: bool  # its results are stored apart, and served only on request
    forecaster: ForecasterRecipe
    typing: TypingRecipe


DEFAULT = Preset(
    "default",
    experiment=False,
    forecaster=ForecasterRecipe(
        settings={},
        settings_by_cadence={"monthly": {"horizon": 12, "history": 9}},
        scalings=("level",),
        inputs_version=4,
        trial_budget={"pretrain_steps": 400, "steps": 100},
        searched_horizons=None,
    ),
    typing=TypingRecipe(
        by_rank=True,
        weighted=True,
        most_neighbours=60,
        settles=True,
        taught=True,
        expects=True,
        small_field=500,
        dropout=0.0,
        held_out=0.2,
    ),
)
PAPER = Preset(
    "paper",
    experiment=True,
    forecaster=ForecasterRecipe(
        settings={
            "scaling": "minmax",
            "gas_layers": 5,
            "gas_units": 45,
            "gas_activation": "sigmoid",
            "water_layers": 2,
            "water_units": 100,
            "water_activation": "relu",
            "shared_layers": 5,
            "shared_units": 100,
            "history": 10,
            "horizon": 5,
            "pressure": False,
            "learning_rate": 0.001,
        },
        settings_by_cadence={},
        scalings=("minmax", "zscore"),
        inputs_version=2,
        trial_budget={"epochs": 20},
        searched_horizons=(5, 30),
    ),
    typing=TypingRecipe(
        by_rank=False,
        weighted=False,
        most_neighbours=8,
        settles=False,
        taught=False,
        expects=False,
        small_field=0,
        dropout=0.5,
        held_out=0.3,
    ),
)
PRESETS = {each.name: each for each in (DEFAULT, PAPER)}


def named(name: str) -> Preset:
    if name not in PRESETS:
        raise UsageError(f"preset is {name!r}; use {' or '.join(PRESETS)}.")
    return PRESETS[name]
