"""Several rows for one well and period: parts to add up, duplicates, or amendments."""

from wells.store import production
from wells.store.cadences import DAILY, MONTHLY
from wells.store.database import literal, rows
from wells.store.ingest.questions import Choice, Question
from wells.store.ingest.recognising import asking, dates, headers
from wells.store.ingest.recognising.columns import Columns
from wells.store.ingest.recognising.products import LEFT_OUT
from wells.store.measurements import PHASES

from . import well_names
from .staging import Staging

_DUPLICATE = "exact duplicate of an earlier row"
_REPLACED = "replaced by a later row"
_AMENDED = "replaced by an amended row"
_FLAGS = "('y', 'yes', 'true', 't', '1', 'x')"


def resolve(staging: Staging, columns: Columns, runs_on: bool) -> bool:
    """True if some rows must be combined. The table `repeats` then has them, with a reason for those to drop.

    `runs_on` says that each reading holds the day so far.
    """
    if not _has_repeats(staging):
        return False
    sql = "SELECT 1 FROM good GROUP BY well, date, if(monthly, NULL, second) HAVING count(*) > 1 LIMIT 1"
    if not runs_on and not rows(staging.connection, sql):
        return False  # they are a day's readings, which stay apart here
    names, fields = columns.layout.headers, columns.measurements
    parts = _part_columns(columns)
    others_hash, parts_hash = (
        "".join(f", lower(trim(c{k}))" for k in each) for each in (columns.unused, parts)
    )
    flags = [f"lower(trim(c{k})) IN {_FLAGS}" for k in columns.unused if headers.says(names[k], "amended")]
    volumes = " + ".join(["0", *(f"coalesce({field}, 0)" for field in PHASES if field in fields)])
    replaced = "false"
    if columns.options.repeats == "last":
        replaced = "row < arg_max(row, (amended, row)) OVER same"
    staging.connection.execute(
        f"""
        CREATE OR REPLACE TEMP TABLE repeats AS
        SELECT *, CASE WHEN amended < max(amended) OVER same THEN {literal(_AMENDED)}
            WHEN {replaced} THEN {literal(_REPLACED)}
            WHEN {columns.options.repeats != "last"}
                AND row > min(row) OVER (PARTITION BY well, day, second, other, {", ".join(fields)})
                THEN {literal(_DUPLICATE)} END AS reason
        FROM (
            SELECT good.*, hash(0 {others_hash}) AS other, hash(0 {parts_hash}) AS part,
                {volumes} > 0 AS produced,
                ({" OR ".join(flags) or "false"}) IS TRUE AS amended
            FROM good JOIN raw USING (row)
            SEMI JOIN (SELECT well, date FROM good GROUP BY ALL HAVING count(*) > 1) USING (well, date)
        ) WINDOW same AS (PARTITION BY well, day, second, part)
        """
    )
    if columns.options.repeats is None:
        _ask_about_unexplained(staging, columns)
    staging.set_aside(columns, "SELECT row, reason, 1 FROM repeats WHERE reason IS NOT NULL")
    return True


def _part_columns(columns: Columns) -> list[int]:
    """Those that tell one well's rows of a period apart, such as its formation."""
    names, ids = columns.layout.headers, columns.ids
    found = [columns["product"]] if LEFT_OUT in columns and "product" in columns else []
    if "well" not in columns:
        return found
    places = [] if ids.unique else ids.places.values()  # a lease or a field then tells wells apart
    named = (index for index in columns.unused if not names[index] or headers.says(names[index], "parts"))
    return found + [index for index in named if index not in places]


def _has_repeats(staging: Staging) -> bool:
    """Each well's periods as bits, which is far quicker than grouping by well and date."""
    has_days = rows(staging.connection, "SELECT 1 FROM good WHERE NOT monthly LIMIT 1")
    period = production.period_number(DAILY if has_days else MONTHLY)  # months take far fewer bits
    days = "SELECT unnest([day, date_trunc('month', day)::DATE]) AS date FROM date_map"
    low, high = rows(staging.connection, f"SELECT min({period}), max({period}) FROM ({days})")[0]
    bits = f"bit_count(bitstring_agg({period}, {low or 0}, {high or 0}))"
    return bool(
        rows(staging.connection, f"SELECT 1 FROM good GROUP BY well HAVING {bits} < count(*) LIMIT 1")
    )


def _ask_about_unexplained(staging: Staging, columns: Columns) -> None:
    """Rows are added up only where a time or a column such as completion tells them apart."""
    sql = """
        SELECT well, day, min(line), max(line), list(row) FROM repeats WHERE produced AND reason IS NULL
        GROUP BY well, day, second, part HAVING count(*) > 1 ORDER BY 3 LIMIT 1
    """
    for well, day, first, second, alike in rows(staging.connection, sql):
        rules = (
            Choice("repeats", "sum", "they are parts of one well's total"),
            Choice("repeats", "last", "the later row corrects the earlier"),
        )
        if "well" not in columns and not columns.options.well and asking.fitting(columns, "well"):
            raise asking.lacking(columns, "well", f", and lines {first} and {second} have the same date")
        name = staging.register.names[well]
        text = f"{columns.sheet.name}: lines {first} and {second} are both for {name} on {day}"
        if not (telling := _telling_columns(staging, columns, alike)):
            raise Question(f"{text}, and nothing tells them apart.", Choice("repeats", "RULE"), rules)
        own = columns.ids.own or columns.ids.naming
        ids = [asking.choice(columns, "well", *dict.fromkeys([index, *own])) for index in telling]
        text += f", by {well_names.label(columns)}. If they are two wells, say what makes the id."
        names_wells = any(headers.says(columns.layout.headers[k], "like_ids", "owners") for k in telling)
        choices = ids if names_wells else [*ids, rules[0]]
        raise Question(text, choices[0] if len(choices) == 1 else Choice("map", "well=COLUMNS"), choices)


def _telling_columns(staging: Staging, columns: Columns, alike: list[int]) -> list[int]:
    """The unread columns that differ between these rows, and that hold names or codes."""
    layout = columns.layout
    possible = [
        index
        for index in columns.unused
        if not dates.mostly_dates(layout.cells(index))
        and not headers.says(layout.headers[index], "unlike_ids")
        and (not layout.is_numeric(index) or headers.says(layout.headers[index], "codes", "like_ids"))
    ]
    if not possible or "well" not in columns:
        return []
    counts = ", ".join(f"count(DISTINCT c{index})" for index in possible)
    found = rows(staging.connection, f"SELECT {counts} FROM raw WHERE list_contains(?, row)", alike)[0]
    return [index for index, count in zip(possible, found, strict=True) if count == len(alike)][:4]
