"""The dated log of what was done to wells, or is planned for them."""

import datetime
import json
from collections.abc import Collection
from enum import StrEnum

import msgspec
from msgspec import Struct

from .database import Connection, rows


class Kind(StrEnum):
    NOTE = "note"
    WORKOVER = "workover"
    DOWNTIME = "downtime"
    EXCLUDE = "exclude"
    EXPLAINED = "explained"
    ABANDON = "abandon"


_KINDS = {
    **{kind.value: kind for kind in Kind},
    **dict.fromkeys(("comment", "remark"), Kind.NOTE),
    **dict.fromkeys(("shutin", "planneddowntime", "outage"), Kind.DOWNTIME),
    **dict.fromkeys(("excluded", "exclusion"), Kind.EXCLUDE),
    **dict.fromkeys(("abandoned", "abandonment"), Kind.ABANDON),
}


def kind_named(text: str) -> Kind | None:
    return _KINDS.get("".join(filter(str.isalnum, text.casefold())))


class Event(Struct, frozen=True):
    well: str
    kind: Kind
    date: datetime.date
    until: datetime.date | None = None  # its last day
    note: str = ""
    entered: datetime.date | None = None  # the field's date when it was stored

    @property
    def last_day(self) -> datetime.date:
        return self.until or self.date

    def key_under(self, name: str) -> tuple[object, ...]:
        """A well has one event of a kind on a day, but any number of notes. `name` is its present one."""
        return name, self.kind, self.date, self.note if self.kind == Kind.NOTE else ""


# As one text, since DuckDB converts a list of parameters an element at a time.
_COLUMNS = {
    "well": "TEXT",
    "kind": "TEXT",
    "date": "DATE",
    "until": "DATE",
    "note": "TEXT",
    "entered": "DATE",
}
_GIVEN = f"(SELECT unnest(from_json(?, '{json.dumps([_COLUMNS])}'), recursive := true)) given"


def stored(connection: Connection, kinds: Collection[Kind] = tuple(Kind)) -> list[Event]:
    """Oldest first."""
    listed = ", ".join(f"'{kind}'" for kind in kinds)
    sql = f"FROM events WHERE kind IN ({listed}) ORDER BY date, well, kind, note"
    return msgspec.convert(
        [dict(zip(_COLUMNS, row, strict=True)) for row in rows(connection, sql)], list[Event]
    )


def add(connection: Connection, events: Collection[Event]) -> None:
    connection.execute(f"INSERT INTO events FROM {_GIVEN}", [msgspec.json.encode([*events]).decode()])


def remove(connection: Connection, events: Collection[Event]) -> None:
    same = " AND ".join(f"events.{name} = given.{name}" for name in ("well", "kind", "date", "note"))
    sql = f"DELETE FROM events USING {_GIVEN} WHERE {same}"
    connection.execute(sql, [msgspec.json.encode([*events]).decode()])


def swap_wells(connection: Connection, one: str, other: str) -> None:
    connection.execute("UPDATE events SET well = if(well = $1, $2, $1) WHERE well IN ($1, $2)", [one, other])
