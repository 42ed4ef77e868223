"""A table with a row for each product, given a column for each instead."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from wells.store import unit_words
from wells.store.measurements import MEASUREMENTS, PHASES

from . import headers
from .columns import Columns
from .rewriting import by_number, data_rows, rewritten

LEFT_OUT = "left out"  # the field that says why a row is not production
_PHASES = {name: phase for phase, names in headers.NAMES["products"].items() for name in names}


class _Kind(NamedTuple):
    field: str
    name: str  # what its column is called, such as gas or Gas Rate
    unit: str


def widened(columns: Columns) -> Columns | None:
    """None for any other table. Rows stay apart here, and are combined as a period's parts are."""
    volume = _volume_column(columns) if columns.date_parts else None
    if volume is None or (product := product_column(columns)) is None:
        return None
    names, activity = columns.layout.headers, _activity_column(columns)
    unit = next((k for k in columns.unused if headers.UNIT_WORDS & set(headers.words(names[k]))), None)

    def kind_of(cells: list[str]) -> _Kind | None:
        if not (named := _named(cells[product])) or (
            activity is not None and not _is_production(cells[activity])
        ):
            return None
        return _Kind(*named, "" if unit is None else cells[unit].strip())

    if not (kinds := sorted({kind for _, cells in data_rows(columns) if (kind := kind_of(cells))})):
        return None

    def rewrite(cells: list[str]) -> Iterator[list[str]]:
        own = kind_of(cells)
        yield [*cells, *(cells[volume] if kind == own else "" for kind in kinds), "" if own else "yes"]

    general = re.sub("(?i)value", "", columns.layout.with_unit(volume))
    added = [" ".join(filter(None, [kind.name, general, kind.unit and f"({kind.unit})"])) for kind in kinds]
    kept = [f"{name} (by product)" if k in (volume, unit) else name for k, name in enumerate(names)]
    mapped = {field: name for field, name in columns.options.map.items() if field not in PHASES or not name}
    for phase in PHASES:
        own = {len(names) + place: kind.name for place, kind in enumerate(kinds) if kind.field == phase}
        if len(set(own.values())) < 2:  # else they are rivals, such as a volume and its rate
            mapped.setdefault(phase, by_number(list(own)))
    mapped |= {"product": by_number([product]), LEFT_OUT: by_number([len(names) + len(kinds)])}
    return rewritten(columns, [*kept, *added, LEFT_OUT], rewrite, mapped)


def only_produced(columns: Columns) -> Columns | None:
    """For a table whose rows also say what was sold or flared. None for any other."""
    if not columns.is_production or (activity := _activity_column(columns)) is None:
        return None
    if not any(headers.says(cell, "dispositions") for cell in columns.layout.cells(activity)):
        return None
    layout = columns.layout
    names = [*map(layout.with_unit, range(len(layout.headers))), LEFT_OUT]
    mapped = columns.options.map | {LEFT_OUT: by_number([len(layout.headers)])}

    def rewrite(cells: list[str]) -> Iterator[list[str]]:
        yield [*cells, cells[activity] if headers.says(cells[activity], "dispositions") else ""]

    return rewritten(columns, names, rewrite, mapped)


@lru_cache(maxsize=1024)
def _named(cell: str) -> tuple[str, str] | None:
    """The field of a product such as COND, or of a tag such as Gas Rate; and its column's name."""
    if phase := _PHASES.get(" ".join(headers.words(cell))):
        return phase, phase
    meaning = headers.meaning(cell.strip())
    is_tag = meaning and meaning.field in MEASUREMENTS and not headers.is_unit(cell.strip())
    return (meaning.field, cell.strip()) if meaning and is_tag else None


def _is_production(cell: str) -> bool:
    return cell.strip().casefold().startswith("prod")


def _activity_column(columns: Columns) -> int | None:
    for index in columns.unused:
        cells = set(columns.layout.cells(index))
        says_both = any(map(_is_production, cells)) and any(
            each.casefold() in headers.NAMES["dispositions"] for each in cells
        )
        if says_both or index in columns.candidates.get("activity", []):
            return index
    return None


def product_column(columns: Columns) -> int | None:
    layout = columns.layout
    for index in columns.unused:
        phases = {named[0] for cell in set(layout.cells(index)) if (named := _named(cell))}
        is_named = index in columns.candidates.get("product", [])
        if (is_named and phases) or (
            "gas" in phases
            and phases - {"gas", "oil"}
            and not headers.says(layout.headers[index], "like_ids")
        ):
            return index
    return None


def _volume_column(columns: Columns) -> int | None:
    """The one column of volumes whose header names no phase."""
    layout = columns.layout

    def is_general(header: str) -> bool:
        wordings = (unit_words.read(header, quantity) for quantity in ("gas", "liquid"))
        return bool(header) and any(
            headers.FILLER.union(["value"]).issuperset(each.words) for each in wordings
        )

    if "gas" in columns:
        is_mapped_alone = "gas" in columns.options.map and "water" not in columns and "product" in columns
        named = "gas" in headers.words(columns.header("gas"))
        return (
            columns["gas"] if not named and (is_mapped_alone or is_general(columns.header("gas"))) else None
        )
    general = [k for k in columns.unused if is_general(layout.headers[k]) and layout.is_numeric(k)]
    return general[0] if len(general) == 1 else None
