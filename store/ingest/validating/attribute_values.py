"""Attribute cells as numbers, text or gaps. All columns are read at once, since there may be thousands."""

import re

from wells.store import spreadsheets
from wells.store.attributes import LARGEST
from wells.store.database import column, literal
from wells.store.ingest.recognising import dates
from wells.store.ingest.recognising.columns import Columns

from . import numbers
from .staging import Staging

_NUMERIC_SHARE = 0.8
_UNITS = (
    "m|ft|feet|km|cm|mm|in|%|md|nd|ud|μd|psi[ag]?|[km]pa|bar|°[cf]?|deg ?[cf]?|t|kg|lbs?|bbls?"
    r"|gal|m3|m³|mm?s?cf|bcf|days?|acres?|ppm|ppg|米|[\pL\d³²]+ ?/ ?[\pL\d³²]+"
)
# A bound or a guess such as <0.15, the number itself, and its unit.
_ANNOTATED = rf"(?i)^[<>≤≥~≈$]?=? ?([-+]?[\d.,'’\pZ]*\d[.,]?(?:e[-+]?\d+)?) ?((?:{_UNITS})?)$"
_IN_THE_HEADER = re.compile(r"(?i)[(\[](m|ft|km|md|psi|[km]pa|bar|t|kg|%)[)\]]$")
_BARE = r"-?(0|[1-9]\d*)(\.\d+)?"  # which is most cells, and is quick to test
_CODE_OR_DATE = r"^0\d|^\d+\.\d\d?\.|\d ?/ ?\d"
_SURE_SENTINELS = (-999.25, -999.99, -9999.25, -9999.99, -99999.25)  # of well logs
_POSSIBLE_SENTINELS = (-999, -9999, -99999, -999999, 9999, 99999, 999999, 9999999)
_APART = 3  # a possible sentinel is one where the column's other values are all this many times nearer zero


def insert(staging: Staging, columns: Columns, names: dict[int, str]) -> set[int]:
    """From the table `written` to `incoming_attributes`. Gives the numeric columns."""
    connection, sheet = staging.connection, staging.sheet_number
    connection.execute(
        f"""
        CREATE OR REPLACE TEMP TABLE split AS
        SELECT position, cell, nullif(parts.digits, '') AS digits, lower(parts.unit) AS unit, uses FROM (
            SELECT *, CASE WHEN regexp_full_match(cell, $3) THEN {{'digits': cell, 'unit': ''}}
                WHEN NOT regexp_matches({numbers.trimmed("cell")}, $1)
                THEN regexp_extract({numbers.trimmed("cell")}, $2, ['digits', 'unit']) END AS parts
            FROM (
                SELECT position, cell, count(*) AS uses FROM written
                SEMI JOIN (FROM examined WHERE problem IS NULL) USING (row) GROUP BY ALL
            )
        )
        """,
        [_CODE_OR_DATE, _ANNOTATED, _BARE],
    )
    is_error = (
        f"regexp_full_match(trim(cell), {literal(spreadsheets.ERROR)}) OR lower(cell) IN ('inf', '-inf')"
    )
    sql = f"""
        SELECT position FROM split WHERE NOT ({is_error}) GROUP BY position
        HAVING sum(uses) FILTER (digits IS NOT NULL) >= {_NUMERIC_SHARE} * sum(uses)
    """
    numeric = set(column(connection, sql))
    stated = [found[1].lower() if (found := _IN_THE_HEADER.search(name)) else None for name in names.values()]
    staging.table(
        "named",
        position=("INTEGER", list(names)),
        name=("TEXT", list(names.values())),
        stated=("TEXT", stated),
    )
    among = f"position IN ({', '.join(map(str, [-1, *numeric]))})"
    marks = numbers.of_cells(
        connection, columns, f"SELECT DISTINCT position, digits FROM split WHERE {among}"
    )
    commas = ", ".join(map(str, [-1, *(index for index, mark in marks.items() if mark == "comma")]))
    point, comma = (numbers.expression("digits", mark) for mark in ("point", "comma"))
    connection.execute(
        f"""
        CREATE OR REPLACE TEMP TABLE typed AS
        WITH read AS (
            SELECT *, CASE WHEN NOT {among} THEN NULL WHEN position IN ({commas}) THEN {comma}
                ELSE {point} END AS number,
                abs(number) >= {LARGEST} OR number IN {_SURE_SENTINELS} AS impossible
            FROM split
        ), usual AS (
            SELECT position, arg_max(unit, (uses, unit)) FILTER (unit <> '') AS usual_unit,
                max(largest) AS largest
            FROM (
                SELECT position, unit, sum(uses) AS uses,
                    max(abs(number)) FILTER (NOT impossible
                        AND number NOT IN {_POSSIBLE_SENTINELS}) AS largest
                FROM read WHERE number IS NOT NULL GROUP BY ALL
            ) GROUP BY position
        )
        SELECT position, cell, number, CASE
            WHEN {is_error} OR impossible OR number IN {_POSSIBLE_SENTINELS}
                AND abs(number) > {_APART} * largest
                THEN 'stands for no value'
            WHEN number IS NOT NULL AND unit NOT IN ('', coalesce(stated, usual_unit))
                THEN 'is not in ' || coalesce(stated, usual_unit) || ', as its column is'
            END AS gap
        FROM read LEFT JOIN usual USING (position) JOIN named USING (position);

        CREATE OR REPLACE TEMP VIEW placed AS
        FROM written JOIN typed USING (position, cell) JOIN named USING (position) JOIN examined USING (row)
        WHERE problem IS NULL;

        INSERT INTO aside
        SELECT {sheet}, line, concat(name, ' "', left(cell, 40), '" ', gap), cell, 0 FROM placed
        WHERE gap IS NOT NULL;
        INSERT INTO aside SELECT {sheet}, min(line), 'no attribute', '', 1 FROM placed GROUP BY row
        HAVING count(gap) = count(*);

        INSERT INTO incoming_attributes
        SELECT {sheet}, row, line, well, name, position, number,
            if(number IS NULL, regexp_replace(trim(cell), '^''(''*[-=+@])', '\\1'),
                regexp_replace(number::VARCHAR, '\\.0$', ''))
        FROM placed WHERE gap IS NULL
        """
    )
    if order := columns.options.date_order:
        _spell_out_dates(staging, order)
    return numeric


def _spell_out_dates(staging: Staging, order: str) -> None:
    """Attributes are stored as text, which would not remember the order."""
    own = f"sheet = {staging.sheet_number} AND number IS NULL"
    texts = column(staging.connection, f"SELECT DISTINCT text FROM incoming_attributes WHERE {own}")
    days = {
        text: found.day.isoformat() for text in texts if (found := dates.interpretations(text).get(order))
    }
    staging.table("spelled", written=("TEXT", [*days]), day=("TEXT", [*days.values()]))
    staging.connection.execute(
        f"UPDATE incoming_attributes SET text = day FROM spelled WHERE text = written AND {own}"
    )
