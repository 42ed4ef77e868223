"""The suspects report: readings that are left out, and confirming them."""

from datetime import date

from wells.modelling.field.field import Field, Names
from wells.modelling.field.opening import narrowed, parse_date
from wells.modelling.field.where import Where, parse
from wells.store import log
from wells.store import suspects as stored
from wells.store.catalogue import Producer
from wells.store.database import Connection, Location, changing, reading
from wells.store.editing.edit import Edit
from wells.store.errors import UsageError, WellsError
from wells.store.table import Result, Table, counted, shortlist

_COLUMNS = ("well", "date", "field", "reason", "value", "unit", "confirmed")


def suspects(
    wells: Names = (),
    *,
    on: date | str | None = None,
    confirm: bool | None = None,
    where: Where = None,
    units: str | None = None,
    db: Location = None,
) -> Result:
    """The suspect readings of these wells, or those `on` one date, newest first.

    `confirm=True` makes them count from now on, and `False` takes that back.
    """
    day, conditions = parse_date(on), parse(where)
    if confirm is not None and not (wells or conditions or day):
        raise UsageError("Say which readings: name wells, or give --where or --on. --where 'well=*' is all.")
    with reading(db) if confirm is None else changing(db) as connection:
        field = narrowed(Field(connection, wells, units=units), conditions)
        chosen = {well.id: well for well in field.wells if isinstance(well, Producer)}
        marks = [
            mark
            for mark in stored.marks(connection)
            if (well := chosen.get(mark.well_id))
            and (day is None or mark.date <= day <= well.cadence.last_day(mark.date))
        ]
        hints = []
        if confirm is not None:
            if not marks:
                raise WellsError("No suspect reading is there. `wells suspects` lists them.")
            hints = [_confirm(connection, marks, confirm, [chosen[mark.well_id].name for mark in marks])]
        confirmed = set(stored.marks(connection, confirmed=True))
    marks.sort(key=lambda mark: (-mark.date.toordinal(), chosen[mark.well_id].name, mark.field))
    rows = []
    for mark in marks:
        shown = "gas" if mark.field == stored.WHOLE_RECORD else mark.field
        (value,) = field.display.converted(shown, [mark.value])
        name, unit = chosen[mark.well_id].name, field.display.name(shown)
        rows.append((name, mark.date, mark.field, mark.reason, value, unit, mark in confirmed))
    notes = hints if marks else ["No reading is suspect."]
    if not confirmed.issuperset(marks):
        notes.append(
            "Correct one with `wells edit set`, or believe a reading with: wells edit confirm WELL --on DATE"
        )
    return Result(Table.of_rows(_COLUMNS, rows), notes=notes)


def _confirm(connection: Connection, marks: list[stored.Mark], confirm: bool, names: list[str]) -> str:
    """Gives a note on how to undo it."""
    edit = Edit(connection)
    edit.confirm(marks, confirm)
    wells = shortlist(list(dict.fromkeys(names)))
    edit.finish(f"{'confirm' if confirm else 'doubt'} {counted(len(marks), 'reading')} of {wells}")
    return log.undo_hint(edit.number)
