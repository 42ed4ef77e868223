"""The variance report: a snapshot against what happened."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from enum import StrEnum

import numpy as np
from msgspec import Struct

from wells.modelling.curves.statistics import HIGH, LOW, MEAN
from wells.modelling.field.field import Field, Names
from wells.modelling.field.opening import open_field, parse_days
from wells.modelling.field.status import Status
from wells.modelling.field.where import Where
from wells.modelling.forecasting.features.array_math import divide
from wells.modelling.outlook import misses
from wells.modelling.outlook.frozen import Snapshot
from wells.modelling.outlook.misses import Miss, Outcome, Promise
from wells.modelling.outlook.totals import Totals
from wells.store import production
from wells.store.cadences import DAILY, MONTHLY, Cadence
from wells.store.catalogue import Producer, Well
from wells.store.database import Location
from wells.store.errors import WellsError
from wells.store.histories import Array, later
from wells.store.table import Table, WithTotals, counted

from .comparing import Matched, added_up

_ROOM_PER_PERIOD = 3  # a compared period takes about as much memory as this many of history


class Kind(StrEnum):
    EXISTING = "existing"
    NEW = "new"  # it had not produced when the snapshot was taken
    OVERDUE = "overdue"  # it was planned, and has not begun
    LATE = "late"  # with its reports
    DELETED = "deleted"


class Course(Struct, frozen=True):
    """The gas of all compared wells, per day. Each is (days,), and NaN on a day that nobody reported."""

    days: Array
    actual: Array
    forecast: Array
    low: Array  # the P90 of that day's month
    high: Array


@dataclass(frozen=True)
class Variance(WithTotals):
    """`totals` has a row for each kind of well, and one for all."""

    snapshot: str
    course: Course


def variance(
    name: str,
    wells: Names = (),
    *,
    by: str | None = None,
    start: date | str | None = None,
    end: date | str | None = None,
    where: Where = None,
    units: str | None = None,
    db: Location = None,
) -> Variance:
    """Actual against forecast volumes since the snapshot, or from the day or month `start` to `end`.

    The worst shortfall of gas comes first. With `by`, each group has a row for each kind of well.
    """
    first, last = parse_days(start), parse_days(end)
    with open_field(db, wells, where=where, units=units) as field:
        return compare(field, name, by, first.first if first else date.min, last.last if last else date.max)


def compare(field: Field, name: str, by: str | None, first: date, last: date) -> Variance:
    snapshot = Snapshot(field, name)
    rows = Matched(field, snapshot, [well for well in field.wells if isinstance(well, Producer)])
    comparison = _Comparison(field, snapshot, rows, _days(field, snapshot, first, last))
    shown = np.flatnonzero(comparison.has_volumes)
    table, labels = comparison.table.take(shown), np.array(rows.labels(by or "field"), object)[shown]
    kinds = table["kind"]
    parts = added_up(table, {"kind": kinds})
    parts = parts.take(np.argsort([[*Kind].index(each) for each in parts["kind"]]))
    whole = added_up(table, {"kind": ["all"] * len(table)})
    if by:
        table = added_up(table, {"group": [*labels], "kind": kinds})
    return Variance(
        table.take(np.argsort(table["gas_variance"], kind="stable")),
        Table.stacked([parts, whole]) if len(parts) > 1 else whole,
        snapshot.card.name,
        comparison.course,
        notes=[*_notes(field, snapshot, comparison), *rows.notes],
    )


def _days(field: Field, snapshot: Snapshot, first: date, last: date) -> Array:
    """Those that the snapshot, the data and the user's choice share."""
    card, today = snapshot.card, field.calendar.today or date.min
    begin = max(np.datetime64(first), snapshot.edges[0])
    stop = min(later(np.datetime64(min(last, today))), snapshot.edges[-1])
    if begin < stop:
        return np.arange(begin, stop)
    if today == card.day:
        raise WellsError(
            f"There is nothing to compare yet: the data end on {today}, as they did for {card.name!r}."
        )
    covered = f"{snapshot.edges[0]} to {min(np.datetime64(today), later(snapshot.edges[-1], -1))}"
    raise WellsError(
        f"The snapshot {card.name!r} and the data share the days from {covered}. Choose among those."
    )


def _notes(field: Field, snapshot: Snapshot, comparison: _Comparison) -> Iterator[str]:
    if comparison.days[-1] == later(snapshot.edges[-1], -1) < np.datetime64(field.calendar.today):
        yield f"The snapshot's months end on {comparison.days[-1]}."
    if (unreported := comparison.table["gas_unreported"]).any():
        yield (
            f"Days without a report, of {counted(int((unreported > 0).sum()), 'well')}, are left out of"
            " both sides. Their forecast is given as unreported."
        )
    yield "The forecast allows for usual downtime, so that shows as a loss and an equal gain in rate."
    if "hours_on" not in field.display.stored:
        yield "No hours on are stored, so only whole periods without gas count as downtime."


class _Comparison:
    def __init__(self, field: Field, snapshot: Snapshot, rows: Matched, days: Array) -> None:
        self._field, self._snapshot, self._rows, self.days = field, snapshot, rows, days
        self._sums = {
            phase: np.zeros((len(Miss.__struct_fields__), len(rows))) for phase in field.display.phases
        }
        self._forecast, self._actual = np.zeros((2, len(days)))  # of gas, by day
        self._band = Totals(1, (snapshot.edges[1:] - snapshot.edges[0]).astype(float))
        producers = [well for well in rows.wells if isinstance(well, Producer)]
        for batch in production.batches(producers, _ROOM_PER_PERIOD * len(days)):
            places = [rows.place[well.id] for well in batch]
            edges, promise = self._promise(places, batch[0].cadence)
            outcome = Outcome(field, batch, edges)
            self._add(places, edges, {phase: outcome.miss(promise, phase) for phase in self._sums})
        if places := sorted({*range(len(rows))} - {rows.place[well.id] for well in producers}):
            edges, promise = self._promise(
                places, DAILY if any(w.cadence is DAILY for w in producers) else MONTHLY
            )
            is_deleted = np.array(places) >= len(rows.wells)
            self._add(
                places, edges, {phase: misses.absent(promise, phase, is_deleted) for phase in self._sums}
            )
        self.has_volumes = np.any([own.any(axis=0) for own in self._sums.values()], axis=0)
        self.table = self._table()

    def _promise(self, places: list[int], cadence: Cadence) -> tuple[Array, Promise]:
        edges = misses.period_edges(cadence, self.days[0], later(self.days[-1]))
        within = np.full(len(self._rows) + 1, -1)  # its spare last cell takes the row -1
        within[places] = np.arange(len(places))
        wells, frozen = within[self._rows.row], self._snapshot.frozen
        months = frozen.rates[wells >= 0, 0] * frozen.open_days(wells >= 0, self._snapshot.edges)[:, None]
        self._band.add(months, np.zeros(len(months), int), cadence)
        return edges, Promise(self._snapshot, wells, len(places), edges)

    def _add(self, places: list[int], edges: Array, found: dict[str, Miss]) -> None:
        for phase, miss in found.items():
            parts = (miss.forecast, miss.actual, miss.downtime, miss.unreported)
            self._sums[phase][:, places] = [each.sum(axis=1) for each in parts]
        lengths = np.diff(edges).astype(int)
        self._forecast += (found["gas"].forecast.sum(axis=0) / lengths).repeat(lengths)
        self._actual += (found["gas"].actual.sum(axis=0) / lengths).repeat(lengths)

    def _kind(self, well: Well, is_new: bool) -> Kind:
        if not (isinstance(well, Producer) and well.first_flow):
            return Kind.OVERDUE
        if self._field.status(well) == Status.LATE:
            return Kind.LATE
        return Kind.NEW if is_new else Kind.EXISTING

    def _table(self) -> Table:
        rows, display = self._rows, self._field.display
        had_begun = rows.summed(self._snapshot.frozen.status != Status.PLANNED) > 0
        kinds = [self._kind(well, not had_begun[row]).value for row, well in enumerate(rows.wells)]
        kinds += [Kind.DELETED.value] * (len(rows) - len(kinds))
        columns = {"well": rows.names, "kind": np.array(kinds, object)}
        for phase, sums in self._sums.items():
            forecast, actual, downtime, unreported = sums * display.factor(phase)
            parts = {
                "forecast": forecast,
                "actual": actual,
                "variance": actual - forecast,
                "downtime": downtime,
                "rate": actual - forecast - downtime,
                "unreported": unreported,
            }
            columns |= {f"{phase}_{part}": own + 0.0 for part, own in parts.items()}  # no minus zero
            columns[f"{phase}_unit"] = np.full(len(rows), display.name(phase), object)
        return Table(columns)

    @property
    def course(self) -> Course:
        (total,), factor = self._band.volumes, self._field.display.factor("gas")
        months = np.searchsorted(self._snapshot.edges, self.days, "right") - 1
        low, high = divide(total[[LOW, HIGH]], total[MEAN])[:, months]
        actual, forecast = (
            np.where(self._forecast + self._actual > 0, [self._actual, self._forecast], np.nan) * factor
        )
        return Course(self.days, actual, forecast, low * forecast, high * forecast)
