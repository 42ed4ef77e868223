"""Comparing staged records with the stored ones, and writing the difference."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from wells.store import arranging, attributes, labels, log, units
from wells.store.database import column, rows, value
from wells.store.ingest.options import Options
from wells.store.ingest.reading.sources import File
from wells.store.ingest.validating.staging import Staging
from wells.store.measurements import MEASUREMENTS
from wells.store.suspects import Mark
from wells.store.table import shortlist

from . import attribute_precedence, day_parts, guards, precedence
from .precedence import Newer

_FIELDS = ", ".join(MEASUREMENTS)


@dataclass
class Merge:
    """`plan` only reads the database, so that a dry run can stop after it."""

    staging: Staging
    changed: list[str] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)  # the readings that the write made suspect
    has_parts: bool = False
    meets_records: bool = False  # that are stored already

    def __post_init__(self) -> None:
        self.connection = self.staging.connection

    def plan(self, options: Sequence[Options], files: Sequence[File], newer: Sequence[Newer]) -> None:
        """`options` has each sheet's, and `files` the file that it came in."""
        staging = self.staging
        self._fit_cadences()
        guards.ask_about_assumed_cadence(staging)
        guards.ask_about_unsure_matches(staging, [each.namesake for each in options])
        self.has_parts = day_parts.fold(
            staging, next((each.repeats for each in options if each.repeats), None)
        )
        if not any(each.again for each in options):
            precedence.keep_corrections(staging, files)
            precedence.keep_newer_files(staging, newer)
        precedence.combine_sheets(staging)
        if any(each.kind == "attributes" for each in staging.summaries):
            attribute_precedence.settle(staging, newer, again=any(each.again for each in options))
        if not any(each.confirm_jump for each in options):
            guards.ask_about_unit_jump(staging, self.has_parts)
        guards.mark_provisional(self.connection)
        self._compare_production()
        self._compare_attributes()
        for sheet, count in rows(self.connection, "SELECT sheet, sum(rows) FROM aside GROUP BY sheet"):
            staging.summaries[sheet].set_aside = count
        for sheet, count in rows(
            self.connection, f"SELECT sheet, count(*) FROM ({self._new_wells}) GROUP BY sheet"
        ):
            staging.summaries[sheet].new_wells = count

    @property
    def _new_wells(self) -> str:
        """A query for each new well, and the first sheet that has it."""
        return f"""
            SELECT well_id, min(sheet) AS sheet
            FROM (SELECT well_id, sheet FROM arriving UNION ALL SELECT well_id, sheet
                FROM incoming_attributes)
            WHERE well_id >= {self.staging.register.stored.next_id} GROUP BY well_id
        """

    def _fit_cadences(self) -> None:
        """`arriving`: each well with production, and the cadence that it has or will have."""
        self.connection.execute(
            """
            CREATE TEMP TABLE arriving AS
            SELECT well_id, sheet, records, coalesce(cadence = 'monthly', all_monthly) AS is_monthly,
                is_monthly = all_monthly AND all_monthly = any_monthly AS fits,
                    cadence IS NOT NULL AS is_known
            FROM (
                SELECT well_id, min(sheet) AS sheet, count(*) AS records, bool_and(monthly) AS all_monthly,
                    bool_or(monthly) AS any_monthly
                FROM incoming GROUP BY well_id
            ) LEFT JOIN wells ON id = well_id
            """
        )
        if rows(self.connection, "FROM arriving WHERE NOT fits LIMIT 1"):
            self.connection.execute(
                f"""
                INSERT INTO aside
                SELECT incoming.sheet, line, if(is_monthly, '{log.STORED_MONTHLY}', '{log.STORED_DAILY}'),
                    {self.staging.record_text}, rows
                FROM incoming JOIN arriving USING (well_id) WHERE monthly <> is_monthly;
                DELETE FROM incoming USING arriving
                WHERE incoming.well_id = arriving.well_id AND monthly <> is_monthly
                """
            )

    def _compare_production(self) -> None:
        """`met`: the stored records that this ingest covers. Sending a provisional one restates it."""
        differs = " OR ".join(
            f"coalesce({precedence.differs(f'new.{name}', f'old.{name}')}, new.{name} IS NOT NULL)"
            for name in MEASUREMENTS
        )
        first, last = rows(self.connection, "SELECT min(date), max(date) FROM incoming")[0]
        sql = f"""
            CREATE TEMP TABLE met AS
            SELECT well_id, date, import_id, {differs}
                OR (old.provisional AND NOT new.provisional) AS restated
            FROM incoming new JOIN production old USING (well_id, date) WHERE old.date BETWEEN ? AND ?
        """
        self.meets_records = bool(value(self.connection, sql, first, last))
        source = "(SELECT *, NULL::BOOLEAN AS restated FROM counted)"
        if self.meets_records:
            source = "counted LEFT JOIN met USING (well_id, date)"
        self._count("production", f"SELECT sheet, restated, sum(rows) FROM {source} GROUP BY ALL")

    def _compare_attributes(self) -> None:
        if all(each.kind != "attributes" for each in self.staging.summaries):
            return
        spelling = {name.casefold(): name for name in attributes.names(self.connection)}
        sql = "SELECT name FROM incoming_attributes GROUP BY name ORDER BY min((sheet, position))"
        arriving = column(self.connection, sql)
        kept = [spelling.setdefault(name.casefold(), name) for name in arriving]
        order = {name: place for place, name in enumerate(spelling.values())}
        self.staging.table(
            "spelled",
            name=("VARCHAR", arriving),
            kept=("VARCHAR", kept),
            place=("INTEGER", [order[name] for name in kept]),
        )
        self.connection.execute(
            """
            CREATE TEMP TABLE cells_met AS
            SELECT sheet, row, new.well_id, kept AS name, place AS position, new.number, new.text,
                old.import_id,
                old.text <> new.text AS restated,
                sheet = max(sheet) OVER (PARTITION BY new.well_id, kept) AS latest
            FROM incoming_attributes new JOIN spelled ON spelled.name = new.name
            LEFT JOIN attributes old ON old.well_id = new.well_id AND old.name = kept
            """
        )
        self._count(
            "attributes",
            """
            SELECT sheet, restated, count(*) FROM (
                SELECT sheet, CASE WHEN bool_or(restated) THEN true WHEN count(restated) = count(*)
                    THEN false END
                    AS restated
                FROM cells_met GROUP BY sheet, row
            ) GROUP BY ALL
            """,
        )

    def _count(self, table: str, sql: str) -> None:
        """From a query for (sheet, restated, rows), where `restated` is NULL for what is new."""
        found = rows(self.connection, sql)
        for sheet, restated, count in found:
            summary = self.staging.summaries[sheet]
            if restated is None:
                summary.added = count
            elif restated:
                summary.restated = count
            else:
                summary.unchanged = count
        if any(restated is not False for _, restated, _ in found):
            self.changed.append(table)

    def write(self) -> int:
        """Returns the number of the ingest in the log."""
        connection, summaries = self.connection, self.staging.summaries
        number = log.next_number(connection)
        rests_on = column(connection, "SELECT DISTINCT import_id FROM met")
        wells = set(
            column(connection, "SELECT well_id FROM arriving UNION SELECT well_id FROM incoming_attributes")
        )
        self._write_wells(wells, number)
        if any(each.kind == "attributes" for each in summaries):
            rests_on += column(
                connection, "SELECT DISTINCT import_id FROM cells_met WHERE import_id IS NOT NULL"
            )
        if "production" in self.changed:
            self._write_production(number)
        if self.has_parts:
            day_parts.write(self.staging, number)
        if "attributes" in self.changed:
            self._write_attributes(number)
        connection.execute(
            "INSERT INTO set_aside SELECT ?, ?[sheet + 1], line, reason, text FROM aside",
            [number, [each.file for each in summaries]],
        )
        entry = log.Entry(
            shortlist(list(dict.fromkeys(each.file for each in summaries))),
            self.changed,
            [*rests_on, *log.merges_into(connection, wells)],
            added=sum(each.added for each in summaries),
            restated=sum(each.restated for each in summaries),
            unchanged=sum(each.unchanged for each in summaries),
            set_aside=sum(each.set_aside for each in summaries),
        )
        log.record(connection, number, entry)
        return number

    def _write_wells(self, wells: set[int], number: int) -> None:
        register = self.staging.register
        if new := sorted(filter(register.is_new, wells)):
            sql = "INSERT INTO wells (id, name) SELECT unnest(?::INTEGER[]), unnest(?::TEXT[])"
            self.connection.execute(sql, [new, [register.names[well] for well in new]])
        labels.add(self.connection, [label for label in register.learned if label.well_id in wells], number)

    def _write_production(self, number: int) -> None:
        from wells.store.screening.review import review  # NumPy, which attributes and dry runs do not need

        if any(each.restated for each in self.staging.summaries):
            merged = ", ".join(f"coalesce(new.{name}, old.{name})" for name in MEASUREMENTS)
            self.connection.execute(
                f"""
                INSERT INTO replaced_suspects SELECT suspects.*, {number}
                FROM suspects SEMI JOIN (FROM met WHERE restated) USING (well_id, date) WHERE confirmed;
                INSERT INTO replaced_production SELECT production.*, {number}
                FROM production SEMI JOIN (FROM met WHERE restated) USING (well_id, date);
                DELETE FROM production USING met
                WHERE restated AND met.well_id = production.well_id AND met.date = production.date;
                INSERT INTO production SELECT well_id, date, {merged}, new.provisional, {number}
                FROM incoming new JOIN replaced_production old USING (well_id, date)
                WHERE replaced_by = {number}
                """
            )
        added = "incoming ANTI JOIN met USING (well_id, date)" if self.meets_records else "incoming"
        arranging.append(
            self.connection,
            f"SELECT well_id, date, {_FIELDS}, provisional, {number}, incoming.rowid AS place FROM {added}",
            sum(each.added for each in self.staging.summaries if each.kind == "production"),
            number,
        )
        self.connection.execute(
            """
            UPDATE wells SET cadence = if(is_monthly, 'monthly', 'daily') FROM arriving
            WHERE id = well_id AND cadence IS NULL
            """
        )
        for name in self.staging.units.keys() - units.stored(self.connection).keys():
            if rows(self.connection, f"SELECT 1 FROM incoming WHERE {name} IS NOT NULL LIMIT 1"):
                self.connection.execute("INSERT INTO units VALUES (?, ?)", [name, self.staging.units[name]])
        changed = f"SELECT well_id, min(date), count(*) FROM production WHERE import_id = {number} GROUP BY 1"
        self.marks = review(self.connection, changed, number)

    def _write_attributes(self, number: int) -> None:
        self.connection.execute(
            f"""
            INSERT INTO replaced_attributes SELECT attributes.*, {number}
            FROM attributes SEMI JOIN (FROM cells_met WHERE latest AND restated) USING (well_id, name);
            DELETE FROM attributes USING cells_met new
            WHERE latest AND restated AND new.well_id = attributes.well_id AND new.name = attributes.name;
            INSERT INTO attributes SELECT well_id, name, position, number, text, {number}
            FROM cells_met WHERE latest AND restated IS NOT FALSE ORDER BY position
            """
        )
