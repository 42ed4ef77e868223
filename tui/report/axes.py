"""A chart's axis: where a value lies on it, and round values to label."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import NamedTuple

import numpy as np

from wells.store.histories import Array, later

from . import text

_DATE_STEPS = (
    *(("D", n) for n in (1, 2, 7, 14)),
    *(("M", n) for n in (1, 2, 3, 6)),
    *(("Y", n) for n in (1, 2, 5, 10, 20, 50)),
)
_DAYS = {"D": 1, "M": 30.4, "Y": 365.25}
# The round numbers that lie about evenly on a log scale, for so many ticks to a decade.
_ROUND_ON_LOG = {
    10: (1, 1.25, 1.6, 2, 2.5, 3.2, 4, 5, 6.3, 8),
    5: (1, 1.6, 2.5, 4, 6.3),
    3: (1, 2, 5),
    2: (1, 3),
    1: (1,),
}
_SHORTEST_LOG = 0.3  # decades
_FEW_ROWS = 6
_MID_ROW = 0.375  # of a row's height: the middle of the second of its four dots


class _Spacing(NamedTuple):
    """A tick at each multiple of `step`, every so many `rows`. On a log axis, a step is in decades."""

    step: float
    rows: int

    @property
    def per_row(self) -> float:
        return self.step / self.rows

    def first_row(self, low: float) -> int:
        """Counted from the value 0."""
        return math.floor(low / self.per_row + _MID_ROW)


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    log: bool = False
    dates: bool = False

    def share(self, values: Array | float) -> Array:
        """0 at the low end and 1 at the high. On a log axis, zero lies at the low end."""
        low, high, values = self.low, self.high, np.asarray(values, float)
        if self.log:
            low, high, values = np.log(low), np.log(high), np.log(values.clip(low))
        return np.asarray((values - low) / ((high - low) or 1))

    def on_rows(self, rows: int) -> tuple[Axis, dict[int, str]]:
        """Widened until round values lie on evenly spaced rows; and their labels, by row from below."""
        low, high = np.log10([self.low, self.high]) if self.log else (self.low, self.high)
        if self.log:
            low = min(low, high - _SHORTEST_LOG)
            steps = [*(1 / parts for parts in _ROUND_ON_LOG), 2, 3, 5, 10]
        else:
            high = high if high > low else low + (abs(low) or 1)
            power = 10.0 ** math.floor(math.log10((high - low) / rows))
            steps = [power * each for each in (1, 2, 5, 10, 20, 50, 100)]
            steps += [
                power * each for each in (3, 4, 8) if rows < _FEW_ROWS
            ]  # less round, but they waste less
        gaps = (1, 2) if rows < _FEW_ROWS else range(2, min(7, (rows + 1) // 2))
        spacing = min(
            (
                each
                for each in (_Spacing(step, gap) for step in steps for gap in gaps)
                if (each.first_row(low) + rows - _MID_ROW) * each.per_row >= high
            ),
            key=lambda each: each.per_row * (1 + each.rows / 100),
        )
        first = spacing.first_row(low)
        ends = (np.array([first, first + rows]) - _MID_ROW) * spacing.per_row
        low, high = 10**ends if self.log else ends
        ticks = {
            row: (first + row) // spacing.rows for row in range(rows) if not (first + row) % spacing.rows
        }
        return replace(self, low=low, high=high), {
            row: _log_label(count, spacing.step)
            if self.log
            else _plain_label(count * spacing.step, spacing.step)
            for row, count in ticks.items()
        }

    def ticks(self, most: int) -> list[tuple[float, str]]:
        if self.dates:
            return self._date_ticks(most)
        if self.log and self.high > 5 * self.low:
            powers = 10.0 ** np.arange(np.floor(np.log10(self.low)), np.log10(self.high))
            values = np.outer(powers, _ROUND_ON_LOG[3 if 3 * len(powers) <= most + 3 else 1]).ravel()
            return [(value, f"{value:,.10g}") for value in values if self.low <= value <= self.high]
        rough = (self.high - self.low) / most or 1
        step = next(s for s in 10 ** np.floor(np.log10(rough)) * np.array([1, 2, 5, 10]) if s >= 0.8 * rough)
        values = np.arange(np.ceil(self.low / step), np.floor(self.high / step) + 1) * step + 0.0
        return [(value, _plain_label(value, step)) for value in values]

    def _date_ticks(self, most: int) -> list[tuple[float, str]]:
        span = self.high - self.low
        unit, step = next(
            (each for each in _DATE_STEPS if span / (_DAYS[each[0]] * each[1]) <= most), _DATE_STEPS[-1]
        )
        first, last = (
            np.array([self.low, self.high]).astype(int).astype("datetime64[D]").astype(f"datetime64[{unit}]")
        )
        marks = np.arange(first, later(last))
        marks = marks[marks.astype(int) % step == 0]
        days = marks.astype("datetime64[D]").astype(float)
        return [(day, str(mark)) for day, mark in zip(days, marks, strict=True) if day >= self.low]


def _plain_label(value: float, step: float) -> str:
    return text.cell(float(value), max(0, -math.floor(math.log10(step) + 1e-9)))


def _log_label(count: int, step: float) -> str:
    """Of the value that lies `count` steps, in decades, from 1."""
    parts = max(1, round(1 / step))
    power, place = divmod(round(count * step * parts), parts)
    return f"{_ROUND_ON_LOG[parts][place] * 10.0**power:,.10g}"


def days(dates: Array | Sequence[date]) -> Array:
    """Dates as the numbers that a date axis takes."""
    return np.asarray(dates).astype("datetime64[D]").astype(float)
