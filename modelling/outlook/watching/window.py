"""Wells' last periods side by side, and earlier forecasts aligned with them."""

from functools import cached_property

import numpy as np
from msgspec import Struct

from wells.modelling.curves.statistics import LOW, MIDDLE, Band
from wells.modelling.forecasting.features.array_math import divide, gather, medians
from wells.modelling.forecasting.model import Forecaster, Predictor
from wells.store.cadences import Cadence
from wells.store.histories import Array, Histories
from wells.store.measurements import PHASES

GAS, WATER = PHASES.index("gas"), PHASES.index("water")


class Known(Struct, frozen=True):
    """What engineers and the rest of the field add to the wells' histories."""

    own: Array | None = None  # typed gas rates by position. Where not NaN, they stand in for the model's
    explained: Array | int = -1  # (ends,) the position of the last explanation
    changed: Array | int = -1  # (ends,) and of that or the last workover's end, whichever is later
    field_uptime: float = np.nan  # the share of a period for which the field's typical well is on


def window_width(cadence: Cadence) -> int:
    return cadence.watching.longest + 2 * cadence.watching.level


def run_length(mask: Array) -> Array:
    """How many of each row's last cells are true."""
    return np.where(mask.all(axis=1), mask.shape[1], mask[:, ::-1].argmin(axis=1))


def trailing_medians(values: Array, count: int) -> Array:
    """Of each cell and those before it, skipping NaN."""
    padded = np.pad(values.astype(np.float32), ((0, 0), (count - 1, 0)), constant_values=np.nan)
    return medians(np.lib.stride_tricks.sliding_window_view(padded, count, axis=1))


class Window:
    """Arrays are (ends, width), with each end in the last column. NaN is not reported."""

    def __init__(self, model: Forecaster, histories: Histories, ends: Array, known: Known) -> None:
        self.model, self.histories, self.ends, self.known = model, histories, ends, known
        self.rules, level = histories.cadence.watching, histories.cadence.watching.level
        self.start = histories.bounds[histories.owner(ends)]
        self.width = window_width(histories.cadence)
        self.back = np.arange(self.width)[::-1]  # how many periods before the end each column is
        self.positions = ends[:, None] - self.back
        # After a change, a forecast needs a few readings to take on the new level.
        settled = np.where(known.changed >= self.start, known.changed + level // 2, 0)
        self.first_origin = np.maximum(self.start + 2, settled)
        self.gas, self.water = (self.of(histories.rates[phase]) for phase in ("gas", "water"))
        self.uptime = self.of(histories.series["uptime"]) if "uptime" in histories.series else None

    def of(self, values: Array, rows: Array | slice = slice(None)) -> Array:
        """From values by position."""
        return gather(values, self.positions[rows], self.positions[rows] >= self.start[rows, None])

    def before(self, values: Array, periods: Array) -> Array:
        """(rows,) the median of the positive `values` (rows, width) shortly before their last `periods`."""
        columns = self.width - periods[:, None] - np.arange(1, 2 * self.histories.cadence.watching.level)
        picked = np.take_along_axis(values, columns.clip(0), axis=1)
        return medians(np.where(picked > 0, picked, np.nan))

    def time_on(self, rows: Array, periods: Array) -> Array:
        """(rows, width) as a share of what was usual before the last `periods`."""
        flowing = self.gas[rows] > 0
        if self.uptime is None:
            return flowing
        uptime = np.where(self.uptime[rows] > 0, self.uptime[rows], np.nan)
        return np.asarray(flowing * np.nan_to_num(uptime / self.before(uptime, periods)[:, None], nan=1))

    @cached_property
    def _predictor(self) -> Predictor:
        return self.model.build_predictor(self.histories)

    def _predict_periods(self, origins: Array, period_count: int) -> Array:
        """Return shape (origins, phase, STATISTICS, period), with the band of one period."""
        outputs = self._predictor(origins).sample_periods(self.histories.cadence, period_count)
        return Band.DAY.select_statistics(outputs)

    def forecasts(self, rows: Array, back: Array) -> Array:
        """Made `back` (rows,) periods ago: (rows, phase, STATISTICS, last columns), NaN before."""
        longest = self.rules.looks_back[-1]
        rates = self._predict_periods(self.ends[rows] - back, longest)
        lead = (back[:, None] - np.arange(longest, 0, -1))[:, None, None]
        aligned = np.where(lead >= 0, np.take_along_axis(rates, lead.clip(0, longest - 1), axis=-1), np.nan)
        if self.known.own is not None:
            own, gas = self.of(self.known.own, rows)[:, None, -longest:], aligned[:, GAS]
            aligned[:, GAS] = np.where(np.isnan(own + gas), gas, own)
        return aligned

    def expected(self, rows: Array, back: Array) -> Array:
        """The gas P90 and P50 (2, rows, width) that were forecast `back` (rows,) periods ago; NaN before.

        Past the near term they go on harmonically, q / (1 + D t), with the decline D of its last third.
        """
        if not len(rows):
            return np.zeros((2, 0, self.width))
        origins = np.maximum(self.ends[rows] - back, self.start[rows])
        near_term = self._predict_periods(origins, self.histories.cadence.learning.near_term)
        rates = near_term[:, GAS, [LOW, MIDDLE]].swapaxes(0, 1)
        last, lead = rates.shape[-1] - 1, (self.ends[rows] - origins)[:, None] - self.back - 1
        third = max(1, last // 3)
        decline = np.nan_to_num(divide(rates[1, :, last - third], rates[1, :, last]) - 1).clip(0) / third
        aligned = np.take_along_axis(rates, lead.clip(0, last)[None], axis=-1)
        aligned = np.where(lead >= 0, aligned / (1 + decline[:, None] * (lead - last).clip(0)), np.nan)
        if self.known.own is not None:
            own = self.of(self.known.own, rows)
            aligned = np.where(np.isnan(own + aligned), aligned, own)
        return aligned
