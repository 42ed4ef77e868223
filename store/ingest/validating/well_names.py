"""From the id cells of the staged rows to wells."""

import re

from wells.store import spreadsheets, well_ids
from wells.store.database import rows, value
from wells.store.errors import WellsError
from wells.store.ingest.reading import limits
from wells.store.ingest.recognising import headers, implied
from wells.store.ingest.recognising.columns import Columns
from wells.store.ingest.recognising.id_columns import NUMBER
from wells.store.labels import API

from .identity import Identity
from .matching import Matcher
from .staging import Staging

_PLAIN = re.compile(r"[^\W0][\w/-]{0,80}")  # needs no cleaning
_INVISIBLE = dict.fromkeys(map(ord, "\0\u200b\ufeff"))
_SHARED_BY_WELLS = ("lease", "block", "field", "pad")
_ONLY_BESIDE_A_WELL_NUMBER = ("pad", "well name")  # a well keeps its id when these change


def cleaned(text: str | None, header: str, where: str) -> str | None:
    """None for a blank id, a total, a spreadsheet's error or a repeated header."""
    if not text or (_PLAIN.fullmatch(text) and text != header and not headers.is_total(text)):
        return text or None
    name = spreadsheets.unguarded(re.sub(r'^="(.*)"$', r"\1", text.translate(_INVISIBLE).strip()))
    name = well_ids.tidy(name)
    if re.fullmatch(r"\d[.,]\d+[eE]\+\d\d", name):
        raise WellsError(
            f"{where}: the well id {name!r} was rounded by a spreadsheet."
            " Export the file again with that column as text."
        )
    unusable = not name.strip("-") or len(name) > limits.NAME_CHARACTERS or spreadsheets.is_error(name)
    return None if unusable or name == header or headers.is_total(name) else name


def _stands_for_none(text: str) -> bool:
    """Such as 0 or N/A in a column of API numbers."""
    if api := well_ids.api_number(text):
        return api.well.endswith("00000000")
    return not text.strip("0- ") or headers.is_blank(text) or text.casefold() in headers.NAMES["placeholders"]


def implied_well(staging: Staging, columns: Columns) -> int:
    """Of a sheet with no id column: --well, a title line, the tab's name, or the file's."""
    sheet, places = columns.sheet, implied.places(columns.sheet, columns.layout)
    name = columns.options.well or implied.well_in_the_sheet(sheet, columns.layout)
    if not name:
        name, lease = implied.well_in_the_path(sheet)
        places = ({"lease": lease} if lease else {}) | places
        staging.named_by_path.add(sheet.file)
    name = well_ids.tidy(name)
    who = Identity(name, places={} if columns.options.well or well_ids.api_number(name) else places)
    return Matcher(
        staging.register, staging.sheet_number, sheet.name, chosen=bool(columns.options.well), column=None
    ).wells([who])[0]


def map_wells(staging: Staging, columns: Columns) -> str:
    """Fills `well_map`, and gives the SQL that joins it to `raw`. Blank ids and totals are left out."""
    indexes = columns.ids.all
    cells = ", ".join(f"c{index}" for index in indexes)
    shared = implied.places(columns.sheet, columns.layout)
    found = {
        texts: who
        for texts in rows(staging.connection, f"SELECT DISTINCT {cells} FROM raw ORDER BY ALL")
        if (who := _identity(columns, dict(zip(indexes, texts, strict=True)), shared))
    }
    # A row with a lease and no well is the lease's total, where other rows name that lease's wells.
    leases = {who.places.get("lease") for who in found.values()}
    found = {texts: who for texts, who in found.items() if who.name not in leases or not who.is_spare}
    own_export = "cadence" in columns and "provisional" in columns
    matcher = Matcher(
        staging.register,
        staging.sheet_number,
        columns.sheet.name,
        columns.ids.chosen or own_export,
        label(columns),
    )
    wells = matcher.wells(list(found.values()))
    keys = {f"id{index}": ("TEXT", [texts[place] for texts in found]) for place, index in enumerate(indexes)}
    staging.table("well_map", well=("INTEGER", wells), **keys)
    equal = "=" if len(indexes) == 1 else "IS NOT DISTINCT FROM"
    return f"LEFT JOIN well_map ON {' AND '.join(f'id{index} {equal} c{index}' for index in indexes)}"


def label(columns: Columns) -> str:
    """The id columns, as --map would name them."""
    return "+".join(map(columns.layout.label, columns.ids.own or columns.ids.naming))


def _identity(columns: Columns, cells: dict[int, str | None], shared: dict[str, str]) -> Identity | None:
    ids, names, where = columns.ids, columns.layout.headers, columns.sheet.name
    texts = {index: cleaned(cells[index], names[index], where) for index in ids.own}
    if any(
        cells[index] and not text and headers.is_total(cells[index] or "") for index, text in texts.items()
    ):
        return None
    name = " ".join(filter(None, texts.values()))
    if len(cells) == 1 and not shared:
        usable = name and not (ids.unique and _stands_for_none(name))
        return Identity(name, ids.unique) if usable else None
    others = {index: _other_text(cells[index], names[index]) for index in cells if index not in texts}
    places = shared | {kind: text for kind, index in ids.places.items() if (text := others.get(index))}
    if composed := _composed_api({part: cells[index] for part, index in ids.api_parts.items()}):
        places[API if well_ids.api_number(composed) else "county and sequence"] = composed
    unique = ids.unique
    if is_spare := not name or (unique and _stands_for_none(name)):
        spare = (others[index] for index in ids.spare)
        name, unique = next(filter(None, spare), "" if ids.own else composed), not ids.own
    if not name:
        return None
    if unique or well_ids.api_number(name):
        called = places.get("well name") or places.get("well")
        places.pop(API, None)
        return Identity(
            name, True, by_name=Identity(called, places=_telling(called, places)) if called else None
        )
    return Identity(name, places=_telling(name, places), is_spare=is_spare)


def _other_text(cell: str | None, header: str) -> str | None:
    """An id that a spreadsheet has rounded tells nothing."""
    if not cell or _stands_for_none(cell) or re.search(r"[eE]\+\d\d\s*$", cell):
        return None
    return cleaned(cell, header, "")


def _telling(name: str, places: dict[str, str]) -> dict[str, str]:
    """Those that can tell this well from a namesake. A code is never compared with a name."""
    found = {}
    for kind, text in places.items():
        if kind.removesuffix(" code") in _ONLY_BESIDE_A_WELL_NUMBER and not well_ids.is_well_number(name):
            continue
        if text == name or (kind == NUMBER and well_ids.key(name).endswith(well_ids.key(text).lstrip("0"))):
            continue
        is_code = text.isdecimal() and kind in ("lease", "field", "county", "block", "pad", "district")
        found[f"{kind} code" if is_code else kind] = text
    return found


def _composed_api(parts: dict[str, str | None]) -> str:
    """Such as 30-045-09914, from columns that have lost their leading zeros. Empty if one is missing."""
    widths = {"state": 2, "county": 3, "sequence": 5, "sidetrack": 2}
    texts = {part: well_ids.tidy(parts[part] or "") for part in widths if part in parts}
    if not texts.get("sidetrack", "").strip("0"):
        texts.pop("sidetrack", None)
    if not all(text.isdecimal() for text in texts.values()):
        return ""
    return "-".join(text.zfill(widths[part]) for part, text in texts.items())


def fill_down(staging: Staging, columns: Columns) -> None:
    """Where an id or a lease stands only on its block's first row, as merged cells do."""
    ids, connection = columns.ids, staging.connection
    leases = [index for kind, index in ids.places.items() if kind.startswith("lease")]
    any_id = f"coalesce({', '.join(f'c{index}' for index in ids.naming if index not in leases)})"
    has_gaps = not all(row[ids.naming[0]] for row in columns.layout.sample)
    sparse = has_gaps and value(connection, f"SELECT 2 * count({any_id}) <= count(*) FROM raw")
    for index in (index for kind, index in ids.places.items() if kind.split()[0] in _SHARED_BY_WELLS):
        cell = f"c{index}"
        once_each = f"""
            SELECT 2 * count({cell}) <= count(*) AND count({cell}) = count(DISTINCT {cell})
                AND arg_min_null({cell}, row) IS NOT NULL FROM raw"""
        if "" in (row[index] for row in columns.layout.sample) and value(connection, once_each):
            _take(staging, cell, f"({_above(cell, cell)})")
    if sparse:
        for index in ids.all:
            connection.execute(f"CREATE OR REPLACE TEMP TABLE above{index} AS {_above(f'c{index}', any_id)}")
        for index in ids.all:
            _take(staging, f"c{index}", f"above{index}")
        staging.notes.append(f"{columns.sheet.name}: a blank well id was taken from the row above.")


def _above(cell: str, leading: str) -> str:
    """For each row where `leading` is blank, the cell of the last row where it is not."""
    return f"""
        SELECT row,
            last_value(if({leading} IS NULL, NULL, [{cell}]) IGNORE NULLS) OVER (ORDER BY row)[1] AS above
        FROM raw QUALIFY {leading} IS NULL
    """


def _take(staging: Staging, cell: str, source: str) -> None:
    staging.connection.execute(
        f"UPDATE staged.cells SET {cell} = above FROM {source} WHERE row = cells.rowid AND {cell} IS NULL"
    )
