"""Decimal marks and thousands separators, decided for each column as a whole."""

import re
from typing import NamedTuple

from wells.store.database import Connection, literal, rows
from wells.store.ingest.questions import Choice, Question
from wells.store.ingest.recognising.columns import Columns
from wells.store.ingest.recognising.headers import NAMES

LARGEST = 1e15
_SPACES = " '’\u00a0\u202f\u2009"


def _pattern(mark: str, grouping: str) -> str:
    whole = rf"[1-9]\d{{0,2}}([{grouping}{_SPACES}]\d{{3}})+|[1-9]\d?({grouping}\d\d)+{grouping}\d{{3}}|\d+"
    return rf"[-+]?(({whole})({mark}\d*)?|{mark}\d+)([eE][-+]?\d+)?"


_PATTERNS = {"point": _pattern(r"\.", ","), "comma": _pattern(",", r"\.")}


_BLANK = literal(rf"(?i)[\s\pZ]*({'|'.join(re.escape(each) for each in NAMES['blank'])}|[−－]+)[\s\pZ]*")


def _dropped(mark: str) -> str:
    return ("," if mark == "point" else ".") + _SPACES


def readings(cell: str) -> dict[str, float]:
    """By decimal mark, what one cell could mean."""
    return {
        mark: float(cell.translate(dict.fromkeys(map(ord, _dropped(mark)))).replace(",", "."))
        for mark, pattern in _PATTERNS.items()
        if re.fullmatch(pattern, cell)
    }


def trimmed(cell: str) -> str:
    """SQL for a cell without its padding, and with plain digits and signs."""
    plain = f"translate(trim({cell}, ' \t\u00a0\u3000'), '−－．，０１２３４５６７８９', '--.,0123456789')"
    return f"CASE WHEN regexp_full_match({cell}, '[!-~]+') THEN {cell} ELSE {plain} END"  # translate is slow


def is_blank(cell: str) -> str:
    return f"({cell} IS NULL OR regexp_full_match({cell}, {_BLANK}))"


def _fits(cell: str, mark: str) -> str:
    return f"regexp_full_match({trimmed(cell)}, {literal(_PATTERNS[mark])})"


def expression(cell: str, mark: str) -> str:
    """SQL for the cell as a DOUBLE, or NULL where it is no number."""
    if mark == "plain":
        return f"TRY_CAST({cell} AS DOUBLE)"
    dropped = literal(_dropped(mark))
    digits = f"replace(translate({trimmed(cell)}, {dropped}, ''), ',', '.')"
    bare = literal(r"\d+(\.\d+)?" if mark == "point" else r"\d+")
    return f"""CASE WHEN regexp_full_match({cell}, {bare}) THEN TRY_CAST({cell} AS DOUBLE)
        WHEN {_fits(cell, mark)} THEN TRY_CAST({digits} AS DOUBLE) END"""


class _Evidence(NamedTuple):
    point: int = 0  # cells that only a decimal point explains
    comma: int = 0
    either: str | None = None  # a cell such as 1.234
    bare: int = 0  # whole numbers under 1,000


def look_plain(columns: Columns, indexes: list[int]) -> bool:
    """Whether a cast is enough for the first rows of these columns."""
    cells = "".join(cell for index in indexes for cell in columns.layout.cells(index))
    return columns.sheet.points_usual and not columns.options.decimal and not re.search("[, :%]|day", cells)


def outwit_a_cast(connection: Connection) -> bool:
    """Whether `raw` has a number, such as 1,234.5, that a cast cannot read."""
    sql = f"""
        SELECT 1 FROM (SELECT DISTINCT unnest(texts) AS cell FROM raw WHERE NOT is_cast)
        WHERE TRY_CAST(cell AS DOUBLE) IS NULL AND ({_fits("cell", "point")} OR {_fits("cell", "comma")})
    """
    return bool(rows(connection, f"{sql} LIMIT 1"))


def decide(connection: Connection, columns: Columns, indexes: list[int]) -> dict[int, str]:
    """The decimal mark of each column of `raw`: point, comma, or plain where a cast is enough."""
    if columns.options.decimal or not indexes:
        return dict.fromkeys(indexes, columns.options.decimal or "")
    odd = ", ".join(f"count(c{k}) - count(TRY_CAST(c{k} AS DOUBLE))" for k in indexes)
    counts = dict(zip(indexes, rows(connection, f"SELECT {odd} FROM raw")[0], strict=True))
    if columns.sheet.points_usual and not any(counts.values()):
        return dict.fromkeys(indexes, "plain")
    cells = " UNION ALL ".join(f"SELECT DISTINCT {k} AS position, c{k} AS cell FROM raw" for k in indexes)
    marks = of_cells(connection, columns, cells)
    return {
        k: "plain" if marks.get(k, "point") == "point" and not counts[k] else marks.get(k, "point")
        for k in indexes
    }


def of_cells(connection: Connection, columns: Columns, cells: str) -> dict[int, str]:
    """Point or comma for each column, from a query of distinct (position, cell)."""
    sql = f"""
        SELECT position, count(*) FILTER (point AND NOT comma), count(*) FILTER (comma AND NOT point),
            min(cell) FILTER (point AND comma AND regexp_matches(cell, '[.,]')),
            count(*) FILTER (regexp_full_match(cell, '[1-9]\\d{{0,2}}'))
        FROM (
            SELECT position, {trimmed("text")} AS cell, {_fits("text", "point")} AS point,
                {_fits("text", "comma")} AS comma
            FROM ({cells}) t(position, text)
        ) GROUP BY position ORDER BY position
    """
    evidence = {position: _Evidence(*counts) for position, *counts in rows(connection, sql)}
    if given := columns.options.decimal:
        return dict.fromkeys(evidence, given)
    point = any(each.point for each in evidence.values())
    comma = any(each.comma for each in evidence.values())
    elsewhere = None if point == comma else "point" if point else "comma"
    return {index: _mark(columns, index, each, elsewhere) for index, each in evidence.items()}


def _mark(columns: Columns, index: int, seen: _Evidence, elsewhere: str | None) -> str:
    mixed = seen.point and seen.comma
    if not seen.either or ((seen.point or seen.comma) and not mixed):
        return "comma" if seen.comma > seen.point else "point"
    if not mixed and elsewhere:
        return elsewhere
    if not mixed and columns.sheet.points_usual and ("." in seen.either or seen.bare):
        return "point"
    small, large = seen.either.replace(",", "."), seen.either.replace(",", "").replace(".", "")
    as_point, as_comma = (small, large) if "." in seen.either else (large, small)
    raise Question(
        f"{columns.sheet.name}: {seen.either!r} in column {columns.layout.label(index)!r}"
        " can be read in two ways.",
        Choice("decimal", "MARK"),
        [Choice("decimal", "point", as_point), Choice("decimal", "comma", as_comma)],
    )
