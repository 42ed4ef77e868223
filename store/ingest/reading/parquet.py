"""Parquet files and DataFrames as text cells."""

import glob
import json
from collections.abc import Iterator
from functools import partial
from itertools import takewhile
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import unquote

import duckdb

from wells.store.database import Connection, column, file_reader, first_line, literal, quoted, rows
from wells.store.errors import WellsError

from .sheets import Row, Sheet

_NO_PARTITION = "__HIVE_DEFAULT_PARTITION__"
# pandas stores periods and durations as bare counts, and says so only in the file's metadata.
_COUNTS = {
    "period[D]": "DATE 'epoch' + {}::INTEGER",
    "period[M]": "strftime(DATE 'epoch' + to_months({}::INTEGER), '%Y-%m')",
    "timedelta64[ns]": "to_microseconds({} // 1000)",
    "timedelta64[us]": "to_microseconds({})",
    "timedelta64[ms]": "to_milliseconds({})",
    "timedelta64[s]": "to_seconds({})",
}


def partitions(name: str) -> dict[str, str]:
    """The columns that the folders around a file stand for, as in well=A/part-0.parquet."""
    folders = takewhile(lambda part: "=" in part[1:], reversed(PurePath(name).parent.parts))
    pairs = (part.split("=", 1) for part in reversed(list(folders)))
    return {unquote(key): "" if text == _NO_PARTITION else unquote(text) for key, text in pairs}


def sheet(name: str, path: Path) -> Sheet:
    with file_reader() as connection:
        try:
            query = _as_text(connection, name, literal(glob.escape(str(path))))
        except (duckdb.Error, ValueError, KeyError, TypeError) as error:
            raise _unreadable(name, error) from None
    return Sheet(name, partial(_rows, name, query), query=query)


def _unreadable(name: str, error: Exception) -> WellsError:
    return WellsError(f"{name} cannot be read as Parquet: {first_line(error)}")


def _as_text(connection: Connection, name: str, file: str) -> str:
    source = f"read_parquet({file}, hive_partitioning = false)"
    notes = column(connection, f"SELECT value FROM parquet_kv_metadata({file}) WHERE key = 'pandas'")
    by_pandas = {each["field_name"]: each for note in notes for each in json.loads(note)["columns"]}
    cells = {}
    for header, kind, *_ in rows(connection, f"DESCRIBE FROM {source}"):
        noted, cell = by_pandas.get(header, {}), quoted(header)
        if kind == "TIMESTAMP WITH TIME ZONE":  # DuckDB would print it in the machine's zone
            cell = _local_time(cell, (noted.get("metadata") or {}).get("timezone") or "UTC")
        elif kind == "BIGINT" and (counted := noted.get("numpy_type", "")).startswith(
            ("period", "timedelta")
        ):
            if counted not in _COUNTS:
                raise ValueError(f"{header!r} holds {counted}, and wells reads daily and monthly data.")
            cell = _COUNTS[counted].format(cell)
        cells[header] = f"({cell})::VARCHAR"
    cells |= {
        key: f"nullif({literal(text)}, '')" for key, text in partitions(name).items() if key not in cells
    }
    return (
        f"SELECT {', '.join(f'{cell} AS {quoted(header)}' for header, cell in cells.items())} FROM {source}"
    )


def _local_time(cell: str, zone: str) -> str:
    if zone[0] in "+-":  # a fixed offset, such as +08:00
        return f"timezone('UTC', {cell}) + {literal(zone.removeprefix('+'))}::INTERVAL"
    return f"timezone({literal(zone)}, {cell})"


def _rows(name: str, query: str) -> Iterator[Row]:
    with file_reader() as connection:
        try:
            result = connection.execute(query)
            yield 1, [each[0] for each in result.description]
            for line, cells in enumerate(iter(result.fetchone, None), 2):
                yield line, [cell or "" for cell in cells]
        except duckdb.Error as error:
            raise _unreadable(name, error) from None


def write_frame(frame: Any, path: Path) -> None:
    import pandas as pd

    if not isinstance(frame, pd.DataFrame):
        raise WellsError(f"A {type(frame).__name__} cannot be ingested. Give a path or a DataFrame.")
    if isinstance(frame.columns, pd.MultiIndex):
        frame = frame.set_axis([" ".join(map(str, levels)).strip() for levels in frame.columns], axis=1)
    dated = isinstance(frame.index, pd.DatetimeIndex | pd.PeriodIndex)
    if dated and frame.index.name is None and "date" not in frame:
        frame = frame.rename_axis("date")
    frame = frame.reset_index(drop=all(name is None for name in frame.index.names))
    for place, kind in enumerate(frame.dtypes):
        if isinstance(kind, pd.PeriodDtype):
            frame.isetitem(place, frame.iloc[:, place].astype("string"))
        elif isinstance(kind, pd.DatetimeTZDtype):
            frame.isetitem(place, frame.iloc[:, place].dt.tz_localize(None))
    with file_reader() as connection:
        connection.register("frame", frame)
        connection.execute(f"COPY frame TO {literal(path)} (FORMAT parquet)")
