"""Rolling-origin backtests. Each model is fitted inside its fold, on nothing that it is judged on."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from wells.modelling.curves import fitting
from wells.modelling.curves.statistics import Band, without_band
from wells.modelling.field.opening import open_field
from wells.modelling.field.where import Where
from wells.modelling.forecasting import scores
from wells.modelling.forecasting.model import CurveForecaster, Forecaster
from wells.modelling.forecasting.training import holdout
from wells.modelling.forecasting.training import train as training
from wells.modelling.records import presets
from wells.modelling.records.experiments import BACKTESTS, TYPICAL_WELL, BacktestTables, ScoreRow
from wells.modelling.records.presets import PRESETS, Changes, Setting
from wells.modelling.records.settings import CHOICES, Settings
from wells.modelling.runtime.folds import assign
from wells.store import attributes
from wells.store.cadences import DAILY
from wells.store.database import Location
from wells.store.errors import UsageError, WellsError
from wells.store.histories import Array, Histories
from wells.store.measurements import PHASES
from wells.store.progress import Progress, part, silent
from wells.store.table import Result, Table

from . import tables
from .tables import Outcome

_MOST_ORIGINS = 3000  # in one split
_COMPARISONS: dict[str, dict[str, Changes]] = {
    "cells": {cell: {"cell": cell} for cell in CHOICES["cell"]},
    "presets": {preset: {} for preset in PRESETS},
    "ablations": {
        "all parts": {},
        "no attention": {"attention": False},
        "no recurrent encoder": {"recurrent": False},
        "no cross-stitch": {"cross_stitch": False},
        "no uncertainty weights": {"uncertainty": False},
        "single task": {"single_task": True},
        "no pressure": {"pressure": False},
    },
}
_VIEWS: dict[str, Callable[[BacktestTables], list[ScoreRow]]] = {
    "summary": lambda found: found.summary,
    "lead": lambda found: found.lead,
    "well": lambda found: found.well,
    "age": lambda found: found.age,
}


@dataclass(frozen=True)
class Backtest(Result):
    """`details` holds, by cadence, every table of the result."""

    details: dict[str, BacktestTables]


@dataclass(frozen=True)
class Fold:
    split: str
    learning: Histories
    origins: Array  # in the whole field's histories


def rolling_origins(histories: Histories) -> Array:
    """Evenly spaced reported periods that have some past and some future."""
    first, stride = histories.cadence.learning.first_origin, histories.cadence.learning.origin_stride
    age = np.arange(histories.bounds[-1]) - np.repeat(histories.bounds[:-1], histories.lengths) + 1
    usable = (age >= first) & ((age - first) % stride == 0)
    usable &= histories.series["gas"] > 0
    usable[histories.ends] = False
    origins = np.flatnonzero(usable)
    return origins[:: 1 + len(origins) // _MOST_ORIGINS]


def well_folds(histories: Histories, groups: list[str], count: int, seed: int) -> list[Fold]:
    if len(set(groups)) < 2:
        return []
    fold = assign(len(groups), count, seed, groups=np.array(groups))
    origins = rolling_origins(histories)
    return [
        Fold(
            "held-out wells",
            histories.select(np.flatnonzero(fold != k)),
            origins[fold[histories.owner(origins)] == k],
        )
        for k in np.unique(fold)
    ]


def later_fold(histories: Histories) -> Fold:
    """Learns from the field up to the date by which 70% of its periods had passed."""
    periods = np.sort(histories.period_at(np.arange(histories.bounds[-1])))
    cutoff = periods[int(0.7 * len(periods))]
    known = (cutoff - histories.first).astype(int) + 1
    origins = rolling_origins(histories)
    origins = origins[(histories.period_at(origins) >= cutoff) & (known[histories.owner(origins)] > 0)]
    return Fold("later history", histories.select(np.flatnonzero(known > 0), known[known > 0]), origins)


def baselines(histories: Histories, origins: Array, horizon: int) -> dict[str, Array]:
    """Point forecasts of shape (origins, phase, lead)."""
    well = histories.owner(origins)
    known = origins - histories.bounds[well] + 1
    arps = []
    for rows in np.array_split(np.arange(len(origins)), 1 + len(origins) // 500):
        past = histories.select(well[rows], known[rows])
        arps.append(np.stack([fitting.plain_forecast(past, phase, horizon) for phase in PHASES], axis=1))
    last = np.repeat(scores.last_value(histories, origins)[..., None], horizon, axis=-1)
    return {"last value": last, "Arps": np.concatenate(arps)}


@dataclass(frozen=True)
class _Plan:
    histories: Histories
    variants: dict[str, Settings | None]  # None: the base model as shipped
    shipped: bool
    horizon: int

    def predict(self, settings: Settings | None, folds: list[Fold], progress: Progress) -> Array:
        parts = []
        for index, fold in enumerate(folds):
            if settings is None:
                model: Forecaster = CurveForecaster.load_base(self.histories.cadence)
            else:
                model = training.fit(fold.learning, settings, part(progress, index, len(folds)), self.shipped)
            outputs = model.predict_periods(self.histories, fold.origins, self.horizon)
            parts.append(Band.DAY.select_statistics(outputs))
        return np.concatenate(parts)

    def outcome(self, folds: list[Fold], forecasts: dict[str, Array]) -> Outcome:
        origins = np.concatenate([fold.origins for fold in folds])
        for name, point in baselines(self.histories, origins, self.horizon).items():
            forecasts[name] = without_band(point[:, :, None])
        actual = scores.get_future_rates(self.histories, origins, self.horizon)
        split = np.concatenate([[fold.split] * len(fold.origins) for fold in folds])
        return Outcome(self.histories, origins, split, actual, forecasts)

    def learning_curve(self, fold: Fold, progress: Progress) -> Iterator[ScoreRow]:
        """The paper's Figure 8: the error on the same wells, as more wells are learned from."""
        name, settings = next(iter(self.variants.items()))
        order = np.random.default_rng(0).permutation(holdout.long_enough(fold.learning))
        sizes = np.unique(np.geomspace(1, len(order), 5).round().astype(int))
        for index, size in enumerate(sizes):
            smaller = [replace(fold, learning=fold.learning.select(np.sort(order[:size])))]
            forecast = self.predict(settings, smaller, part(progress, index, len(sizes)))
            for row in self.outcome(smaller, {name: forecast}).summary():
                if row["horizon"] == self.horizon and row["method"] != "Arps":
                    yield {**row, "training_wells": int(size)}


def backtest(
    *,
    preset: str = "default",
    folds: int = 3,
    group: str | None = None,
    compare: str | None = None,
    learning_curve: bool = False,
    train: bool = True,
    by: str = "summary",
    cadence: str | None = None,
    where: Where = None,
    db: Location = None,
    progress: Progress = silent,
    **settings: Setting,
) -> Backtest:
    """Accuracy on held-out wells and on later history, beside last value and Arps.

    `group` is an attribute whose wells share a fold. `by` picks the table: summary, lead, well, age.
    The result is stored for `metrics`, unless `where` chooses a part of the field.
    """
    if compare not in (None, *_COMPARISONS) or by not in _VIEWS or folds < 2:
        raise UsageError(
            f"Compare {', '.join(_COMPARISONS)}; view by {', '.join(_VIEWS)}; use 2 or more folds."
        )
    if not train and (compare or learning_curve or presets.named(preset).experiment):
        raise UsageError("--no-train scores the base model alone, so it has nothing to compare.")
    seed = Settings.of(DAILY, preset, settings).seed
    with open_field(db, where=where) as field:
        samples = training.samples(field, cadence)
        labels = attributes.labels(field.connection, group) if group else {}
    details = {}
    for index, sample in enumerate(samples):
        histories, name = sample.histories, sample.histories.cadence.name
        variants = {
            label: Settings.of(
                histories.cadence, label if compare == "presets" else preset, settings | changes
            )
            for label, changes in _COMPARISONS.get(compare or "", {"model": {}}).items()
        }
        horizon = min(each.horizon for each in variants.values())
        chosen: dict[str, Settings | None] = {**variants} if train else {"base model": None}
        plan = _Plan(histories, chosen, compare in (None, "presets"), horizon)
        if train:
            parts = well_folds(
                histories, [labels.get(well.id, well.name) for well in sample.wells], folds, seed
            )
        else:  # the base model has seen none of the wells
            parts = [Fold("held-out wells", histories, rolling_origins(histories))]
        parts.append(later_fold(histories))
        details[name] = _run(plan, parts, learning_curve, part(progress, index, len(samples)))
        if not where:
            BACKTESTS.save(db, name, details[name])
    rows = [{"cadence": name, **row} for name, found in details.items() for row in _VIEWS[by](found)]
    return Backtest(Table.of_records(rows), details, notes=[TYPICAL_WELL])


def _run(plan: _Plan, folds: list[Fold], learning_curve: bool, progress: Progress) -> BacktestTables:
    folds = [fold for fold in folds if len(fold.origins) and len(holdout.long_enough(fold.learning))]
    if not folds:
        raise WellsError("The histories are too short for a backtest. It needs about 100 days or 24 months.")
    count = len(plan.variants) + learning_curve
    forecasts = {
        name: plan.predict(settings, folds, part(progress, index, count))
        for index, (name, settings) in enumerate(plan.variants.items())
    }
    curve = plan.learning_curve(folds[0], part(progress, count - 1, count)) if learning_curve else ()
    return tables.of(plan.outcome(folds, forecasts), list(curve))
