"""What is known of who a well is, besides its name."""

from collections.abc import Collection
from typing import NamedTuple

from .database import Connection, rows, value

OTHER_ID = "id"  # a former name, or the number that the well has on its lease
API = "api"
NAME = "name"  # of a well that is stored by a unique id


class Label(NamedTuple):
    well_id: int
    kind: str  # one of the above, or the kind of column that it came from, such as lease
    text: str


def stored(connection: Connection) -> list[Label]:
    sql = "SELECT well_id, kind, text FROM labels SEMI JOIN wells ON id = well_id"
    return [Label(*row) for row in rows(connection, sql)]


def add(connection: Connection, labels: Collection[Label], number: int) -> None:
    if labels:
        sql = "INSERT INTO labels SELECT unnest(?::INTEGER[]), unnest(?::TEXT[]), unnest(?::TEXT[]), ?"
        ids, kinds, texts = zip(*labels, strict=True)
        connection.execute(sql, [ids, kinds, texts, number])


def next_well_id(connection: Connection) -> int:
    """Above any that an undo could bring back, or that old labels and readings still carry."""
    tables = ("labels", "day_parts", "overruled", "overruled_attributes")
    used = " UNION ALL ".join(f"SELECT max(well_id) FROM {table}" for table in tables)
    sql = (
        f"SELECT max(id) FROM (SELECT id FROM wells UNION ALL SELECT id FROM replaced_wells UNION ALL {used})"
    )
    return int(value(connection, sql) or 0) + 1
