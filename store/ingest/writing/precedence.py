"""Which value stands where files, or a file and a correction, disagree. The other is set aside."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from wells.store.database import rows, value
from wells.store.ingest.reading.sources import File
from wells.store.ingest.validating.staging import Staging
from wells.store.measurements import MEASUREMENTS
from wells.store.table import counted

# Why a value is set aside, as SQL.
CORRECTED = "'corrected since, by number ' || wrong.import_id || ' in the log'"
OUTDATED = "'the newer ' || file || ' says otherwise'"
_DATE_IN_A_NAME = r"(?i)\d+|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_FIELDS = ", ".join(MEASUREMENTS)


class Newer(NamedTuple):
    """A sheet that was ingested earlier, and now comes after the staged sheets below `place`."""

    place: int
    file: str
    number: int
    first_date: date | None
    last_date: date | None


def differs(new: str, old: str) -> str:
    """SQL that is NULL unless both have a value."""
    return f"abs({new} - {old}) > 1e-12 * {old}"


def _withhold(staging: Staging, joins: str, test: str, reason: str) -> int:
    """Blanks the values of `incoming new` that meet `test`, where {0} is the field. Counts their rows."""
    connection = staging.connection
    tests = {name: f"({test.format(name)}) IS TRUE" for name in MEASUREMENTS}
    flags = ", ".join(f"bool_or({sql}) AS no_{name}" for name, sql in tests.items())
    sql = f"""
        CREATE OR REPLACE TEMP TABLE withheld AS SELECT new.rowid AS row, max({reason}) AS reason, {flags}
        FROM incoming new {joins} WHERE {" OR ".join(tests.values())} GROUP BY new.rowid
    """
    if not (count := int(value(connection, sql))):
        return 0
    left = {name: f"if(no_{name}, NULL, {name})" for name in MEASUREMENTS}
    connection.execute(
        f"""
        INSERT INTO aside SELECT sheet, line, reason, {staging.record_text},
            if(coalesce({", ".join(left.values())}) IS NULL, rows, 0)
        FROM incoming JOIN withheld ON row = incoming.rowid;
        UPDATE incoming SET {", ".join(f"{name} = {sql}" for name, sql in left.items())}
        FROM withheld WHERE row = incoming.rowid;
        DELETE FROM incoming WHERE coalesce({_FIELDS}) IS NULL AND rowid IN (SELECT row FROM withheld)
        """
    )
    return count


def keep_corrections(staging: Staging, files: Sequence[File]) -> None:
    """An export that repeats a value which has been corrected since does not bring it back.

    That is a value which an edit overruled, or which this export sent before and another file replaced.
    Files are one export if their paths differ only in numbers and months.
    """
    connection = staging.connection
    if not rows(connection, "SELECT 1 FROM replaced_production UNION ALL SELECT 1 FROM overruled LIMIT 1"):
        return
    sql = """
        CREATE TEMP TABLE own AS SELECT import_id FROM files
        WHERE regexp_replace(name, $1, '', 'g') IN (SELECT regexp_replace(unnest($2::TEXT[]), $1, '', 'g'))
            OR digest IN (SELECT unnest($3::TEXT[]))
    """
    connection.execute(sql, [_DATE_IN_A_NAME, [file.name for file in files], [file.digest for file in files]])
    changed = ", ".join(
        f"if(old.{name} IS DISTINCT FROM fix.{name}, old.{name}, NULL)" for name in MEASUREMENTS
    )
    first = value(connection, "SELECT min(date) FROM incoming")
    sql = f"""
        CREATE TEMP TABLE wrong AS FROM overruled WHERE date >= $1 UNION ALL
        SELECT well_id, date, {changed}, replaced_by FROM (
            FROM replaced_production WHERE date >= $1 AND import_id IN (FROM own)
                AND replaced_by NOT IN (FROM own)
                AND replaced_by IN (SELECT id FROM imports WHERE kind = 'ingest')
        ) old JOIN (
            FROM production WHERE date >= $1 UNION ALL SELECT * EXCLUDE replaced_by FROM replaced_production
        ) fix USING (well_id, date) WHERE fix.import_id = replaced_by
    """
    if not value(connection, sql, first):
        return
    joins = "JOIN wrong USING (well_id, date) LEFT JOIN production now USING (well_id, date)"
    test = f"NOT {differs('new.{0}', 'wrong.{0}')} AND ({differs('new.{0}', 'now.{0}')}) IS NOT FALSE"
    if count := _withhold(staging, joins, test, CORRECTED):
        note_corrections(staging, counted(count, "period"))


def note_corrections(staging: Staging, what: str) -> None:
    staging.notes.append(
        f"In {what}, the file repeats a value that was corrected since, and the correction stands."
        " To store the file's value, add --again."
    )


def table_of_newer(staging: Staging, newer: Sequence[Newer]) -> None:
    """`newer` has a row for the ingest of each, and for each earlier one whose records it repeated."""
    staging.table(
        "newer_sheets",
        place=("INTEGER", [each.place for each in newer]),
        file=("TEXT", [each.file for each in newer]),
        number=("INTEGER", [each.number for each in newer]),
        first_date=("DATE", [each.first_date for each in newer]),
        last_date=("DATE", [each.last_date for each in newer]),
    )
    staging.connection.execute(
        """
        CREATE OR REPLACE TEMP TABLE newer AS
        SELECT place, file, first_date, last_date, unnest([number] || rests_on) AS number
        FROM newer_sheets JOIN imports ON id = number
        """
    )


def keep_newer_files(staging: Staging, newer: Sequence[Newer]) -> None:
    """A file that arrives late does not replace what a newer one of its folder has stored."""
    if not (newer := [each for each in newer if each.place and each.first_date]):
        return
    table_of_newer(staging, newer)
    joins = """
        JOIN production old USING (well_id, date)
        JOIN newer ON number = old.import_id AND new.sheet < place
            AND old.date BETWEEN first_date AND last_date
    """
    if count := _withhold(staging, joins, differs("new.{0}", "old.{0}"), OUTDATED):
        note_disagreement(staging, counted(count, "period"))


def table_of_sheets(staging: Staging) -> None:
    files = [each.file for each in staging.summaries]
    staging.table("sheets", file=("TEXT", files), place=("INTEGER", list(range(len(files)))))


def combine_sheets(staging: Staging) -> None:
    """Leaves one row of `incoming` for each well and period. `counted` keeps each sheet's rows."""
    connection, by_sheet = staging.connection, "SELECT sheet, well_id, date, rows FROM incoming"
    shared = "SELECT well_id, date FROM incoming GROUP BY ALL HAVING count(*) > 1"
    several = sum(each.kind == "production" for each in staging.summaries) > 1
    if not several or not value(connection, f"CREATE TEMP TABLE shared AS {shared}"):
        connection.execute(f"CREATE TEMP VIEW counted AS {by_sheet}")
        return
    latest = ", ".join(f"arg_max({name}, sheet) AS {name}" for name in (*MEASUREMENTS, "provisional"))
    table_of_sheets(staging)
    connection.execute(
        f"""
        CREATE TEMP TABLE last AS SELECT max(sheet) AS sheet, well_id, date, any_value(monthly) AS monthly,
            {latest}
        FROM incoming SEMI JOIN shared USING (well_id, date) GROUP BY well_id, date
        """
    )
    joins = "JOIN last USING (well_id, date) JOIN sheets ON place = last.sheet"
    if count := _withhold(staging, joins, differs("new.{0}", "last.{0}"), OUTDATED):
        note_disagreement(staging, counted(count, "period"))
    connection.execute(
        f"""
        CREATE TEMP TABLE counted AS {by_sheet};
        DELETE FROM incoming USING shared
        WHERE (incoming.well_id, incoming.date) = (shared.well_id, shared.date);
        INSERT INTO incoming BY NAME FROM last
        """
    )


def note_disagreement(staging: Staging, what: str) -> None:
    sql = """
        SELECT sheet, line, reason FROM aside
        WHERE starts_with(reason, 'the newer ') ORDER BY sheet DESC, line LIMIT 1
    """
    sheet, line, reason = rows(staging.connection, sql)[0]
    staging.notes.append(
        f"The files disagree on {what}, and the newer wins."
        f" For example {staging.summaries[sheet].file}, line {line}: {reason}."
    )
