"""The working tables of an ingest, and a sheet's cells loaded into them as text."""

import csv
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import Any

import duckdb

from wells.store.database import Connection, literal, rows, value
from wells.store.errors import WellsError
from wells.store.ingest.reading import limits
from wells.store.ingest.recognising.columns import Columns
from wells.store.measurements import MEASUREMENTS

from .numbers import LARGEST
from .register import Register

_MOST_LINES_IN_MEMORY = 4_000_000
_TABLES = f"""
    -- `second` is the time of a reading within its day, and negative for a shift.
    CREATE TEMP TABLE incoming (
        sheet INTEGER, line INTEGER, well_id INTEGER, date DATE, monthly BOOLEAN, second INTEGER,
            rows INTEGER,
        {", ".join(f"{name} DOUBLE" for name in MEASUREMENTS)}, provisional BOOLEAN
    );
    CREATE TEMP TABLE incoming_attributes (
        sheet INTEGER, row INTEGER, line INTEGER, well_id INTEGER, name VARCHAR, position INTEGER,
        number DOUBLE, text VARCHAR
    );
    -- `rows` is 0 where only one value of the row was left out.
    CREATE TEMP TABLE aside (sheet INTEGER, line INTEGER, reason VARCHAR, text VARCHAR, rows INTEGER);
"""


@dataclass
class SheetSummary:
    """What was understood of one sheet."""

    file: str
    kind: str
    rows: int
    wells: int = 0
    columns: dict[str, str] = field(default_factory=dict)  # field: header and unit
    skipped: list[str] = field(default_factory=list)
    cadence: str | None = None
    first_date: date | None = None
    last_date: date | None = None
    gas_total: float | None = None
    read_by: int | None = None  # the earlier ingest, if the file was known and not read
    # The merge counts these. The last four add up to `rows`.
    new_wells: int = 0
    added: int = 0
    restated: int = 0
    unchanged: int = 0
    set_aside: int = 0


@dataclass
class Staging:
    connection: Connection
    scratch: Path
    register: Register
    units: dict[str, str]  # the database's, and those that this ingest adds
    notes: list[str]
    summaries: list[SheetSummary] = field(default_factory=list)
    averaged: dict[int, str] = field(default_factory=dict)  # by sheet, the fields that are rates
    cadence_assumed: set[int] = field(default_factory=set)  # wells whose one date could be a day or a month
    named_by_path: set[str] = field(default_factory=set)  # files whose name says what they hold
    numeric: Sequence[int] = ()  # the columns of `raw` that were cast as they were loaded

    def __post_init__(self) -> None:
        self.connection.execute(_TABLES)

    @property
    def sheet_number(self) -> int:
        """The place in the ingest of the sheet that is being staged."""
        return len(self.summaries)

    @cached_property
    def record_text(self) -> str:
        """SQL that shows a row of `incoming`, once all sheets are staged."""
        names = self.register.names
        self.table("well_names", well=("INTEGER", list(names)), well_name=("TEXT", list(names.values())))
        name = "(SELECT well_name FROM well_names WHERE well = well_id)"
        return f"concat_ws(' | ', {name}, date, {', '.join(MEASUREMENTS)})"

    def table(self, name: str, /, **columns: tuple[str, list[Any]]) -> None:
        """A small temporary table, from column=(type, values)."""
        selected = ", ".join(f"unnest(?::{kind}[]) AS {key}" for key, (kind, _) in columns.items())
        sql = f"CREATE OR REPLACE TEMP TABLE {name} AS SELECT {selected}"
        self.connection.execute(sql, [values for _, values in columns.values()])

    def load(self, columns: Columns, numeric: Sequence[int] = ()) -> int:
        """Fill `raw` with line, row, c0, c1... and `extra`, the cells past the header. Counts rows.

        Text takes far more room and time than numbers. So the `numeric` columns are cast at once, to
        cast0, cast1... Only a row where one is unusable, and `is_cast` false, keeps their text: see `cell`.
        """
        limits.check(columns.sheet.name, "columns", len(columns.layout.headers), limits.TABLE_COLUMNS)
        self.unload()
        self.numeric = numeric
        # A temporary table that outgrows the memory is written out anew by each query that reads it.
        place = self.scratch / "cells.duckdb" if columns.sheet.lines > _MOST_LINES_IN_MEMORY else ":memory:"
        self.connection.execute(f"ATTACH {literal(place)} AS staged")
        if not self._load_directly(columns):
            self._load_by_rows(columns)
        return int(value(self.connection, "SELECT count(*) FROM raw"))

    def cell(self, index: int) -> str:
        """SQL for a cell of `raw` as text."""
        if index not in self.numeric:
            return f"c{index}"
        return f"coalesce(texts[{self.numeric.index(index) + 1}], printf('%.15g', cast{index}))"

    def unload(self) -> None:
        self.connection.execute(
            """
            DROP TABLE IF EXISTS examined; DROP TABLE IF EXISTS staged.cells;
            DETACH DATABASE IF EXISTS staged
            """
        )
        (self.scratch / "cells.duckdb").unlink(missing_ok=True)

    def _keep(self, query: str, names: list[str], line: str, extra: str) -> int:
        """`query` has the text cells `names`, and any columns that `line` and `extra` need."""
        kept = "*"
        if numeric := self.numeric:
            texts = ", ".join(f"c{k}" for k in numeric)
            casts = ", ".join(f"TRY_CAST(c{k} AS DOUBLE) AS cast{k}" for k in numeric)
            usable = " AND ".join(f"(cast{k} BETWEEN 0 AND {LARGEST} OR c{k} IS NULL)" for k in numeric)
            is_cast = f"({usable} AND coalesce({texts}) IS NOT NULL) IS TRUE"
            query = f"SELECT *, {is_cast} AS is_cast FROM (SELECT *, {casts} FROM ({query}))"
            kept = f"* EXCLUDE ({texts}), CASE WHEN NOT is_cast THEN [{texts}] END AS texts"
        sql = f"""
            CREATE OR REPLACE TABLE staged.cells AS
            SELECT {kept}, coalesce({", ".join(names)}, {extra}) IS NULL AS is_blank FROM ({query})
        """
        loaded = value(self.connection, sql)
        self.connection.execute(
            f"""
            CREATE OR REPLACE TEMP VIEW raw AS
            SELECT rowid::INTEGER AS row, ({line})::INTEGER AS line, {extra} AS extra, *
            FROM staged.cells WHERE NOT is_blank
            """
        )
        return int(loaded)

    def _load_directly(self, columns: Columns) -> bool:
        """The fast way, for a file in which every line is one whole record."""
        sheet, first = columns.sheet, columns.layout.first_line
        names = [f"c{index}" for index in range(len(columns.layout.headers))]
        if sheet.query and 1 < first <= 50:
            query, expected = f"FROM ({sheet.query}) t({', '.join(names)})", None
            query += f" OFFSET {first - 2}" if first > 2 else ""
        elif sheet.path is None or sheet.delimiter in (None, " ") or first > 50:
            return False
        else:
            query = _read_csv(sheet.path, names, str(sheet.delimiter), first - 1)
            expected = sheet.lines - first + 1
        with suppress(duckdb.InvalidInputException, duckdb.ConversionException):
            return expected in (None, self._keep(query, names, f"rowid + {first}", "NULL::VARCHAR"))
        return False

    def _load_by_rows(self, columns: Columns) -> None:
        width, first = len(columns.layout.headers), columns.layout.first_line
        # Cells past the end of the header row are out of place.
        above = takewhile(lambda row: row[0] < first, columns.sheet.rows())
        named = min(width, max((len(cells) for _, cells in above), default=width))
        path, padding = self.scratch / "cells.csv", [""] * width
        with path.open("w", encoding="utf-8", newline="") as copy:
            writer = csv.writer(copy, quoting=csv.QUOTE_ALL, lineterminator="\n")
            for line, cells in columns.sheet.rows():
                if line >= first and "".join(cells).strip():
                    extra = " | ".join(filter(str.strip, cells[named:]))
                    writer.writerow([line, extra, *(cells[:named] + padding)[:width]])
        names = [f"c{index}" for index in range(width)]
        self._keep(_read_csv(path, ["number", "surplus", *names], ",", 0), names, "number", "surplus")

    def set_aside(self, columns: Columns, reasons: str, source: str = "raw") -> None:
        """Keep the rows that the query `reasons` selects, as (row, reason, rows). `source` has the cells."""
        cells = ", ".join(f"coalesce({self.cell(k)}, '')" for k in range(len(columns.layout.headers)))
        self.connection.execute(
            f"""
            INSERT INTO aside
            SELECT {self.sheet_number}, line, reason, concat_ws(' | ', {cells}, extra), rows
            FROM ({reasons}) t(row, reason, rows) JOIN {source} USING (row)
            """
        )

    def refuse_if_mostly_unreadable(self, columns: Columns, total: int, harmless: list[str]) -> None:
        sql = """
            SELECT count(*), min(line), arg_min(reason, line), arg_min(text, line) FROM aside
            WHERE sheet = ? AND rows > 0 AND NOT list_contains(?, reason)
        """
        bad, line, reason, text = rows(self.connection, sql, self.sheet_number, harmless)[0]
        if 2 * bad > total:
            raise WellsError(
                f"{columns.sheet.name}: {bad:,} of {total:,} rows cannot be read, so none is stored."
                f" Line {line}: {reason}, in {text[:150]!r}."
                " Correct the file, or name its columns with --map."
            )


def _read_csv(path: Path, names: list[str], delimiter: str, skip: int) -> str:
    types = ", ".join(f"{name}: 'VARCHAR'" for name in names)
    return f"""
        FROM read_csv({literal(path)}, auto_detect = false, header = false, skip = {skip},
            compression = 'none', hive_partitioning = false,
            delim = {literal(delimiter)}, quote = '"', escape = '"', new_line = '\\n', columns = {{{types}}})
    """
