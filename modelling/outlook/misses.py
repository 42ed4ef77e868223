"""A snapshot's forecast beside what was made, period by period.

With F the forecast, A the actual and r the time on as a share of what F assumed:
downtime = F (r - 1), and rate = A - F r. They add up to A - F.
"""

from datetime import date

import numpy as np
from msgspec import Struct

from wells.modelling.field.field import Field
from wells.modelling.field.status import Status
from wells.modelling.forecasting.features.array_math import divide, gather
from wells.store.cadences import Cadence
from wells.store.catalogue import Producer
from wells.store.histories import Array, days_in, later
from wells.store.measurements import PHASES

from .downtime import as_array, merged, open_days
from .frozen import Snapshot


def period_edges(cadence: Cadence, first: np.datetime64, stop: np.datetime64) -> Array:
    """Of the days or months from `first` up to `stop`. The outer two may be parts."""
    periods = np.arange(first.astype(cadence.dtype), later(later(stop, -1).astype(cadence.dtype), 2))
    return np.asarray(periods.astype("datetime64[D]").clip(first, stop))


class Promise:
    """What a snapshot expected of some wells between `edges`. Arrays are (wells, periods).

    `wells` gives, for each of the snapshot's wells, its place among these `count`, or -1.
    """

    def __init__(self, snapshot: Snapshot, wells: Array, count: int, edges: Array) -> None:
        self._snapshot, self._count = snapshot, count
        self._frozen = np.flatnonzero(wells >= 0)
        self._wells = wells[self._frozen]
        self._months = np.searchsorted(snapshot.edges, edges[:-1], "right") - 1
        self._open = snapshot.frozen.open_days(self._frozen, edges)
        self.open_share, self.usual_uptime = np.ones((count, len(edges) - 1)), np.full((count, 1), np.nan)
        self.open_share[self._wells] = self._open / np.diff(edges).astype(int)
        self.usual_uptime[self._wells, 0] = snapshot.frozen.usual_uptime[self._frozen]
        self.on_record = np.zeros(self.open_share.shape, bool)  # when the snapshot was taken
        was_producing = snapshot.frozen.status[self._frozen, None] != Status.PLANNED
        self.on_record[self._wells] = (edges[1:] <= snapshot.frozen.start[self._frozen, None]) & was_producing

    def volumes(self, phase: str) -> Array:
        volumes, rates = np.zeros(self.open_share.shape), self._snapshot.mean_rates(phase)[self._frozen]
        np.add.at(volumes, self._wells, np.nan_to_num(rates)[:, self._months] * self._open)
        return volumes


class Miss(Struct, frozen=True):
    """Of one phase, each (wells, periods). The first three are 0 where a period was not reported."""

    forecast: Array
    actual: Array
    downtime: Array
    unreported: Array  # the forecast for those periods


def absent(promise: Promise, phase: str, is_deleted: Array) -> Miss:
    """For wells that have no production at all. Nothing is known of those that were deleted."""
    forecast = promise.volumes(phase)
    missed = forecast * ~is_deleted[:, None]
    return Miss(missed, 0 * missed, -missed, forecast - missed)


class Outcome:
    """What wells of one cadence made between `edges`."""

    def __init__(self, field: Field, wells: list[Producer], edges: Array) -> None:
        self._histories = histories = field.actuals(wells, edges[0].item())
        periods = edges[:-1].astype(histories.cadence.dtype)
        age = (periods - histories.first[:, None]).astype(int)
        self._positions = histories.bounds[:-1, None] + age
        self._recorded = (age >= 0) & (age < histories.lengths[:, None])
        self._part = np.diff(edges).astype(int) / days_in(periods)
        closures = as_array([merged(field.events.closed(well)) for well in wells])
        has_ended = np.array([field.status(well) == Status.ENDED for well in wells])[:, None]
        # Without a report, these periods are still known to be empty.
        self._idle = (
            (age < 0)
            | (has_ended & ~self._recorded)
            | (open_days(edges[:1].repeat(len(wells)), closures, edges) == 0)
        )
        is_dewatering = (
            periods < np.array([well.first_gas or date.max for well in wells], periods.dtype)[:, None]
        )
        gas, water, oil = (self._series(phase) > 0 for phase in PHASES)
        self._is_open = gas | oil | (water & is_dewatering)

    def _series(self, name: str) -> Array:
        if (values := self._histories.series.get(name)) is None:
            return np.full(self._positions.shape, np.nan)
        return gather(values, self._positions, self._recorded)

    def miss(self, promise: Promise, phase: str) -> Miss:
        forecast, actual = promise.volumes(phase), self._series(phase) * self._part
        known = (~np.isnan(actual) | self._idle) & ~promise.on_record
        flowing = (actual > 0) | self._is_open
        uptime = self._series("uptime")
        time_on = divide(np.where(uptime > 0, uptime, np.nan), promise.usual_uptime * promise.open_share)
        time_on, actual = flowing * np.nan_to_num(time_on, nan=1), np.nan_to_num(actual)
        # All that flows while a well was to be closed is a matter of time on.
        downtime = np.where(promise.open_share > 0, forecast * (time_on - 1), actual)
        return Miss(forecast * known, actual * known, downtime * known, forecast * ~known)
