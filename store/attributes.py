"""Reading the wells' attributes."""

import re
from typing import Any

from .database import Connection, column, rows
from .errors import WellsError
from .table import shortlist

NUMERIC_SHARE = 0.9  # of its values must be numbers, for an attribute to count as numeric
_IS_NUMERIC = f"count(number) >= {NUMERIC_SHARE} * count(*)"
# Coalbed and coalbed are one category, which keeps the spelling that was stored first.
_SPELLED_ALIKE = """(
    SELECT * REPLACE (arg_min(text, (import_id, well_id)) OVER (PARTITION BY name, lower(text)) AS text)
    FROM attributes WHERE number IS NULL UNION ALL FROM attributes WHERE number IS NOT NULL
)"""
LARGEST = 1e18  # no measurement is this large, and its square would overflow a network's floats


def names(connection: Connection) -> list[str]:
    return column(connection, "SELECT name FROM attributes GROUP BY name ORDER BY min(position), name")


def numeric_names(connection: Connection) -> list[str]:
    sql = f"SELECT name FROM attributes GROUP BY name HAVING {_IS_NUMERIC} ORDER BY min(position), name"
    return column(connection, sql)


def resolve(known: list[str], name: str) -> str:
    """An attribute's stored spelling."""
    for each in known:
        if each.casefold() == name.strip().casefold():
            return each
    choices = f"There are: {shortlist(known, 40)}." if known else "Ingest a table with a row per well."
    raise WellsError(f"There is no attribute {name!r}. {choices}")


def bare(name: str) -> str:
    """Without its unit in brackets, its letter case and its underscores."""
    return re.sub(r"\s*[(\[（].*", "", name).casefold().replace("_", " ")


def is_numeric(connection: Connection, name: str) -> bool:
    return bool(
        column(connection, f"SELECT {_IS_NUMERIC} AND count(*) > 0 FROM attributes WHERE name = ?", name)[0]
    )


def of_well(connection: Connection, well_id: int) -> dict[str, float | str]:
    sql = "SELECT name, number, text FROM attributes WHERE well_id = ? ORDER BY position"
    return {name: text if number is None else number for name, number, text in rows(connection, sql, well_id)}


def labels(connection: Connection, name: str) -> dict[int, str]:
    """One attribute as text, by well id."""
    sql = f"SELECT well_id, text FROM {_SPELLED_ALIKE} WHERE name = ?"
    return dict(rows(connection, sql, resolve(names(connection), name)))


def labels_by_ingest(connection: Connection, name: str) -> list[dict[int, str]]:
    sql = "SELECT list(well_id), list(text) FROM attributes WHERE name = ? GROUP BY import_id"
    return [dict(zip(ids, texts, strict=True)) for ids, texts in rows(connection, sql, name)]


def numbers(connection: Connection, name: str) -> dict[int, float]:
    sql = "SELECT well_id, number FROM attributes WHERE name = ? AND number IS NOT NULL"
    return dict(rows(connection, sql, name))


def matching(connection: Connection, text: str) -> set[int]:
    """Ids of wells with a text attribute that contains `text`."""
    sql = "SELECT DISTINCT well_id FROM attributes WHERE number IS NULL AND contains(lower(text), ?)"
    return set(column(connection, sql, text.lower()))


def columns(connection: Connection, well_ids: list[int]) -> dict[str, Any]:
    """An array for each attribute, in the order of `well_ids`: floats with NaN, or text with ''."""
    import numpy as np

    row_of = np.full(max(column(connection, "SELECT id FROM wells"), default=0) + 1, -1)
    row_of[well_ids] = np.arange(len(well_ids))
    sql = f"""
        SELECT name, {_IS_NUMERIC} AS numeric, list(well_id),
            list(if(abs(number) < {LARGEST}, number, 'nan'::DOUBLE)), if(numeric, NULL, list(text))
        FROM {_SPELLED_ALIKE}
        GROUP BY name ORDER BY min(position), name
    """
    result = {}
    fetched = connection.execute(sql).fetchnumpy()
    for name, numeric, wells, floats, texts in zip(*fetched.values(), strict=True):
        # The spare last slot takes the wells that were not asked for.
        values = np.full(len(well_ids) + 1, np.nan if numeric else "", float if numeric else object)
        values[row_of[wells]] = floats if numeric else texts
        result[name] = values[:-1]
    return result
