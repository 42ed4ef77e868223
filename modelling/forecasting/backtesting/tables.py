"""A backtest's forecasts, scored overall and by lead, well and age."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, cast

import numpy as np

from wells.modelling.curves.statistics import HIGH, LOW, MEAN, MIDDLE
from wells.modelling.forecasting import scores
from wells.modelling.records.experiments import BacktestTables, Example, ScoreRow
from wells.store.histories import Array, Histories
from wells.store.measurements import PHASES

_AGES = {
    "under 6 months": (0, 183),
    "6 to 12 months": (183, 365),
    "1 to 3 years": (365, 1096),
    "over 3 years": (1096, np.inf),
}
_LEADS = (1, 2, 3, 5, 8, 12, 18, 24, 30, 45, 60, 90)


def _r2(point: Array, actual: Array, well: Array) -> float:
    """Equation 22 for each well, as the paper reports it; then for the typical well."""
    seen = ~np.isnan(actual + point)
    count, total, squares, missed = (
        np.bincount(well, np.where(seen, each, 0).sum(axis=1))
        for each in (seen, actual, actual**2, (actual - point) ** 2)
    )
    spread = squares - total**2 / count.clip(1)
    varied = spread > 1e-9 * squares
    return scores.typical(1 - missed[varied] / spread[varied])


def _measures(forecast: Array, actual: Array, well: Array) -> dict[str, float | None]:
    miss = actual - forecast[:, MIDDLE]
    miss = miss[~np.isnan(miss)]
    figures = {
        "mae": np.abs(miss).mean(),
        "rmse": np.sqrt((miss**2).mean()),
        "r2": _r2(forecast[:, MIDDLE], actual, well),
        "wape": scores.wape(forecast[:, MIDDLE], actual, well),
        "bias": scores.bias(forecast[:, MEAN], actual, well),
        "coverage": scores.coverage(forecast[:, LOW], forecast[:, HIGH], actual),
    }
    return {name: float(f"{value:.5g}") if np.isfinite(value) else None for name, value in figures.items()}


@dataclass(frozen=True)
class Outcome:
    """Rates per day. Forecasts are (origins, phase, STATISTICS, lead); actuals lack the third axis."""

    histories: Histories
    origins: Array
    split: Array
    actual: Array
    forecasts: dict[str, Array]

    def scored(self, rows: Array, leads: slice, **labels: Any) -> Iterator[ScoreRow]:
        well = self.histories.owner(self.origins[rows])
        for index, phase in enumerate(PHASES):
            actual = self.actual[rows, index, leads]
            for method, forecast in self.forecasts.items():
                own = forecast[rows, index, :, leads]
                if (actual + 0 * own[:, MIDDLE] > 0).any():
                    yield cast(
                        ScoreRow, {**labels, "phase": phase, "method": method, **_measures(own, actual, well)}
                    )

    def summary(self) -> list[ScoreRow]:
        longest = self.actual.shape[-1]
        horizons = self.histories.cadence.learning.horizons_within(longest)
        return [
            row
            for split in dict.fromkeys(self.split.tolist())
            for horizon in horizons
            for row in self.scored(self.split == split, slice(horizon), split=split, horizon=horizon)
        ]


def of(outcome: Outcome, learning_curve: list[ScoreRow]) -> BacktestTables:
    """The tables by lead, well and age use the first split: held-out wells, if there are any."""
    histories, main = outcome.histories, outcome.split == outcome.split[0]
    well = histories.owner(outcome.origins)
    age = (outcome.origins - histories.bounds[well]) * histories.cadence.days
    everything = slice(None)
    return BacktestTables(
        learning_curve=learning_curve,
        summary=outcome.summary(),
        lead=[
            row
            for lead in _LEADS
            if lead <= outcome.actual.shape[-1]
            for row in outcome.scored(main, slice(lead - 1, lead), lead=lead)
        ],
        well=[
            row
            for each in np.unique(well[main])
            for row in outcome.scored(main & (well == each), everything, well=histories.names[each])
        ],
        age=[
            row
            for name, (low, high) in _AGES.items()
            for row in outcome.scored(main & (age >= low) & (age < high), everything, age=name)
        ],
        example=_example(outcome, np.flatnonzero(main & (well == np.bincount(well[main]).argmax()))),
    )


def _example(outcome: Outcome, rows: Array) -> Example:
    """Actual and predicted rates of the well with most origins, each period from its latest origin."""
    histories = outcome.histories
    well = int(histories.owner(outcome.origins[rows[0]]))
    forecast, horizon = next(iter(outcome.forecasts.values())), outcome.actual.shape[-1]
    predicted = np.full((len(PHASES), histories.lengths[well] + horizon), np.nan)
    for row in rows:
        start = outcome.origins[row] - histories.bounds[well] + 1
        predicted[:, start : start + horizon] = forecast[row, :, MIDDLE]
    shown = slice(max(0, histories.lengths[well] - 720), histories.lengths[well])
    curves = {
        phase: [
            histories.rates[phase][histories.span(well)][shown].tolist(),
            predicted[index, shown].tolist(),
        ]
        for index, phase in enumerate(PHASES)
        if phase != "oil" or np.nansum(histories.rates[phase][histories.span(well)])
    }
    return Example(histories.names[well], histories.periods(well)[shown].astype(str).tolist(), **curves)
