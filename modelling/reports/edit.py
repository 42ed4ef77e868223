"""Mending stored data. Each edit is one entry in the log, and `undo` takes it back."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date

from wells.modelling.field.field import Field, Names
from wells.modelling.field.opening import parse_days
from wells.modelling.field.where import Where
from wells.modelling.records import well_names
from wells.store import attributes, log, well_ids
from wells.store.database import Location, changing
from wells.store.editing import undoing
from wells.store.editing import values as stored_values
from wells.store.editing import wells as stored_wells
from wells.store.editing.edit import Edit
from wells.store.editing.wells import Overlap
from wells.store.errors import UsageError
from wells.store.ingest.options import field_named
from wells.store.measurements import MEASUREMENTS
from wells.store.suspects import Reason
from wells.store.table import Result, Table, shortlist

from .suspects import suspects

Value = float | str | None


@dataclass(frozen=True)
class Edited(Result):
    number: int  # in the log


@contextmanager
def _editing(db: Location) -> Iterator[Edit]:
    with changing(db) as connection:
        yield Edit(connection)


def _finished(edit: Edit, what: str, *notes: str) -> Edited:
    edit.finish(what)
    return Edited(
        Table({"id": [edit.number], "edit": [what]}), edit.number, notes=[*notes, log.undo_hint(edit.number)]
    )


def rename_well(well: str, name: str, *, db: Location = None) -> Edited:
    """Its old id keeps pointing to it, in files and in commands."""
    with _editing(db) as edit:
        (found,), name = Field(edit.connection, [well]).wells, well_ids.tidy(name)
        stored_wells.rename(edit, found, name)
        well_names.swap(edit.connection, found.name, name)
        return _finished(edit, f"rename {found.name} to {name}")


def merge_wells(well: str, into: str, *, overlap: Overlap | None = None, db: Location = None) -> Edited:
    """Make two ids one well, called `into`. `overlap` says whose values stay where both have a period."""
    if overlap not in (None, "keep", "replace"):
        raise UsageError(f"--overlap is {overlap!r}; use keep or replace.")
    with _editing(db) as edit:
        field = Field(edit.connection, [well])
        (found,), (target,) = field.wells, field.named([into])
        stored_wells.merge(edit, found, target, overlap)
        notes = []
        if found.name in field.declines:
            notes.append(f"The decline that was typed for {found.name} does not carry over.")
        return _finished(edit, f"merge {found.name} into {target.name}", *notes)


def delete_wells(wells: Names, *, db: Location = None) -> Edited:
    """With their production and attributes. A new file that has such a well stores it anew."""
    if not wells:
        raise UsageError("Name the wells to delete.")
    with _editing(db) as edit:
        found = Field(edit.connection, wells).wells
        for well in found:
            stored_wells.delete(edit, well)
        return _finished(edit, f"delete {shortlist([well.name for well in found])}")


def set_values(
    well: str,
    values: Mapping[str, Value],
    *,
    on: date | str | None = None,
    units: str | None = None,
    db: Location = None,
) -> Edited:
    """Set measurements of the period that holds the date `on`, or else attributes. None blanks one."""
    if not values:
        raise UsageError("Give at least one NAME=VALUE.")
    days = parse_days(on)
    with _editing(db) as edit:
        field = Field(edit.connection, [well], units=units)
        (found,) = field.wells
        shown = ", ".join(f"{name}={'' if new is None else new}" for name, new in values.items())
        if days is None:
            stored_values.set_attributes(edit, found, _attributes(field, values))
            return _finished(edit, f"set {shown} for {found.name}")
        (producer,) = field.producers
        day = days.first
        if days.last > day and producer.cadence.period == "day":
            raise UsageError(f"{found.name} is daily, so --on needs a day.")
        typed = {field_named(name, MEASUREMENTS): _measurement(name, new) for name, new in values.items()}
        record = {name: new and new / field.display.factor(name) for name, new in typed.items()}
        notes = [
            _was(field, name, old)
            for name, old in stored_values.set_record(edit, producer, day, record).items()
        ]
        if doubted := [mark for mark in edit.marks if mark.reason != Reason.PROVISIONAL]:
            reasons = shortlist([f"{mark.date} ({mark.reason})" for mark in doubted])
            notes.append(f"Now suspect: {reasons}. `wells edit confirm` makes such a reading count.")
        return _finished(edit, f"set {shown} for {found.name} on {day}", *notes)


def _was(field: Field, name: str, old: float | None) -> str:
    (shown,) = field.display.converted(name, [old])
    return f"{name} was {'blank' if shown is None else f'{shown:,.10g}'} ({field.display.name(name)})."


def _number(value: Value) -> float | None:
    try:
        return number if abs(number := float(value or 0)) < attributes.LARGEST else None
    except ValueError:
        return None


def _measurement(name: str, value: Value) -> float | None:
    if value is None or value == "" or (isinstance(value, float) and math.isnan(value)):
        return None
    if (number := _number(value)) is None or number < 0:
        raise UsageError(f"{name} is {value!r}. Give a number such as 1250.5, or nothing to blank it.")
    return number or (None if "pressure" in field_named(name) else 0.0)


def _attributes(field: Field, values: Mapping[str, Value]) -> dict[str, Value]:
    """Numbers as numbers, and codes with a leading zero as text."""
    known = {name.casefold() for name in attributes.names(field.connection)}
    typed: dict[str, Value] = {}
    for name, value in values.items():
        if not (name := name.strip()):
            raise UsageError("Write each value as NAME=VALUE.")
        if name.casefold() not in known and name.lower().replace(" ", "_") in MEASUREMENTS:
            raise UsageError(f"{name} is measured by period. Say which with --on DATE.")
        text = "" if value is None or value != value else str(value).strip()
        is_code = text[:1] == "0" and text[1:2].isdecimal()
        number = None if is_code else _number(text)
        typed[name] = None if not text else text if number is None else number
    return typed


def confirm_readings(
    wells: Names = (), *, on: date | str | None = None, where: Where = None, db: Location = None
) -> Result:
    """Make suspect readings count: those of these wells, or those `on` one date."""
    return suspects(wells, on=on, confirm=True, where=where, db=db)


def remove_attributes(names: Names, *, db: Location = None) -> Edited:
    """From every well."""
    if not names:
        raise UsageError("Name the attributes to remove.")
    with _editing(db) as edit:
        known = attributes.names(edit.connection)
        found = [attributes.resolve(known, name) for name in ([names] if isinstance(names, str) else names)]
        stored_values.remove_attributes(edit, found)
        return _finished(edit, f"remove the attribute {shortlist(found)}")


def undo(number: int, *, db: Location = None) -> Result:
    """Leave the data as if this ingest or edit had never happened."""
    with changing(db) as connection:
        title = log.title(connection, number)
        for renaming in undoing.take_back(connection, int(number)):
            well_names.swap(connection, *renaming)
    return Result(log.imports(db=db).table, notes=[f"{title} is undone."])
