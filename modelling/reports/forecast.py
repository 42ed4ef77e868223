"""The forecast report, for wells and for totals."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np
from msgspec import Struct

from wells.modelling.field.field import Names
from wells.modelling.field.opening import open_field
from wells.modelling.field.where import Where
from wells.modelling.forecasting.features.array_math import gather
from wells.modelling.outlook import downtime
from wells.modelling.outlook.forecast_batch import ForecastBatch
from wells.modelling.outlook.outlook import Outlook
from wells.modelling.outlook.periods import PERIODS, Period
from wells.modelling.outlook.phases import awaits_gas
from wells.store.database import Location
from wells.store.errors import UsageError
from wells.store.events import Event
from wells.store.histories import Array, Histories, later
from wells.store.measurements import PHASES
from wells.store.table import Result, Table, counted
from wells.store.units import Display

from .groups import of_plans
from .rows import Rows, case_columns, checked_horizon
from .totals import totals

MOST_CHARTS = 3  # wells; more are shown as a table
_SHORTEST_PAST = 60  # periods kept for charts


class Past(Struct, frozen=True):
    """A well's last periods of one phase, in the periods and units of its forecast."""

    dates: Array
    volumes: Array
    per: str


class _Source(Struct, frozen=True):
    """The last periods of a batch of wells. Arrays are (wells, periods)."""

    period: Period
    dates: Array
    volumes: dict[str, Array]

    @classmethod
    def of(
        cls, histories: Histories, phases: Sequence[str], period: Period, horizon: int, display: Display
    ) -> _Source:
        longest = 1 + int(histories.lengths.max() * histories.cadence.days / period.days)
        back = np.arange(-min(longest, max(_SHORTEST_PAST, 3 * horizon)), 1)
        edges = later(later(histories.last).astype(period.dtype)[:, None], back).astype("datetime64[D]")

        def volumes(phase: str) -> Array:
            if period.dtype != histories.cadence.dtype:
                return histories.volumes(phase, edges, blank=np.nan)
            places = histories.bounds[1:, None] + back[:-1]
            return gather(histories.series[phase], places, places >= histories.bounds[:-1, None])

        return cls(period, edges[:, :-1], {each: volumes(each) * display.factor(each) for each in phases})

    def pasts(self, phase: str) -> list[Past]:
        return [Past(*each, self.period.name) for each in zip(self.dates, self.volumes[phase], strict=True)]


@dataclass(frozen=True)
class Forecast(Result):
    """`table` has a row for each well, or group, and step."""

    sources: list[_Source]  # empty for totals
    cumulative: bool
    events: dict[str, list[Event]]  # by well, for charts

    def pasts(self, phase: str) -> list[Past]:
        """For charts, in the order of the table's wells. Of many wells, only the gas is kept."""
        return [past for source in self.sources for past in source.pasts(phase)]


def forecast(
    wells: Names = (),
    *,
    horizon: int | None = None,
    by: str | None = None,
    per: str | None = None,
    actuals: bool = False,
    cumulative: bool = False,
    model: int | str | None = None,
    shut_in: Sequence[str] | str = (),
    gas_capacity: float | None = None,
    water_capacity: float | None = None,
    where: Where = None,
    as_of: date | str | None = None,
    units: str | None = None,
    db: Location = None,
) -> Forecast:
    """Volumes after each well's last record; with `by`, totals after the field's date. It never trains.

    `by` is "field", "type" or an attribute, and `per` "day", "month" or "year". With `actuals`, a first
    period that has begun is whole, with what was recorded in it. With `cumulative`, each row holds all
    up to its period's end, and P90 and P10 are the cases of that sum. A capacity is the most that each
    group can deliver in a day.
    """
    capacities = {
        p: most for p, most in (("gas", gas_capacity), ("water", water_capacity)) if most is not None
    }
    if capacities and not (by and all(0 < most < 1e15 for most in capacities.values())):
        raise UsageError("A capacity is a volume per day above 0, and goes with --by, such as --by field.")
    if per is not None and per not in PERIODS:
        raise UsageError(f"per is {per!r}; use {', '.join(PERIODS)}.")
    with open_field(db, wells, where=where, as_of=as_of, units=units) as field:
        closed = downtime.planned(shut_in, field)
        outlook = Outlook(field, model=model, needs_band=bool(by or per or cumulative), downtime=closed)
        rows, cadences = Rows(actuals, cumulative), [well.cadence for well in outlook.wells]
        if by:
            longest = max(cadences, key=lambda cadence: cadence.days)
            found = totals(outlook, by, PERIODS[per or longest.period], horizon, rows, capacities)
            return Forecast(found.table, [], cumulative, {}, notes=found.notes)
        return by_well(outlook, per, horizon, rows)


def by_well(outlook: Outlook, per: str | None, horizon: int | None, rows: Rows) -> Forecast:
    wells, notes, tables, sources = outlook.wells, outlook.notes + of_plans(outlook), [], []
    periods = {cadence: PERIODS[per or cadence.period] for cadence in outlook.served}
    steps = {cadence: checked_horizon(horizon, period, len(wells)) for cadence, period in periods.items()}
    for cadence, served in outlook.served.items():
        if not served.forecaster.HAS_BAND:
            settings = served.forecaster.settings
            notes.append(f"The {settings.preset} preset gives {settings.horizon} leads and no band.")
            steps[cadence] = min(steps[cadence], settings.horizon)
    is_near = outlook.is_near(max(steps[each] * period.days for each, period in periods.items()))
    is_charted, display = len(wells) <= MOST_CHARTS, outlook.field.display
    for batch in outlook.batches(wells, max(steps.values()), is_near):
        period, count = periods[batch.cadence], steps[batch.cadence]
        tables.append(_well_rows(batch, outlook.served[batch.cadence].method, period, count, rows))
        is_recent = is_near and period.dtype == batch.cadence.dtype
        histories = batch.forecast.inputs.recent_histories if is_recent else batch.histories
        sources.append(_Source.of(histories, PHASES if is_charted else ["gas"], period, count, display))
    if ended := len(wells) - len(outlook.living):
        notes.append(
            f"The rows of {counted(ended, 'ended well')} belong in no sum. `--by field` adds up the rest."
        )
    events: dict[str, list[Event]] = {}
    for well, event in outlook.field.events.read() if is_charted else ():
        events.setdefault(well.name, []).append(event)
    return Forecast(Table.stacked(tables), sources, rows.cumulative, events, notes=notes)


def _well_rows(batch: ForecastBatch, method: str, period: Period, horizon: int, rows: Rows) -> Table:
    field, edges = batch.field, period.edges(batch.start, horizon, whole=rows.actuals)
    recorded = field.actuals(batch.wells, edges.min().item()) if rows.actuals else None

    def each_step(values: list[str]) -> Array:
        return np.repeat(np.array(values, object), horizon)

    columns = {
        "well": each_step([well.name for well in batch.wells]),
        "date": edges[:, :-1].ravel(),
        "step": np.tile(np.arange(1, horizon + 1), len(edges)),
    }
    for phase in field.display.phases:
        volumes = rows.volumes(batch, phase, edges, period)
        if recorded:
            volumes += rows.summed(recorded.volumes(phase, edges))[:, None]
        columns |= case_columns(phase, volumes, field.display)
    return Table(
        {
            **columns,
            **field.display.columns(len(edges) * horizon),
            "method": _methods(batch, method, edges).ravel(),
            "status": each_step([field.status(well).value for well in batch.wells]),
            "days": np.diff(edges).astype(int).ravel(),
        }
    )


def _methods(batch: ForecastBatch, method: str, edges: Array) -> Array:
    """Of the gas, shape (wells, step)."""
    if batch.chances is not None:
        return np.full((len(edges), edges.shape[1] - 1), "its analogues", object)
    field, (near, far, typed) = batch.field, np.empty((3, len(edges), 1), object)
    with_plan = {*plans.rows} if (plans := batch.forecast.inputs.plans) else ()
    for row, (well, own) in enumerate(zip(batch.wells, batch.declines, strict=True)):
        awaited = awaits_gas(well)
        remark = " (no gas yet)" if awaited else " (long shut in)" if field.is_long_shut_in(well) else ""
        if row in with_plan and well.id in field.schedule.first_gas:
            remark += " and its plan"
        near[row] = method + remark
        far[row], typed[row] = f"{method} + Arps{remark}", own and own.basis
    modelled = np.where(edges[:, 1:] > batch.tail_start[:, None], far, near)
    return np.where(batch.days_to(edges[:, 1:])[:, 0] > batch.modelled_days[:, 0], typed, modelled)
