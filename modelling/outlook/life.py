"""Where each well's life ends, and how much of each phase remains after the field's date."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from wells.modelling.curves import fitting
from wells.modelling.curves.statistics import MEAN, MIDDLE, Band
from wells.modelling.field.events import FOR_GOOD
from wells.modelling.field.planned import Planned
from wells.modelling.field.stage import Stage
from wells.modelling.field.status import is_watered_out
from wells.modelling.records.limits import LIMIT_SHARE, MAX_LIFE
from wells.store.cadences import YEAR
from wells.store.catalogue import Producer
from wells.store.histories import Array, later

from .forecast_batch import ForecastBatch
from .outlook import Outlook
from .phases import awaits_gas, has_phase

LONGEST_LIFE = "longest life"
_SHORT_DECLINE_DAYS = 180
_NEAR_PEAK = 0.85
_GENTLE_DECLINE = 0.35  # nominal a year; a new well that starts at its peak falls faster


def lives(outlook: Outlook, wells: Sequence[Producer], periods: int = 1) -> Iterator[Life]:
    return map(Life, outlook.batches(wells, periods))


def _sells_gas(well: Producer) -> bool:
    return bool(well.gas_total) or isinstance(well, Planned)


class Life:
    """Of one batch of wells. P90 and P10 are the low and high cases of the whole sum."""

    def __init__(self, batch: ForecastBatch) -> None:
        self.batch, self.field = batch, batch.field
        wells, today = batch.wells, batch.field.calendar.today
        self._gas_points = batch.fit.points
        self._given_limit = np.array([each.limit for each in batch.limits], float)  # NaN where none is
        self.limit = np.where(np.isnan(self._given_limit), self._usual_limit("gas"), self._given_limit)
        first_gas = [self.field.schedule.first_gas.get(well.id) if well.dated else None for well in wells]
        born = [day or well.first_gas or well.origin for day, well in zip(first_gas, wells, strict=True)]
        age = batch.start - np.array(born, "datetime64[D]")
        years = np.array([each.max_life or MAX_LIFE for each in batch.limits])
        closed = [own[-1].first if own and own[-1].last >= FOR_GOOD else FOR_GOOD for own in batch.closures]
        self._ends = {
            "limit": self._days_paying(),
            LONGEST_LIFE: (years * YEAR - age.astype(float).clip(0)).clip(0)[:, None, None],
            "abandonment": batch.days_to(np.array(closed, "datetime64[D]")[:, None]),
        }
        self._days = np.minimum.reduce(np.broadcast_arrays(*self._ends.values()))
        self.first_day = batch.start  # of what remains
        if today is not None:
            self.first_day = np.where(
                [well.dated for well in wells],
                np.maximum(batch.start, later(np.datetime64(today))),
                batch.start,
            )

    def _usual_limit(self, phase: str) -> Array:
        """(wells,) a share of the peak rate so far, or of the expected one where the phase has not flowed."""
        points = self._gas_points if phase == "gas" else fitting.Points.of(self.batch.histories, phase)
        expected = np.nan_to_num(self.batch.forecast.build_curve(phase, Band.CUMULATIVE).rates[:, MEAN]).max(
            axis=-1
        )
        return LIMIT_SHARE * np.where(points.peak_rate > 0, points.peak_rate, expected)

    def _days_paying(self) -> Array:
        """Oil keeps a well going too, unless it has gas and a limit for that is given."""
        batch = self.batch
        days = batch.days_above("gas", self.limit)
        oily = np.array([has_phase(well, "oil") for well in batch.wells])
        oily &= ~((self._given_limit > 0) & [*map(_sells_gas, batch.wells)])
        if "oil" in self.field.display.phases and oily.any():
            limit = self._usual_limit("oil") * (self._given_limit != 0)
            days[oily] = np.maximum(days, batch.days_above("oil", limit))[oily]
        return days

    def volumes(self, phase: str, edges: Array) -> Array:
        """Between neighbouring days of `edges`: (wells, STATISTICS, any). NaN for an unreported liquid."""
        if phase == "gas":
            return np.nan_to_num(self.batch.volumes(phase, edges, Band.CUMULATIVE, self._days))
        # Little water does not go with a short life, so no case of a liquid ends before the middle one.
        life = np.maximum(self._days, self._days[:, MIDDLE, None])
        return self.batch.volumes(phase, edges, Band.CUMULATIVE, life)

    @property
    def days_left(self) -> Array:
        """(wells, STATISTICS)"""
        return (self._days - self.batch.days_to(self.first_day[:, None]))[..., 0].clip(0)

    @property
    def ended_by(self) -> Array:
        """(wells,) what ends each P50, in words."""
        days = np.stack(np.broadcast_arrays(*self._ends.values()))[:, :, MIDDLE, 0]
        return np.asarray(np.array([*self._ends], object)[days.argmin(axis=0)])

    def remaining(self, phase: str) -> Array:
        """(wells, STATISTICS)"""
        end = later(self.first_day, int(self._days.max() + 1))
        return self.volumes(phase, np.stack([self.first_day, end], axis=1))[..., 0]

    @property
    def unreported(self) -> Array:
        """(wells,) the gas expected between a well's last record and the field's date."""
        return self.volumes("gas", np.stack([self.batch.start, self.first_day], axis=1))[:, MEAN, 0]

    @cached_property
    def fit(self) -> fitting.Fit:
        """Of the gas so far, per producing day as reported. It describes the well, and moves no forecast."""
        return fitting.fit(fitting.Points.of(self.batch.histories))

    @cached_property
    def _stages(self) -> list[Stage | None]:
        return self.field.stages(self.batch.wells)

    def basis(self, row: int) -> str | None:
        """What a well's remaining gas rests on."""
        batch, well = self.batch, self.batch.wells[row]
        if own := batch.declines[row]:
            return own.basis
        if batch.chances is not None:
            return "its analogues"
        if not well.gas_total:
            return "the field" if awaits_gas(well) and self._days[row].any() else None
        if self.field.is_long_shut_in(well):
            return "water only" if is_watered_out(well) else "may restart"
        if self._stages[row] == Stage.RAMP_UP:
            return "ramping up"
        if not self._days[row, MIDDLE, 0]:
            return "at its limit"
        return "declining" if batch.fit.arps.elapsed[row] >= _SHORT_DECLINE_DAYS else "short decline"

    def starts_mid_life(self, row: int) -> str | None:
        """A new well either builds up to its peak or falls steeply from it."""
        well, fit = self.batch.wells[row], self.fit
        if self.field.began_before_its_records(well):
            return "yes"
        if well.id in self.field.schedule.first_gas:
            return None
        points = self._gas_points
        began_flat = (
            points.rate[row, 0] >= _NEAR_PEAK * points.peak_rate[row] and fit.di[row] * YEAR < _GENTLE_DECLINE
        )
        return "likely" if began_flat and fit.points[row] >= 6 else None
