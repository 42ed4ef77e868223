"""Tables as CSV and JSON. orjson prints the numbers, many times faster than Python does."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import orjson

from wells.store.spreadsheets import guarded
from wells.store.table import Table

_ROWS_AT_ONCE = 20_000
_NEEDS_QUOTES = re.compile(r'[",\r\n]')


def _json(value: Any) -> str:
    return orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY, default=str).decode()


def _csv(value: Any) -> str:
    if value is None or isinstance(value, bool | int | float):
        return _json(value).replace("null", "")
    text = guarded(str(value))
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def _kind(column: Any) -> str:
    return str(column.dtype.kind) if hasattr(column, "dtype") else "O"


def _cells(column: Any, as_csv: bool) -> list[str]:
    if _kind(column) in "fiu":
        text = _json(column.copy())[1:-1]  # the copy is contiguous, as orjson requires
        return (text.replace("null", "") if as_csv else text).split(",")
    values = column.tolist() if hasattr(column, "tolist") else column
    spell = _csv if as_csv else _json
    return list(map({value: spell(value) for value in set(values)}.__getitem__, values))


def _rows(table: Table) -> Iterator[list[Any]]:
    """Its columns, some rows at a time."""
    for start in range(0, len(table), _ROWS_AT_ONCE):
        yield [column[start : start + _ROWS_AT_ONCE] for column in table.columns.values()]


def _csv_runs(columns: list[Any]) -> Iterator[list[str]]:
    """Each column's cells. Neighbouring columns of floats are printed as one, which saves most joining."""
    for floats, run in groupby(columns, lambda column: _kind(column) == "f"):
        if floats:
            import numpy as np

            yield _json(np.column_stack([*run]))[2:-2].replace("null", "").split("],[")
        else:
            yield from (_cells(column, as_csv=True) for column in run)


def csv(table: Table) -> Iterator[str]:
    yield ",".join(map(_csv, table.columns)) + "\n"
    for columns in _rows(table):
        yield "\n".join(map(",".join, zip(*_csv_runs(columns), strict=True))) + "\n"


def json(table: Table) -> Iterator[str]:
    """An array with an object for each row."""
    record = "{" + ",".join(_json(name).replace("%", "%%") + ":%s" for name in table.columns) + "}"
    yield "["
    for index, columns in enumerate(_rows(table)):
        rows = zip(*(_cells(column, as_csv=False) for column in columns), strict=True)
        yield ("," if index else "") + "\n" + ",\n".join(map(record.__mod__, rows))
    yield "\n]\n"
