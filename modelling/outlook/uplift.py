"""What a workover gained, against the forecast that was made just before it."""

from collections.abc import Iterator, Sequence
from datetime import date

import numpy as np
from msgspec import Struct

from wells.modelling.curves.statistics import MIDDLE, Band
from wells.modelling.forecasting.features.array_math import gather
from wells.store import production
from wells.store.catalogue import Producer
from wells.store.events import Event, Kind
from wells.store.histories import Array, Histories, days_in, later
from wells.store.measurements import PHASES

from . import own_declines
from .outlook import Outlook

_FEWEST_BEFORE = 3  # periods on record


class Uplift(Struct, frozen=True):
    """Gas over the reported `days` after the work: within the near term, and before the next workover."""

    days: int
    actual: float
    forecast: Array  # (STATISTICS,) the cases of that sum


def uplifts(outlook: Outlook, wells: Sequence[Producer]) -> dict[Event, Uplift]:
    """Of these wells' workovers that have records before and after them."""
    worked = [well for well in wells if outlook.field.events.of(well, Kind.WORKOVER)]
    return {event: own for batch in production.batches(worked) for event, own in _of_batch(outlook, batch)}


class _Job(Struct, frozen=True):
    row: int  # of its well
    event: Event
    origin: int  # the last position with a reading before it
    next_job: date


def _jobs(outlook: Outlook, wells: list[Producer], histories: Histories) -> Iterator[_Job]:
    for row, well in enumerate(wells):
        events, periods = outlook.field.events.of(well, Kind.WORKOVER), histories.periods(row)
        read = ~np.isnan(histories.series["gas"][histories.span(row)])
        for event, next_job in zip(events, [*(each.date for each in events[1:]), date.max], strict=True):
            before = np.flatnonzero(read & (periods < np.array(event.date, periods.dtype)))
            if len(before) >= _FEWEST_BEFORE:
                yield _Job(row, event, histories.bounds[row] + before[-1], next_job)


def _of_batch(outlook: Outlook, wells: list[Producer]) -> Iterator[tuple[Event, Uplift]]:
    histories, cadence = outlook.field.histories(wells), wells[0].cadence
    if not (jobs := [*_jobs(outlook, wells, histories)]):
        return
    origins, rows = np.array([job.origin for job in jobs]), np.array([job.row for job in jobs])
    leads = np.arange(1, cadence.learning.near_term + 1)
    outputs = outlook.served[cadence].forecaster.predict_periods(histories, origins, len(leads))
    rates = Band.CUMULATIVE.select_statistics(outputs[:, PHASES.index("gas")]).astype(float)
    periods, positions = later(histories.period_at(origins)[:, None], leads), origins[:, None] + leads
    done, until = np.array([(job.event.last_day, job.next_job) for job in jobs], cadence.dtype).T[..., None]
    inside = (periods > done) & (periods < until) & (positions < histories.bounds[rows + 1, None])
    actual = gather(histories.series["gas"], positions, inside)
    days = days_in(periods) * ~np.isnan(actual)
    for index, job in enumerate(jobs):
        own = outlook.field.decline(wells[job.row])
        if own and own.start and own.start <= job.event.date:
            rates[index] = own_declines.in_periods(own, periods[index])
        if days[index].any() and np.isfinite(rates[index, MIDDLE]).all():
            yield (
                job.event,
                Uplift(int(days[index].sum()), np.nansum(actual[index]), rates[index] @ days[index]),
            )
