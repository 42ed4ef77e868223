"""Opening a Field from a report's options."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date

from wells.store.cadences import MONTHLY
from wells.store.database import Location, changing, reading
from wells.store.errors import UsageError

from . import columns
from .events import DateRange
from .field import Field, Names, Roster
from .where import Condition, Where, parse


def parse_date(value: date | str | None) -> date | None:
    try:
        return None if value is None else date.fromisoformat(str(value)[:10])
    except ValueError:
        raise UsageError(f"Write the date as YYYY-MM-DD, not {value!r}.") from None


def parse_days(value: date | str | None) -> DateRange | None:
    """A day, or all of a month that is written as YYYY-MM."""
    is_month = len(str(value)) == len("2024-01")
    first = parse_date(f"{value}-01" if is_month else value)
    return DateRange(first, MONTHLY.last_day(first) if is_month else first) if first else None


@contextmanager
def open_field(
    db: Location,
    wells: Names = (),
    *,
    where: Where = None,
    as_of: date | str | None = None,
    units: str | None = None,
    roster: Roster | None = None,
) -> Iterator[Field]:
    """The database is held for reading until the block ends, so all that it shows is of one moment."""
    day, conditions = parse_date(as_of), parse(where)
    with reading(db) as connection:
        if day:
            from wells.store.screening.review import look_back

            look_back(connection, day)
        yield narrowed(Field(connection, wells, day, units, roster), conditions)


@contextmanager
def change_field(
    db: Location, wells: Names = (), *, where: Where = None, units: str | None = None
) -> Iterator[Field]:
    """The database is held for writing. All of the block's changes are stored, or none."""
    conditions = parse(where)
    with changing(db) as connection:
        yield narrowed(Field(connection, wells, units=units), conditions)


def narrowed(field: Field, conditions: list[Condition]) -> Field:
    for condition in conditions:
        field.narrow(condition, columns.meeting(field, field.wells, condition))
    return field
