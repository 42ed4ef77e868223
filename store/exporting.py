"""Stored data out again, in a form that `ingest` reads back unchanged."""

from collections.abc import Sequence
from pathlib import Path

from . import attributes, catalogue, workbook
from . import units as unit_names
from .database import Connection, Location, column, literal, quoted, reading, value, workspace
from .errors import UsageError, WellsError
from .files import format_of, replacing
from .measurements import MEASUREMENTS
from .spreadsheets import guarded
from .table import Result, Table

_COPY_OPTIONS = {"csv": "FORMAT csv", "json": "FORMAT json, ARRAY true", "parquet": "FORMAT parquet"}
_FORMATS = {"": "csv", "txt": "csv", **{each: each for each in (*_COPY_OPTIONS, "xlsx")}}


def write(
    output: Path, wells: Sequence[str], *, kind: str, format: str | None, units: str | None, db: Location
) -> Result:
    format = format_of(output, format, _FORMATS)
    if format not in _FORMATS.values() or kind not in ("production", "attributes"):
        raise UsageError("Export production or attributes, as csv, parquet, json or xlsx.")
    with replacing(output, db) as draft, workspace() as own, reading(db, own, [draft]) as connection:
        chosen = catalogue.choose(connection, catalogue.wells(connection), wells)
        names = [guarded(well.name) if format == "csv" else well.name for well in chosen]
        connection.execute(
            "CREATE TEMP TABLE chosen AS SELECT unnest(?::INT[]) AS well_id, unnest(?::TEXT[]) AS well",
            [[well.id for well in chosen], names],
        )
        query = _production(connection, units) if kind == "production" else _attributes(connection, format)
        if format == "xlsx":
            count = _to_workbook(connection, query, draft, kind)
        else:
            options = f"{_COPY_OPTIONS[format]}, USE_TMP_FILE false"
            count = value(connection, f"COPY ({query}) TO {literal(draft)} ({options})")
    return Result(Table({"file": [str(output)], "rows": [count]}))


def _to_workbook(connection: Connection, query: str, path: Path, name: str) -> int:
    found = connection.execute(f"{query} LIMIT 0")
    header = [each[0] for each in found.description]
    count = value(connection, f"SELECT count(*) FROM ({query})")
    workbook.check_size(count, len(header))
    workbook.write(path, [workbook.Sheet(name, header, iter(connection.execute(query).fetchone, None))])
    return int(count)


def _production(connection: Connection, system: str | None) -> str:
    display = unit_names.Display(unit_names.stored(connection), system)
    selected = ["well", "date", "cadence"]
    for field in (each for each in MEASUREMENTS if each in display.stored):
        header, factor = field.replace("_", " "), 1.0
        if field != "hours_on" and display.name(field) != unit_names.AS_REPORTED:
            header, factor = f"{header} ({display.name(field)})", display.factor(field)
        selected.append(f"{field} * {factor!r}::DOUBLE AS {quoted(header)}")
    return f"""
        SELECT {", ".join(selected)}, production.provisional
        FROM production JOIN chosen USING (well_id) JOIN wells ON id = well_id ORDER BY well, date
    """


def _attributes(connection: Connection, format: str) -> str:
    if not (names := attributes.names(connection)):
        raise WellsError("This database holds no attributes.")
    protect = guarded if format == "csv" else str
    texts = column(connection, "SELECT DISTINCT text FROM attributes WHERE number IS NULL")
    connection.execute(
        "CREATE TEMP TABLE shown AS SELECT unnest(?::TEXT[]) AS text, unnest(?::TEXT[]) AS safe",
        [texts, [protect(text) for text in texts]],
    )
    textual = set(column(connection, "SELECT DISTINCT name FROM attributes WHERE number IS NULL"))
    connection.execute(
        "CREATE TEMP TABLE named AS FROM unnest(?::TEXT[]) WITH ORDINALITY t(name, place)", [names]
    )
    # One list for each well, since a filter for each of thousands of attributes takes minutes.
    selected = [
        f"{'texts' if name in textual else 'numbers'}[{place}] AS {quoted(protect(name))}"
        for place, name in enumerate(names, 1)
    ]
    return f"""
        SELECT well, {", ".join(selected)} FROM (
            SELECT well, list(number ORDER BY place) AS numbers,
                list(coalesce(safe, text) ORDER BY place) AS texts
            FROM chosen SEMI JOIN attributes USING (well_id) CROSS JOIN named
            LEFT JOIN attributes USING (well_id, name) LEFT JOIN shown USING (text) GROUP BY well
        ) ORDER BY well
    """
