"""Dividing a field into what a model learns from and what judges it."""

from dataclasses import dataclass

import numpy as np

from wells.modelling.forecasting import scores
from wells.modelling.records.cards import HeldOutError
from wells.modelling.records.settings import Settings
from wells.modelling.runtime import folds
from wells.store.errors import WellsError
from wells.store.histories import Array, Histories
from wells.store.measurements import PHASES

_FOLDS = 3


def long_enough(histories: Histories) -> Array:
    """The wells with enough gas to learn from."""
    flowing = np.add.reduceat(histories.series["gas"] > 0, histories.bounds[:-1], dtype=int)
    return np.flatnonzero(flowing >= histories.cadence.learning.shortest)


def trainable(histories: Histories) -> Histories:
    wells = long_enough(histories)
    if not len(wells):
        cadence = histories.cadence
        raise WellsError(
            f"Training needs a {cadence.name} well with {cadence.learning.shortest} periods of gas."
            " Until then, `wells forecast` uses the base model."
        )
    return histories.select(wells)


@dataclass(frozen=True)
class Split:
    """Masks over the positions of a `Histories`."""

    learn: Array
    judge: Array


def splits(histories: Histories, seed: int) -> tuple[list[Split], str]:
    """Folds of whole wells; or, with too few wells, the last 30% of each history."""
    lengths = histories.lengths
    if len(histories) >= _FOLDS:
        fold = np.repeat(folds.assign(len(histories), _FOLDS, seed), lengths)
        return [Split(fold != each, fold == each) for each in range(_FOLDS)], "held-out wells"
    age = np.arange(lengths.sum()) - np.repeat(histories.bounds[:-1], lengths)
    late = age >= np.repeat(lengths * 0.7, lengths)
    return [Split(~late, late)], "later history"


def single_split(histories: Histories, seed: int) -> tuple[Histories, Array, str]:
    """The paper's 8:2 split by wells: what to learn from, and a mask of the positions to judge."""
    if len(histories) < _FOLDS:
        (split,), name = splits(histories, seed)
        early = np.add.reduceat(split.learn, histories.bounds[:-1], dtype=int)
        return histories.select(np.arange(len(histories)), early), split.judge, name
    judged = folds.held_out(len(histories), 0.2, seed)
    return histories.select(np.flatnonzero(~judged)), np.repeat(judged, histories.lengths), "held-out wells"


def judging_origins(histories: Histories, allowed: Array, rng: np.random.Generator) -> Array:
    """Up to 4,000 flowing periods that have a future."""
    usable = allowed & (histories.rates["gas"] > 0)
    usable[histories.ends] = False
    return np.sort(rng.permutation(np.flatnonzero(usable))[:4000])


def errors(
    histories: Histories, origins: Array, settings: Settings, model: Array, base: Array | None = None
) -> list[HeldOutError]:
    """Of the model's and the base model's point forecasts (origins, phase, lead), and of the last value."""
    actual = scores.get_future_rates(histories, origins, settings.horizon)
    well, last = histories.owner(origins), scores.last_value(histories, origins)[..., None]

    def wape(point: Array, phase: int, horizon: int) -> float:
        return scores.wape(point[:, phase, :horizon].clip(0), actual[:, phase, :horizon], well)

    horizons = histories.cadence.learning.horizons_within(settings.horizon)
    return [
        HeldOutError(
            phase,
            horizon,
            model=wape(model, index, horizon),
            last_value=wape(last, index, horizon),
            base_model=None if base is None else wape(base, index, horizon),
        )
        for index, phase in enumerate(PHASES)
        if (actual[:, index] > 0).any()
        for horizon in horizons
    ]
