"""The watch report: wells that need attention."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from msgspec import structs

from wells.modelling.field.field import Field, Names
from wells.modelling.field.opening import open_field
from wells.modelling.field.status import Status
from wells.modelling.field.where import Where
from wells.modelling.outlook.outlook import Outlook
from wells.modelling.outlook.watching.alerts import Alert, alerts
from wells.modelling.outlook.watching.findings import Reason
from wells.store import suspects
from wells.store.catalogue import Producer
from wells.store.database import Location
from wells.store.errors import UsageError
from wells.store.events import Kind
from wells.store.histories import Array
from wells.store.table import Result, Table, counted

_COLUMNS = (
    *("well", "reason", "since_date", "periods", "gas_lost", "gas_last", "gas_expected", "gas_unit"),
    *("gas_lost_downtime", "gas_lost_rate", "evidence", "cause", "event", "new", "data_date"),
)
_NEW_FOR_DAYS = 7
_FOLLOWED = timedelta(365)


@dataclass(frozen=True)
class Watch(Result):
    recent_gas: list[list[float | None]]
    expected_gas: list[Array | None]  # of each period from the row's `since_date` on
    period: str | None  # day or month, if the field's wells share it
    data_date: date | None
    feed_stopped: bool


def watch(
    wells: Names = (),
    *,
    stale_after: int | None = None,
    where: Where = None,
    as_of: date | str | None = None,
    units: str | None = None,
    db: Location = None,
) -> Watch:
    """Wells that need attention, by gas lost against what was forecast before the trouble began.

    The feed counts as stopped once the data are over `stale_after` days old by the clock.
    """
    if (stale_after or 0) < 0:
        raise UsageError("Give the age of stale data as a number of days, from 0.")
    with open_field(db, wells, where=where, as_of=as_of, units=units) as field:
        return watch_list(Outlook(field), stale_after)


def watch_list(outlook: Outlook, stale_after: int | None = None) -> Watch:
    field, today = outlook.field, outlook.field.calendar.today
    producers = [w for w in field.producing_or_planned if w.periods and field.status(w) != Status.PLANNED]
    living = [well for well in producers if field.status(well) != Status.ENDED]
    found = {alert.well: alert for alert in (*_overdue(field), *alerts(outlook, living))}
    for doubt in _doubts(field, living):
        first = found.setdefault(doubt.well, structs.replace(doubt, evidence=()))
        found[doubt.well] = structs.replace(first, evidence=first.evidence + doubt.evidence)
    # Equal losses differ by rounding errors, which must not decide their order.
    listed = sorted(found.values(), key=lambda alert: (-float(f"{alert.lost:.5g}"), alert.well))
    age = (date.today() - today).days if today else 0
    usual = min((cadence.watching.stale_days for cadence in field.whole.cadences), default=0)
    stopped = not field.as_of and age > (usual if stale_after is None else stale_after)
    notes = [] if listed else ["No well needs attention."]
    if stopped:
        notes.insert(0, f"The feed has stopped: the data end on {today}, {counted(age, 'day')} ago.")
    elif today:
        notes.insert(0, f"The data run to {today}.")
    notes += _left_out(field, [well for well in producers if well.name not in found])
    factor, cadences = field.display.factor("gas"), field.cadences
    return Watch(
        _table(field, listed),
        [alert.recent_gas for alert in listed],
        [None if alert.course is None else alert.course * factor for alert in listed],
        cadences[0].period if len(cadences) == 1 else None,
        today,
        stopped,
        notes=notes,
    )


def _left_out(field: Field, unlisted: list[Producer]) -> Iterator[str]:
    if idle := sum(field.status(well) in (Status.SHUT_IN, Status.ENDED) for well in unlisted):
        yield f"Not listed: {counted(idle, 'well')} ended, long shut in, or down for a logged reason."
    days = ((well.recorded_to, field.events.explained(well, field.calendar.today)) for well in unlisted)
    if explained := sum(now - then < _FOLLOWED for now, then in days):
        yield f"`wells event --kind explained` lists the accepted losses of {counted(explained, 'well')}."


def _overdue(field: Field) -> Iterator[Alert]:
    """A date over a year old belongs to a well whose records are elsewhere."""
    if not (today := field.calendar.today):
        return
    for well in field.wells:
        has_flowed = isinstance(well, Producer) and well.first_flow
        if has_flowed or field.events.of(well, Kind.EXPLAINED, Kind.ABANDON):
            continue
        if today - _FOLLOWED < (due := field.schedule.first_gas.get(well.id, date.max)) <= today:
            yield Alert(
                well.name,
                Reason.OVERDUE,
                due,
                evidence=("its first gas date has passed",),
                is_new=(today - due).days < _NEW_FOR_DAYS,
            )


def _doubts(field: Field, wells: list[Producer]) -> Iterator[Alert]:
    """One for each of the newest suspect readings. An unfinished period is no news."""
    by_id = {well.id: well for well in wells}
    for mark in sorted(suspects.marks(field.connection, confirmed=False)):
        if not (well := by_id.get(mark.well_id)) or mark.reason == suspects.Reason.PROVISIONAL:
            continue
        if (well.origin - mark.date).days < well.cadence.watching.suspects_days:
            name = "gas" if mark.field == suspects.WHOLE_RECORD else mark.field
            (value,) = field.display.converted(name, [mark.value])
            reading = name.replace("_", " ") + ("" if value is None else f" {value:,.7g}")
            yield Alert(
                well.name,
                Reason.SUSPECT,
                mark.date,
                evidence=(f"suspect {reading} on {mark.date} ({mark.reason})",),
            )


def _table(field: Field, listed: list[Alert]) -> Table:
    factor, today = field.display.factor("gas"), field.calendar.today
    newest = {
        well.name: event
        for well, event in field.events.read()
        if event.kind == Kind.NOTE or event.date <= (today or date.max)
    }

    def shown(volume: float | None) -> float | None:
        return None if volume is None or volume != volume else float(f"{volume * factor:.6g}")

    def logged(alert: Alert) -> str | None:
        if not (event := newest.get(alert.well)) or event.last_day < alert.since:
            return None
        return f"{event.date} {event.kind}" + (f": {event.note}" if event.note else "")

    rows = [
        (
            *(alert.well, alert.reason.value, alert.since, alert.periods),
            *(shown(alert.lost), shown(alert.last), shown(alert.expected), field.display.name("gas")),
            *(shown(alert.downtime), shown(alert.lost - alert.downtime)),
            *("; ".join(alert.evidence) or None, alert.cause, logged(alert), alert.is_new, today),
        )
        for alert in listed
    ]
    return Table.of_rows(_COLUMNS, rows)
