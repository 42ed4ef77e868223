"""Taking back an ingest or an edit."""

from typing import NamedTuple

from wells.store import log, sums
from wells.store.database import Connection, column, rows
from wells.store.errors import WellsError
from wells.store.labels import OTHER_ID
from wells.store.measurements import MEASUREMENTS

from .edit import EMPTY_WELL


class Renaming(NamedTuple):
    old: str
    new: str


def take_back(connection: Connection, number: int) -> list[Renaming]:
    """Leaves the data as if it had never happened. Gives the names that changed back."""
    sql = "SELECT id FROM imports WHERE NOT undone AND list_contains(rests_on, ?) ORDER BY id DESC"
    for later in column(connection, sql, number):
        raise _undo_first(connection, later, "covers some of the same records")
    _refuse_what_came_back(connection, number)
    _hand_on_labels(connection, number)
    renamings = _restore_wells(connection, number)
    _restore_rows(connection, number)
    connection.execute(
        f"""
        DELETE FROM wells WHERE {EMPTY_WELL};
        DELETE FROM set_aside WHERE import_id = {number};
        DELETE FROM files WHERE import_id = {number};
        DELETE FROM day_parts WHERE import_id = {number};
        DELETE FROM overruled WHERE import_id = {number};
        DELETE FROM overruled_attributes WHERE import_id = {number};
        UPDATE imports SET undone = true WHERE id = {number}
        """
    )
    log.forget_files_held_back(connection)
    for field in MEASUREMENTS:
        held = f"SELECT {field} FROM production UNION ALL SELECT {field} FROM replaced_production"
        if not rows(connection, f"FROM ({held}) WHERE {field} IS NOT NULL LIMIT 1"):
            connection.execute("DELETE FROM units WHERE field = ?", [field])
    return renamings


def _undo_first(connection: Connection, later: int, cause: str) -> WellsError:
    title = log.title(connection, later)
    return WellsError(f"{title} came later and {cause}. Undo it first: wells imports --undo {later}")


def _refuse_what_came_back(connection: Connection, number: int) -> None:
    """A record, attribute or well that an edit removed may have been stored anew since."""
    for table, key in (("production", "date"), ("attributes", "name")):
        sql = f"""
            SELECT max(now.import_id) FROM {table} now JOIN replaced_{table} old USING (well_id, {key})
            WHERE replaced_by = {number} AND now.import_id > {number}
        """
        if later := column(connection, sql)[0]:
            raise _undo_first(connection, later, "covers some of the same records")
    gone = dict(rows(connection, f"SELECT id, name FROM replaced_wells WHERE replaced_by = {number}"))
    for well, name in rows(connection, "SELECT id, name FROM wells") if gone else ():
        if well not in gone and name in gone.values():
            sql = """
                SELECT max(import_id) FROM (FROM production UNION ALL BY NAME FROM attributes)
                WHERE well_id = ?
            """
            raise _undo_first(connection, column(connection, sql, well)[0], f"stored {name} anew")


def _hand_on_labels(connection: Connection, number: int) -> None:
    """Later ingests found a well by the lease that this one stored, or by its new name, and keep them."""
    connection.execute(
        f"""
        CREATE TEMP TABLE heirs AS SELECT well_id, min(import_id) AS heir
        FROM (SELECT well_id, import_id FROM production UNION ALL SELECT well_id, import_id FROM attributes)
        WHERE import_id IN (SELECT id FROM imports WHERE id > {number} AND kind = 'ingest') GROUP BY well_id;

        UPDATE labels SET import_id = heir FROM heirs
        WHERE labels.well_id = heirs.well_id AND import_id = {number}
            AND {number} IN (SELECT id FROM imports WHERE kind = 'ingest');
        INSERT INTO labels SELECT id, '{OTHER_ID}', wells.name, heir
        FROM wells JOIN heirs ON id = well_id JOIN replaced_wells old USING (id)
        WHERE replaced_by = {number} AND old.name <> wells.name
        """
    )


def _restore_wells(connection: Connection, number: int) -> list[Renaming]:
    old = f"(FROM replaced_wells WHERE replaced_by = {number}) old"
    sql = f"SELECT wells.name, old.name FROM wells JOIN {old} USING (id) WHERE wells.name <> old.name"
    renamings = [Renaming(*names) for names in rows(connection, sql)]
    connection.execute(
        f"""
        UPDATE wells SET name = old.name, cadence = coalesce(wells.cadence, old.cadence) FROM {old}
        WHERE wells.id = old.id;
        INSERT INTO wells (id, name, cadence) SELECT id, name, cadence FROM {old} ANTI JOIN wells USING (id);
        DELETE FROM replaced_wells WHERE replaced_by = {number}
        """
    )
    return renamings


def _restore_rows(connection: Connection, number: int) -> None:
    from wells.store.screening.review import review

    connection.execute(
        f"""
        CREATE TEMP TABLE touched AS SELECT well_id, min(date), 0 FROM (
            SELECT well_id, date FROM production WHERE import_id = {number} UNION ALL
            SELECT well_id, date FROM replaced_production WHERE replaced_by = {number}
        ) GROUP BY well_id
        """
    )
    for table in ("production", "attributes", "labels"):
        connection.execute(
            f"""
            DELETE FROM {table} WHERE import_id = {number};
            INSERT INTO {table} SELECT * EXCLUDE replaced_by FROM replaced_{table}
            WHERE replaced_by = {number};
            DELETE FROM replaced_{table} WHERE replaced_by = {number}
            """
        )
    review(connection, "FROM touched")
    confirmed = column(
        connection,
        f"""
        UPDATE suspects SET confirmed = old.confirmed FROM replaced_suspects old
        WHERE replaced_by = {number}
            AND (old.well_id, old.date, old.field) = (suspects.well_id, suspects.date, suspects.field)
        RETURNING well_id
        """,
    )
    connection.execute(f"DELETE FROM replaced_suspects WHERE replaced_by = {number}")
    sums.sum_anew(connection, set(confirmed))
