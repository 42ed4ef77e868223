"""The marks on suspect readings. A marked reading stays stored, and counts for nothing until confirmed."""

from collections.abc import Collection
from datetime import date
from enum import StrEnum
from typing import NamedTuple

from .database import Connection, column, rows

WHOLE_RECORD = "record"  # in place of a field, where the date itself is in doubt


class Reason(StrEnum):
    SPIKE = "spike"
    DROP = "drop"
    TRACE = "trace"
    SENTINEL = "sentinel"
    WILD_PRESSURE = "wild pressure"
    STRAY_DATE = "stray date"
    PROVISIONAL = "provisional"


class Mark(NamedTuple):
    well_id: int
    date: date
    field: str
    reason: str
    value: float | None  # for a whole record, its gas


# Joined to production, it says what is in doubt in each row: NULL where nothing is.
DOUBTS = f"""(
    SELECT well_id, date, bool_or(field = '{WHOLE_RECORD}') AS record_in_doubt,
        bool_or(field IN ('gas', '{WHOLE_RECORD}')) AS gas_in_doubt,
        bool_or(field IN ('water', '{WHOLE_RECORD}')) AS water_in_doubt,
        bool_or(field IN ('oil', '{WHOLE_RECORD}')) AS oil_in_doubt
    FROM suspects WHERE NOT confirmed GROUP BY ALL
)"""
_LISTED = """(
    SELECT unnest($1::INTEGER[]) AS well_id, unnest($2::DATE[]) AS date, unnest($3::TEXT[]) AS field,
        unnest($4::TEXT[]) AS reason, unnest($5::DOUBLE[]) AS value
) listed"""
_SAME = "(listed.well_id, listed.date, listed.field) = (suspects.well_id, suspects.date, suspects.field)"


def marks(connection: Connection, confirmed: bool | None = None) -> list[Mark]:
    """All marks, or only those that are confirmed or not."""
    sql = f"SELECT {', '.join(Mark._fields)} FROM suspects WHERE confirmed = coalesce(?, confirmed)"
    return [Mark(*row) for row in rows(connection, sql, confirmed)]


def wells_in_doubt_on(connection: Connection, day: date) -> set[int]:
    return set(column(connection, "SELECT well_id FROM suspects WHERE date = ? AND NOT confirmed", day))


def _columns(listed: Collection[Mark]) -> list[list[object]]:
    return [list(values) for values in zip(*listed, strict=True)]


def replace(connection: Connection, old: Collection[Mark], new: Collection[Mark]) -> None:
    if old:
        connection.execute(f"DELETE FROM suspects USING {_LISTED} WHERE {_SAME}", _columns(old))
    if new:
        connection.execute(f"INSERT INTO suspects SELECT *, false FROM {_LISTED}", _columns(new))


def keep(connection: Connection, listed: Collection[Mark], number: int) -> None:
    """As they are now, for the undoing of an edit."""
    sql = f"INSERT INTO replaced_suspects SELECT suspects.*, $6 FROM suspects, {_LISTED} WHERE {_SAME}"
    connection.execute(sql, [*_columns(listed), number])


def set_confirmed(connection: Connection, listed: Collection[Mark], confirmed: bool) -> None:
    sql = f"UPDATE suspects SET confirmed = $6 FROM {_LISTED} WHERE {_SAME}"
    connection.execute(sql, [*_columns(listed), confirmed])
