"""An attribute sheet, from staged text to one value for each well and attribute."""

import hashlib
from pathlib import PurePath

from wells.store import spreadsheets
from wells.store.database import literal, rows, value
from wells.store.errors import WellsError
from wells.store.ingest.recognising import headers
from wells.store.ingest.recognising.columns import Columns
from wells.store.table import shortlist

from . import attribute_values, numbers, well_names
from .identity import Identity
from .matching import Matcher
from .staging import SheetSummary, Staging

_NO_VALUES = "no attribute"
_REPLACED = "replaced by a later row for the same well"
_MOST_LISTED = 60


def stage(staging: Staging, columns: Columns) -> None:
    total = staging.load(columns)
    names = {
        index: spreadsheets.unguarded(header)
        for index, header in enumerate(columns.layout.headers)
        if header and index not in columns.ids.own[-1:] and header.lower() != "unnamed: 0"
    }
    _refuse_equal_names(columns, list(names.values()))
    join = well_names.map_wells(staging, columns) if "well" in columns else _make_up_ids(staging, columns)
    staging.connection.execute(
        f"""
        CREATE OR REPLACE TEMP TABLE written AS FROM (
            SELECT row, unnest({list(names)}) AS position,
                unnest([{", ".join(f"c{k}" for k in names)}]) AS cell FROM raw
        ) WHERE NOT {numbers.is_blank("cell")};
        CREATE OR REPLACE TEMP TABLE examined AS SELECT row, line, well, CASE
            WHEN extra IS NOT NULL THEN 'more cells than the header has'
            WHEN well IS NULL THEN 'no well id, or a summary row'
            WHEN row NOT IN (SELECT row FROM written) THEN {literal(_NO_VALUES)} END AS problem
        FROM raw {join};
        UPDATE examined SET problem = {literal(_REPLACED)} WHERE problem IS NULL
            AND row NOT IN (SELECT max(row) FROM examined WHERE problem IS NULL GROUP BY well)
        """
    )
    staging.set_aside(columns, "SELECT row, problem, 1 FROM examined WHERE problem IS NOT NULL")
    staging.refuse_if_mostly_unreadable(columns, total, [_NO_VALUES])
    numeric = attribute_values.insert(staging, columns, names)
    understood = {
        "well": well_names.label(columns) if "well" in columns else "none; ids are made up, and join nothing",
        "numeric": shortlist([name for index, name in names.items() if index in numeric], _MOST_LISTED),
        "text": shortlist([name for index, name in names.items() if index not in numeric], _MOST_LISTED),
    }
    wells = value(staging.connection, "SELECT count(*) FROM examined WHERE problem IS NULL")
    staging.summaries.append(SheetSummary(columns.sheet.name, "attributes", total, wells, understood))


def _refuse_equal_names(columns: Columns, names: list[str]) -> None:
    if not names:
        raise WellsError(f"{columns.sheet.name} has no named column besides the well.")
    seen = set()
    for name in names:
        if name.casefold() in seen:
            raise WellsError(f"{columns.sheet.name}: two columns are headed {name!r}. Rename one.")
        seen.add(name.casefold())


def _make_up_ids(staging: Staging, columns: Columns) -> str:
    """Ids that depend on the file's content, so that they match this file again and no other."""
    digest = hashlib.sha256()
    cells = ", ".join(f"c{index}" for index in range(len(columns.layout.headers)))
    found = rows(staging.connection, f"SELECT row, {cells} FROM raw ORDER BY row")
    kept = [row for row in found if not headers.is_total(next(filter(None, row[1:]), ""))]
    for row in kept:
        digest.update(repr(row[1:]).encode())
    prefix = f"{PurePath(columns.sheet.file).stem[:12]}~{digest.hexdigest()[:6]}"
    width = len(str(len(kept)))
    made_up = [Identity(f"{prefix}-{place:0{width}}") for place in range(1, len(kept) + 1)]
    wells = Matcher(
        staging.register, staging.sheet_number, columns.sheet.name, chosen=True, column=None
    ).wells(made_up)
    staging.table("well_map", row=("BIGINT", [row[0] for row in kept]), well=("INTEGER", wells))
    return "LEFT JOIN well_map USING (row)"
