"""Wells' histories on regular calendars, laid end to end so that NumPy can treat them at once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .cadences import DAILY, Cadence
from .measurements import PHASES

Array = NDArray[Any]


def later(dates: Array | np.datetime64, periods: Array | int = 1) -> Any:
    """So many days or months on, by the dates' own unit. NumPy adds no bare number to a date."""
    return (dates.astype(int) + periods).astype(dates.dtype)


def days_in(periods: Array) -> Array:
    """Calendar days in each datetime64 day or month."""
    return (later(periods).astype("datetime64[D]") - periods.astype("datetime64[D]")).astype(int)


@dataclass(frozen=True)
class Histories:
    """Wells of one cadence. Well i owns positions bounds[i]:bounds[i + 1] of every series.

    Series hold volumes per period, `uptime` as a share of the period, and pressures.
    NaN is a period that was not reported.
    """

    cadence: Cadence
    names: list[str]
    first: Array
    bounds: Array
    series: dict[str, Array]
    days_ended: Array  # (wells,) from an ended well's last record to the field's date; else 0

    @classmethod
    def of(cls, cadence: Cadence, wells: dict[str, dict[str, Array]]) -> Histories:
        """From each well's own series, all starting on one day. A phase that is left out was not reported."""
        each = [dict.fromkeys(PHASES, np.full(len(own["gas"]), np.nan)) | own for own in wells.values()]
        return cls(
            cadence,
            list(wells),
            np.full(len(each), np.datetime64("2020-01-01")).astype(cadence.dtype),
            np.cumsum([0] + [len(well["gas"]) for well in each]),
            {name: np.concatenate([well[name] for well in each]) for name in each[0]},
            np.zeros(len(each), int),
        )

    def __len__(self) -> int:
        return len(self.names)

    @property
    def lengths(self) -> Array:
        return np.diff(self.bounds)

    @property
    def ends(self) -> Array:
        """The position of each well's last period."""
        return self.bounds[1:] - 1

    @property
    def last(self) -> Array:
        return later(self.first, self.lengths - 1)

    def owner(self, positions: Array) -> Array:
        return np.searchsorted(self.bounds, positions, side="right") - 1

    def period_at(self, positions: Array) -> Array:
        well = self.owner(positions)
        return later(self.first[well], positions - self.bounds[well])

    def span(self, well: int) -> slice:
        return slice(self.bounds[well], self.bounds[well + 1])

    def periods(self, well: int) -> Array:
        return later(self.first[well], np.arange(self.bounds[well + 1] - self.bounds[well]))

    @cached_property
    def rates(self) -> dict[str, Array]:
        """Each phase per calendar day, which takes the length of the month out."""
        if self.cadence is DAILY:
            return {phase: self.series[phase] for phase in PHASES}
        days = days_in(self.period_at(np.arange(self.bounds[-1])))
        return {phase: self.series[phase] / days for phase in PHASES}

    @cached_property
    def is_flowing(self) -> Array:
        """By position, whether any phase flowed."""
        return np.asarray(np.logical_or.reduce([self.series[phase] > 0 for phase in PHASES]))

    @cached_property
    def is_reported(self) -> Array:
        """By position, whether any phase was reported."""
        return np.asarray(np.logical_or.reduce([~np.isnan(self.series[phase]) for phase in PHASES]))

    def rates_at(self, positions: Array) -> Array:
        """Shape (positions, phase)."""
        return np.stack([self.rates[phase][positions] for phase in PHASES], axis=1)

    def volumes(self, phase: str, edges: Array, blank: float = 0.0) -> Array:
        """The reported volume between neighbouring days of `edges`, which broadcast against (wells, any).

        A month's is spread evenly over its days. Where nothing at all is reported, it is `blank`.
        """
        periods = edges.astype(self.cadence.dtype)
        age = (periods - self.first[:, None]).astype(int)
        lengths, start = self.lengths[:, None], self.bounds[:-1, None]
        begun = (edges - periods.astype("datetime64[D]")).astype(int) / days_in(periods)
        place, share = start + age.clip(0, lengths), begun * ((age >= 0) & (age < lengths))

        def between(values: Array) -> Array:
            values = np.append(values, 0)
            return np.diff((np.cumsum(values) - values)[place] + values[place] * share)

        reported = ~np.isnan(self.series[phase])
        return np.where(
            between(reported) > 0, between(np.where(reported, self.series[phase], 0)).clip(0), blank
        )

    def blank(self, well: int, stretches: Iterable[tuple[date, date]]) -> None:
        """Before any use: the well's periods that hold these days become unreported, if some gas is left."""
        own, periods = self.span(well), self.periods(well)
        hidden = np.zeros(len(periods), bool)
        for first, last in np.array([*stretches], self.cadence.dtype):
            hidden |= (periods >= first) & (periods <= last)
        if (self.series["gas"][own][~hidden] > 0).any():
            for values in self.series.values():
                values[own][hidden] = np.nan

    def select(self, wells: Sequence[int] | Array, lengths: Array | None = None) -> Histories:
        """These wells, cut to their first `lengths` periods if given."""
        wells = np.asarray(wells, dtype=int)
        full = self.lengths[wells]
        lengths = full if lengths is None else np.minimum(lengths, full)
        bounds = np.concatenate([[0], np.cumsum(lengths)])
        source = np.arange(bounds[-1]) + np.repeat(self.bounds[wells] - bounds[:-1], lengths)
        return replace(
            self,
            names=[self.names[well] for well in wells],
            first=self.first[wells],
            bounds=bounds,
            series={name: values[source] for name, values in self.series.items()},
            days_ended=np.where(lengths < full, 0, self.days_ended[wells]),
        )
