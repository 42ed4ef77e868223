"""The event report: the log of what was done to wells, and adding to it."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any

from msgspec import structs

from wells.modelling.field.events import DateRange
from wells.modelling.field.field import Field, Names
from wells.modelling.field.opening import change_field, open_field, parse_days
from wells.modelling.field.where import Where
from wells.store import events as stored
from wells.store.catalogue import Producer, Well
from wells.store.database import Location
from wells.store.errors import UsageError, WellsError
from wells.store.events import Event, Kind
from wells.store.schema import FIRST_REAL_YEAR, MOST_YEARS_AHEAD
from wells.store.table import Result, Table, counted, shortlist

Logged = tuple[Well, Event]
_HEADERS = {
    "date": ("date", "on", "start", "start date", "from", "event date", "日期"),
    "end_date": ("end date", "to", "end", "until", "last day"),
    "kind": ("kind", "event", "type", "event type"),
    "note": ("note", "notes", "comment", "comments", "remarks", "description", "备注"),
}
_UPLIFT = ("days", "gas_actual", "gas_forecast", "gas_uplift_p90", "gas_uplift_p50", "gas_uplift_p10")
_LASTING = (Kind.NOTE, Kind.WORKOVER, Kind.DOWNTIME, Kind.EXCLUDE)
_LONGEST_NOTE = 2000
_LAST_YEAR = date.today().year + MOST_YEARS_AHEAD


def event(
    wells: Names = (),
    *,
    add: str | None = None,
    on: date | str | None = None,
    to: date | str | None = None,
    note: str | None = None,
    load: Any = None,
    date_order: str | None = None,
    kind: str | None = None,
    remove: bool = False,
    where: Where = None,
    units: str | None = None,
    db: Location = None,
) -> Result:
    """List events, with each workover's uplift; or `add` one of this kind to these wells; or `load` a file.

    `kind`, `on` and `to` choose the events to list or to `remove`. So does `load`, with `remove`.
    """
    days = _days(parse_days(on), parse_days(to), adding=bool(add))
    if load is not None:
        if wells or where or add or days or note or kind:
            raise UsageError("A file says it all, so --load goes only with --date-order and --remove.")
        return _load(load, date_order, remove, units, db)
    if add:
        if not (wells or where) or remove or kind:
            raise UsageError("To add an event, name its wells or give --where, with no --kind or --remove.")
        with change_field(db, wells, where=where, units=units) as field:
            if not field.wells:
                raise WellsError(f"No well meets {field.description}.")
            new = _checked(field, _kind(add), days, bool(to), note or "")
            return _add(field, [(well, structs.replace(new, well=well.name)) for well in field.wells])
    if note:
        raise UsageError("Say what the note is for: --add note, or --add and another kind.")
    if remove and not (kind and (wells or where or days)):
        raise UsageError("Say which events to remove: give --kind, and wells, --where or --on.")
    with (change_field if remove else open_field)(db, wells, where=where, units=units) as field:
        chosen = {well.id for well in field.wells}
        found = [
            (well, each)
            for well, each in field.events.read([_kind(kind)] if kind else [*Kind])
            if well.id in chosen and (not days or days.first <= each.last_day and each.date <= days.last)
        ]
        if remove:
            return _remove(field, found)
        return Result(table_of(field, found), notes=[] if found else ["No such event is logged."])


def _days(first: DateRange | None, last: DateRange | None, adding: bool) -> DateRange | None:
    if last and not first and adding:
        raise UsageError("Give the first day as well as the last.")
    if not (end := last or first):
        return None
    if first and end.last < first.first:
        raise UsageError(f"It ends on {end.last}, before it begins on {first.first}.")
    return DateRange(first.first if first else date.min, end.last)


def _kind(text: str) -> Kind:
    if not (kind := stored.kind_named(text)):
        raise UsageError(f"There is no kind of event {text!r}. Use one of: {', '.join(Kind)}.")
    return kind


def _checked(field: Field, kind: Kind, days: DateRange | None, has_end: bool, note: str) -> Event:
    """For no well yet. A note and an explanation need no date."""
    today = field.calendar.today
    if not days and today and kind in (Kind.NOTE, Kind.EXPLAINED):
        days = DateRange(today, today)
    if not days:
        raise UsageError(f"Give the date of this {kind} event.")
    if not (days.last.year <= _LAST_YEAR and (days.first.year >= FIRST_REAL_YEAR or not today)):
        raise UsageError(f"Give dates from {FIRST_REAL_YEAR} to {_LAST_YEAR}.")
    if has_end and kind not in _LASTING and days.last > days.first:
        raise UsageError(f"An event of the kind {kind} has one date, and no end.")
    if kind == Kind.NOTE and not note.strip():
        raise UsageError("A note needs its text.")
    if len(note) > _LONGEST_NOTE:
        raise UsageError(f"A note holds at most {_LONGEST_NOTE:,} characters.")
    # A workover that is dated by its month alone did not take the whole month.
    lasts = kind in _LASTING and (has_end or (days.last > days.first and kind != Kind.WORKOVER))
    return Event("", kind, days.first, days.last if lasts else None, note.strip(), today)


def _load(source: Any, date_order: str | None, remove: bool, units: str | None, db: Location) -> Result:
    from wells.store.ingest.lists import ListFile

    file = ListFile(source, _HEADERS)
    file.require("date", "kind")
    firsts, lasts = file.days("date", "end_date", order=date_order)
    with change_field(db, units=units) as field:
        given: dict[object, Logged] = {}
        wells = file.wells(field.connection, field.roster.wells)
        cells = zip(wells, firsts, lasts, file.texts("kind"), file.texts("note"), strict=True)
        for row, (well, first, last, kind, note) in enumerate(cells):
            try:
                if not first:
                    raise UsageError("It has no date.")
                days = _days(DateRange(*first), last and DateRange(*last), adding=True)
                new = structs.replace(_checked(field, _kind(kind), days, bool(last), note), well=well.name)
                if given.setdefault(new.key_under(well.name), (well, new))[1] != new:
                    raise UsageError(
                        f"An earlier line has another {new.kind} event of {well.name} on that day."
                    )
            except UsageError as fault:
                raise file.refusal(row, fault) from None
        if remove:
            return _remove(
                field, [(well, old) for well, old in field.events.read() if old.key_under(well.name) in given]
            )
        result = _add(field, [*given.values()])
    if unread := [name for name in file.unread if name not in (*_UPLIFT, "gas_unit")]:
        result.notes.append(f"These columns were not read: {shortlist(unread)}.")
    return result


def _add(field: Field, given: list[Logged]) -> Result:
    known = {each.key_under(well.name): each for well, each in field.events.read()}
    old, new = [], []
    for _, each in given:
        before = known.get(each.key_under(each.well))
        if not before or (before.until, before.note) != (each.until, each.note):
            new.append(each)
            old += [before] if before else []
    stored.remove(field.connection, old)
    stored.add(field.connection, new)
    counts = f"{len(new) - len(old):,} added, {len(old):,} changed, {len(given) - len(new):,} already logged"
    field = Field(field.connection, units=field.display.system, roster=field.roster)
    return Result(table_of(field, given, uplift=False), notes=[f"Events: {counts}.", *_doubts(field, given)])


def _doubts(field: Field, given: list[Logged]) -> Iterator[str]:
    """Notes on events that the records contradict."""
    producing = [(well, each) for well, each in given if isinstance(well, Producer) and well.last_sale]
    if void := [w.name for w, e in producing if e.kind == Kind.ABANDON and e.date < (w.last_sale or e.date)]:
        yield f"These have produced since, so their abandonment does not hold: {shortlist(void)}."
    today = field.calendar.today
    if early := [
        w.name
        for w, e in producing
        if e.kind == Kind.EXPLAINED and field.events.explained(w, today) == date.min
    ]:
        yield f"The explanation holds only once the data reach its date: {shortlist(early)}."
    whole = [
        well.name
        for well, each in producing
        if each.kind == Kind.EXCLUDE
        and each.date <= (well.first_gas or date.min)
        and each.last_day >= (well.last_gas or date.max)
    ]
    if whole:
        yield f"Nothing would be left of these wells, so nothing is left out: {shortlist(whole)}."


def _remove(field: Field, found: list[Logged]) -> Result:
    if not found:
        raise WellsError("No such event is logged. `wells event` lists them.")
    stored.remove(field.connection, [each for _, each in found])
    return Result(table_of(field, found, uplift=False), notes=[f"Removed {counted(len(found), 'event')}."])


def take_back(logged: Event, *, db: Location = None) -> Result:
    """Removes this one event, and none of the others of its kind and day."""
    with change_field(db) as field:
        return _remove(field, [each for each in field.events.read() if each[1] == logged])


def table_of(field: Field, logged: Sequence[Logged], uplift: bool = True) -> Table:
    rows = [(well.name, each.date, each.until, each.kind.value, each.note) for well, each in logged]
    table = Table.of_rows(("well", *_HEADERS), rows)
    if not uplift:
        return table
    gains = _uplifts(field, logged)
    more = Table.of_rows(_UPLIFT, [gains.get(each, [None] * len(_UPLIFT)) for _, each in logged])
    return Table(table.columns | more.columns | field.display.columns(len(rows), ("gas",)))


def _uplifts(field: Field, logged: Sequence[Logged]) -> dict[Event, list[Any]]:
    """The cells of _UPLIFT. The low case of the gain is against the high case of the forecast."""
    worked = {w.id: w for w, each in logged if each.kind == Kind.WORKOVER and isinstance(w, Producer)}
    if not worked:
        return {}
    from wells.modelling.curves.statistics import HIGH, LOW, MIDDLE
    from wells.modelling.outlook.outlook import Outlook
    from wells.modelling.outlook.uplift import uplifts

    found = {}
    for each, own in uplifts(Outlook(field), [*worked.values()]).items():
        volumes = [own.actual, own.forecast[MIDDLE], *(own.actual - own.forecast[[HIGH, MIDDLE, LOW]])]
        found[each] = [own.days, *(float(f"{one * field.display.factor('gas'):.7g}") for one in volumes)]
    return found
