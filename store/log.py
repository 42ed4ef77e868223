"""The log of ingests and edits."""

from collections.abc import Collection, Sequence
from datetime import date, datetime
from typing import NamedTuple

from . import unit_words, units
from .database import Connection, Location, changing, column, reading, rows, value
from .errors import WellsError
from .table import Result, Table

_COLUMNS = ("id", "time", "files", "added", "restated", "unchanged", "set_aside", "undone", "kind")
MERGES = "merge"  # in an edit's `changed`, beside the tables
# Rows that are set aside for these reasons may fit after an undo or an edit.
STORED_MONTHLY = "the well is stored monthly; undo that ingest to store it daily"
STORED_DAILY = "the well has daily records, and a well is daily or monthly"


class Entry(NamedTuple):
    what: str  # an ingest's files, or what an edit did
    changed: Sequence[str]  # tables
    rests_on: Collection[int]  # the entries that cannot be undone before this one
    kind: str = "ingest"
    added: int = 0
    restated: int = 0
    unchanged: int = 0
    set_aside: int = 0


def next_number(connection: Connection) -> int:
    return int(value(connection, "SELECT coalesce(max(id), 0) + 1 FROM imports"))


def record(connection: Connection, number: int, entry: Entry) -> None:
    counts = (entry.added, entry.restated, entry.unchanged, entry.set_aside)
    time, rests_on = datetime.now().replace(microsecond=0), sorted(set(entry.rests_on) - {number})
    connection.execute(
        "INSERT INTO imports VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, false, ?)",
        [number, time, entry.what, *counts, list(entry.changed), rests_on, entry.kind],
    )


def undo_hint(number: int) -> str:
    return f"To take it back: wells imports --undo {number}"


def merges_into(connection: Connection, wells: Collection[int]) -> list[int]:
    """The edits by which these wells take the rows of other ids."""
    sql = f"""
        SELECT well_id, id FROM labels JOIN imports ON id = import_id WHERE list_contains(changed, '{MERGES}')
    """
    return [number for well, number in rows(connection, sql) if well in wells]


def forget_files_held_back(connection: Connection) -> None:
    """So that they are read again, now that the wells which did not fit them may have changed."""
    sql = """
        UPDATE files SET digest = NULL
        WHERE import_id IN (SELECT import_id FROM set_aside WHERE reason IN (?, ?))
    """
    connection.execute(sql, [STORED_MONTHLY, STORED_DAILY])


def imports(*, db: Location = None) -> Result:
    """Every ingest and edit, oldest first."""
    with reading(db) as connection:
        found = rows(connection, f"SELECT {', '.join(_COLUMNS)} FROM imports ORDER BY id")
    return Result(Table.of_rows(_COLUMNS, found), notes=[] if found else ["Nothing is ingested yet."])


def set_aside(number: int, *, limit: int | None = None, db: Location = None) -> Result:
    """The rows and values that one ingest did not store, with their lines and reasons."""
    names = ("file", "line", "reason", "text")
    with reading(db) as connection:
        title(connection, number)
        sql = f"SELECT {', '.join(names)} FROM set_aside WHERE import_id = ? ORDER BY file, line LIMIT ?"
        return Result(Table.of_rows(names, rows(connection, sql, number, limit)))


def title(connection: Connection, number: int) -> str:
    """Such as "Edit 4". It refuses a number that is not in force."""
    for kind, undone in rows(connection, "SELECT kind, undone FROM imports WHERE id = ?", number):
        if undone:
            raise WellsError(f"{kind.title()} {number} is already undone. `wells imports` lists them.")
        return f"{kind.title()} {number}"
    raise WellsError(f"Ingest {number} does not exist. `wells imports` lists them.")


def revision(connection: Connection) -> str:
    """Changes whenever production does, or a suspect reading is confirmed."""
    sql = "SELECT id FROM imports WHERE NOT undone AND 'production' IN changed ORDER BY id"
    ingests = ",".join(map(str, column(connection, sql)))
    sql = "SELECT bit_xor(hash(well_id, date, field)) FROM suspects WHERE NOT confirmed"
    doubts = value(connection, sql)
    return ingests if doubts is None else f"{ingests} without {doubts:x}"


def last_day(connection: Connection) -> date:
    """On which production was ingested."""
    sql = (
        "SELECT max(time)::DATE FROM imports WHERE NOT undone AND kind = 'ingest' AND 'production' IN changed"
    )
    return value(connection, sql) or date.max


def state_units(stated: dict[str, str] | None = None, *, db: Location = None) -> Result:
    """The database's units; `stated` names those of fields that were stored as reported."""
    with changing(db) if stated else reading(db) as connection:
        for field, text in (stated or {}).items():
            unit = unit_words.parse_option(text, field)
            if (current := units.stored(connection).get(field)) not in (units.AS_REPORTED, unit.name):
                raise WellsError(
                    f"{field} is stored in {current}. To convert a report, use --units."
                    if current
                    else f"No {field} is stored yet. State its unit with `wells ingest --unit`."
                )
            connection.execute("UPDATE units SET unit = ? WHERE field = ?", [unit.name, field])
        return Result(Table.of_rows(("field", "unit"), list(units.stored(connection).items())))
