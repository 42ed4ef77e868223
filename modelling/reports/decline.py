"""The decline report: show, store, load or remove engineers' own declines."""

from datetime import date
from typing import Any

from wells.modelling.field.field import Field
from wells.modelling.field.opening import change_field, open_field, parse_date
from wells.modelling.field.status import Status
from wells.modelling.field.where import Where
from wells.modelling.records.declines import DECLINES
from wells.store.catalogue import Producer
from wells.store.database import Location
from wells.store.errors import UsageError
from wells.store.recent import Recent
from wells.store.table import Result, Table, counted, shortlist

from .decline_entries import Entry, Shown, completed, shown

_COLUMNS = ("well", "status", "basis", "start", "qi", "di", "b", "gas_unit", *Shown._fields[5:])
_FAR = 10
_LEGEND = "qi is gas per day on the start date, and di is nominal, per year."


def set_decline(
    well: str | None = None,
    *,
    fit_from: date | str | None = None,
    fit_to: date | str | None = None,
    qi: float | None = None,
    di: float | None = None,
    b: float | None = None,
    plateau: float | None = None,
    confirm_di: bool = False,
    remove: bool = False,
    load: Any = None,
    date_order: str | None = None,
    where: Where = None,
    units: str | None = None,
    db: Location = None,
) -> Result:
    """Show a well's decline, after storing a fit window or parameters, or removing them.

    `qi` is gas per day, and `di` nominal per year, on the day after the well's last record. Those of the
    three that are left out are fitted. `plateau` is the months for which `qi` holds.
    With no well, it shows the wells that meet `where`, or else those with a decline of their own.
    `load` is a file, or a DataFrame, of many wells' declines.
    """
    entry = Entry(qi, di, b, plateau, fit_from=parse_date(fit_from), fit_to=parse_date(fit_to))
    if (entry != Entry()) + remove + (load is not None) > 1:
        raise UsageError("Give parameters and a fit window, or --load, or --remove.")
    if load is not None:
        if well or where:
            raise UsageError("The file names its wells, so give no well and no --where.")
        return _load(load, date_order, confirm_di, units, db)
    if entry == Entry() and not remove:
        with open_field(db, [well] if well else (), where=where, units=units) as field:
            wells = field.producing_or_planned
            return _listed(field, wells if well or where else [w for w in wells if w.name in field.declines])
    if bool(well) == bool(where) or (where and not remove):
        raise UsageError("Name one well, with no --where, to change its decline. --load takes many.")
    with change_field(db, [well] if well else (), where=where, units=units) as field:
        if remove:
            return _remove(field)
        (found,) = field.producing_or_planned
        entry = entry._replace(qi=qi and qi / field.display.factor("gas"))
        entry.check(found, confirm_di)
        return _store(field, {found: entry})


def _remove(field: Field) -> Result:
    names = {well.name for well in field.wells}
    gone = sorted(names & field.declines.keys())
    DECLINES.put_all(
        field.connection, {name: own for name, own in field.declines.items() if name not in names}
    )
    note = f"Following the model again: {shortlist(gone)}." if gone else "There was no decline to remove."
    return Result(Table.of_rows(_COLUMNS, []), notes=[note])


def _store(field: Field, entries: dict[Producer, Entry]) -> Result:
    field.declines = field.declines | completed(field, entries)
    DECLINES.put_all(field.connection, field.declines)
    result = _listed(field, [*entries])  # before the commit, so that a refusal stores nothing
    if odd := [
        w.name for w, now in zip(entries, field.recent([*entries]), strict=True) if _is_far(entries[w], now)
    ]:
        result.notes.append(
            f"qi is over {_FAR} times the best rate of late, so check its unit: {shortlist(odd)}."
        )
    return result


def _is_far(entry: Entry, recent: Recent) -> bool:
    return 0 < _FAR * max(filter(None, recent.flowing_gas), default=0) < (entry.qi or 0)


def _load(source: Any, date_order: str | None, confirm_di: bool, units: str | None, db: Location) -> Result:
    from .decline_files import DeclineFile

    file = DeclineFile(source, date_order)
    with change_field(db, units=units) as field:
        entries = file.changes(field, confirm_di)
        result = _store(field, entries)
    notes = [f"Stored {counted(len(entries), 'decline')}, from {counted(len(file), 'row')}."]
    notes += ["Of an export of `wells eur`, only the tail_ and terminal_ columns are read."] * file.is_of_eur
    if later := [w.name for w, entry in entries.items() if entry.start and entry.start > w.next_day]:
        notes.append(f"These follow the model until their start date: {shortlist(later)}.")
    return Result(result.table, notes=notes + result.notes * bool(entries))


def _listed(field: Field, wells: list[Producer]) -> Result:
    rows, display = [], field.display
    for well, own in zip(wells, shown(field, wells), strict=True):
        (qi,) = display.converted("gas", [own.qi])
        about = {"well": well.name, "status": field.status(well).value, "gas_unit": display.name("gas")}
        rows.append(about | own._asdict() | {"qi": qi})
    notes = [_LEGEND if rows else "No well has a decline of its own."]
    owners = [well for well in wells if well.name in field.declines]
    if resting := [well.name for well in owners if not field.decline(well)]:
        notes.append(
            f"Not in use while the well is long shut in: {shortlist(resting)}. Type it again to use it."
        )
    if ended := [well.name for well in owners if field.status(well) == Status.ENDED]:
        notes.append(f"Ended, so in no total and without reserves until it reports gas: {shortlist(ended)}.")
    return Result(Table.of_records(rows, _COLUMNS), notes=notes)
