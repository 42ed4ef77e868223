"""Wells' lives by month of age: what was recorded, and then what is forecast."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

import numpy as np

from wells.modelling.field.field import Field
from wells.store.cadences import DAILY, MONTHLY
from wells.store.catalogue import Producer
from wells.store.histories import Array, days_in, later
from wells.store.measurements import PHASES

_TOGETHER_DAYS, _MANY = 45, 8
_FEWEST_DAYS = 15  # on record or forecast, for a month to be known


def birth(well: Producer) -> date | None:
    """The first period with gas; for a well that makes oil without gas, the first with flow."""
    return well.first_gas or (well.first_flow if well.last_oil else None)


def born(well: Producer) -> date:
    return birth(well) or well.origin


def from_birth(field: Field, wells: Sequence[Producer], fewest: int) -> list[Producer]:
    """Those whose records hold their first months. If they are too few, all that have flowed.

    Where many wells' records begin together and others' clearly later, the former are of any age.
    """
    flowed = [well for well in wells if birth(well)]
    whole = [well for well in flowed if not field.began_before_its_records(well)]
    opening = min((well.first_date for well in flowed if well.dated), default=date.min)
    younger = [
        well
        for well in whole
        if not well.dated
        or (well.first_date - opening).days > _TOGETHER_DAYS
        or well.id in field.schedule.first_gas
    ]
    if min(len(younger), len(whole) - len(younger)) >= _MANY and len(younger) < 0.8 * len(whole):
        return younger
    return whole if len(whole) >= fewest else flowed


def days_to_months(months: int) -> Array:
    """Whole days from birth to the end of 0 to `months` months of average length."""
    return (np.arange(months + 1) * MONTHLY.days).round().astype(int)


class Ages:
    """The first `months` of some wells of one cadence."""

    def __init__(self, field: Field, wells: Sequence[Producer], months: int) -> None:
        self._recorded = field.records(wells, PHASES, stand_ins=True)
        cadence = wells[0].cadence
        steps = days_to_months(months) if cadence is DAILY else np.arange(months + 1)
        births = np.array([birth(well) for well in wells], cadence.dtype)
        self.edges = later(births[:, None], steps).astype("datetime64[D]")  # (wells, months + 1)
        end = later(self._recorded.last).astype("datetime64[D]")[:, None]
        self._days_ahead = np.diff(np.maximum(self.edges, end)).astype(int)
        self.is_past = self._days_ahead < _FEWEST_DAYS  # (wells, months)
        self._past_edges = self.edges[:, : (self.edges < end).sum(axis=1).max() + 1]

    def volumes(self, phase: str, forecast: Array) -> Array:
        """(wells, any, months) like `forecast`, which spans `edges`. All months have the average length.

        An unreported month takes the last reported one. A phase that was never reported is NaN.
        """
        recorded = self._recorded
        days = 1 if recorded.cadence is DAILY else days_in(recorded.period_at(np.arange(recorded.bounds[-1])))
        counted = replace(recorded, series={phase: days + 0 * recorded.series[phase]})
        padding = ((0, 0), (0, self.edges.shape[1] - self._past_edges.shape[1]))
        made, covered = (
            np.pad(each.volumes(phase, self._past_edges), padding) for each in (recorded, counted)
        )
        covered = np.where(covered + self._days_ahead >= _FEWEST_DAYS, covered + self._days_ahead, np.nan)
        volumes = (made[:, None] + forecast) * (MONTHLY.days / covered[:, None])
        latest = np.maximum.accumulate(np.isfinite(covered) * np.arange(covered.shape[1]), axis=1)
        filled = np.nan_to_num(np.take_along_axis(volumes, latest[:, None], axis=-1))
        return np.where(np.isnan(forecast[..., :1]), np.nan, filled)
