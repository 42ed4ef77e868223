"""One edit in the making: it keeps what it replaces, so that it can be undone like an ingest."""

from collections.abc import Collection
from datetime import date

from wells.store import log, sums, suspects
from wells.store.database import Connection, column, value
from wells.store.measurements import MEASUREMENTS
from wells.store.suspects import Mark

_BEFORE_ANY_RECORD = date(1700, 1, 1)  # not date.min, since the review counts back from it
EMPTY_WELL = "cadence IS NULL AND id NOT IN (SELECT well_id FROM attributes)"  # as SQL, on wells


class Edit:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.number = log.next_number(connection)
        self.changed: list[str] = []
        self.rests_on: list[int] = []
        self.added = self.restated = 0
        self.marks: list[Mark] = []  # the readings that it made suspect

    def take_out(self, table: str, condition: str, *parameters: object) -> int:
        """Moves rows of production, attributes or labels to where undo finds them. Counts them."""
        connection = self.connection
        self.rests_on += column(
            connection, f"SELECT DISTINCT import_id FROM {table} WHERE {condition}", *parameters
        )
        sql = f"INSERT INTO replaced_{table} SELECT *, {self.number} FROM {table} WHERE {condition}"
        if count := int(value(connection, sql, *parameters)):
            connection.execute(f"DELETE FROM {table} WHERE {condition}", parameters)
            self.changed.append(table)
        return count

    def keep_well(self, well: int) -> None:
        """Before its name or cadence changes, or it goes. The edit rests on what made the well what it is."""
        connection = self.connection
        sql = """
            SELECT min(import_id) FROM (
                SELECT well_id, import_id FROM production UNION ALL SELECT well_id, import_id FROM attributes
            ) WHERE well_id = $1 UNION SELECT replaced_by FROM replaced_wells WHERE id = $1
        """
        self.rests_on += filter(None, column(connection, sql, well))
        connection.execute(
            f"INSERT INTO replaced_wells SELECT id, name, cadence, {self.number} FROM wells WHERE id = ?",
            [well],
        )

    def keep_marks(self, condition: str, *parameters: object) -> None:
        """Whether each is confirmed."""
        sql = f"INSERT INTO replaced_suspects SELECT *, {self.number} FROM suspects WHERE {condition}"
        self.connection.execute(sql, parameters)

    def overrule(self, well: int) -> None:
        """Remembers the values that were taken out, and that this well now does not have."""
        taken = f"WHERE replaced_by = {self.number}"
        lost = [f"nullif(old.{name}, now.{name})" for name in MEASUREMENTS]
        self.connection.execute(
            f"""
            INSERT INTO overruled SELECT {well}, date, {", ".join(lost)}, {self.number}
            FROM (FROM replaced_production {taken}) old
            LEFT JOIN (FROM production WHERE well_id = {well}) now USING (date)
            WHERE coalesce({", ".join(lost)}) IS NOT NULL;
            INSERT INTO overruled_attributes SELECT {well}, name, text, {self.number}
            FROM (FROM replaced_attributes {taken})
            ANTI JOIN (FROM attributes WHERE well_id = {well}) USING (name, text)
            """
        )

    def review(self, well: int, since: date = date.min) -> None:
        """After its production has changed."""
        from wells.store.screening.review import review

        self.changed.append("production")
        self.marks += review(self.connection, f"SELECT {well}, DATE '{max(since, _BEFORE_ANY_RECORD)}', 0")

    def confirm(self, marks: Collection[Mark], confirmed: bool) -> None:
        suspects.keep(self.connection, marks, self.number)
        sql = f"""
            SELECT replaced_by FROM replaced_suspects
            SEMI JOIN (FROM replaced_suspects WHERE replaced_by = {self.number})
            USING (well_id, date, field)
        """
        self.rests_on += column(self.connection, sql)
        suspects.set_confirmed(self.connection, marks, confirmed)
        sums.sum_anew(self.connection, {mark.well_id for mark in marks})
        self.restated += len(marks)

    def finish(self, what: str) -> None:
        """A well with nothing left goes, as it does when its ingest is undone."""
        kept = f"SELECT id FROM replaced_wells WHERE replaced_by = {self.number}"
        self.connection.execute(
            f"""
            INSERT INTO replaced_wells SELECT id, name, cadence, {self.number} FROM wells
            WHERE {EMPTY_WELL} AND id NOT IN ({kept});
            DELETE FROM wells WHERE {EMPTY_WELL}
            """
        )
        changed = list(dict.fromkeys(self.changed))
        log.record(
            self.connection,
            self.number,
            log.Entry(what, changed, self.rests_on, "edit", self.added, self.restated),
        )
