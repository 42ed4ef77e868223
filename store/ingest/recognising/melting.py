"""What tables with a column per well and those with a column per date share: turning columns into rows."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from wells.store import unit_words, units
from wells.store.measurements import MEASUREMENTS, PHASES

from . import headers
from .columns import Columns
from .rewriting import by_number, id_mapping, rewritten


class Measure(NamedTuple):
    field: str
    header: str


Spread = dict[str, dict[Measure, int]]
"""For each well, or each date, the column of each of its measurements."""


def melted(columns: Columns, spread: Spread, across: str, year: int | None = None) -> Columns:
    """`across` is what the headers named: well or date. `year` is a column that completes the dates."""
    old = columns.layout.headers
    measures = list(dict.fromkeys(measure for own in spread.values() for measure in own))
    spread_out = {index for own in spread.values() for index in own.values()}
    kept = [index for index in range(len(old)) if index not in spread_out]
    misleading = [k for k in kept if named_measure(old[k]) or (across == "date" and k in columns.date_parts)]
    names = [f"{old[index]} (not read)" if index in misleading else old[index] for index in kept]

    def rewrite(cells: list[str]) -> Iterator[list[str]]:
        shared = [cells[index] for index in kept]
        for label, own in spread.items():
            values = [cells[own[measure]] if measure in own else "" for measure in measures]
            if not all(map(headers.is_blank, values)):
                yield [*shared, label if year is None else f"{label} {cells[year]}", *values]

    mapped = id_mapping(columns) if across == "date" else {}
    mapped[across] = by_number([len(kept)])
    if across == "well" and "date" in columns.options.map:
        mapped["date"] = by_number([kept.index(columns["date"])])
    for field in MEASUREMENTS:
        if columns.options.map.get(field) == "":
            mapped[field] = ""
        elif all(Counter(each.field for each in own)[field] <= 1 for own in spread.values()):
            places = [len(kept) + 1 + k for k, each in enumerate(measures) if each.field == field]
            mapped |= {field: by_number(places)} if len(places) == 1 or (places and field in PHASES) else {}
    plain = replace(columns, options=replace(columns.options, well=None))
    return rewritten(plain, [*names, across, *(measure.header for measure in measures)], rewrite, mapped)


def other_headers(columns: Columns) -> dict[int, str]:
    """Those that are not the date's, nor a total's."""
    named = enumerate(columns.layout.headers)
    taken = [*columns.date_parts, columns.clock]
    return {k: name for k, name in named if name and k not in taken and not headers.is_total(name)}


def named_measure(header: str) -> Measure | None:
    meaning = headers.meaning(header)
    return Measure(meaning.field, header) if meaning and meaning.field in MEASUREMENTS else None


def speaks_of_scale(text: str) -> bool:
    wordings = (unit_words.read(f"({text})", quantity) for quantity in ("gas", "liquid"))
    return any(each.spellings or each.foreign for each in wordings)


def _context(columns: Columns) -> list[str]:
    return [*columns.layout.title, columns.sheet.tab or "", columns.sheet.file.rsplit("/")[-1]]


def phase(columns: Columns) -> str | None:
    """From a tab that is called after it, --wide, or else the title, the tab or the file's name."""
    if of_tab := named_measure(columns.sheet.tab or ""):
        return of_tab.field
    context = _context(columns)
    found = next(filter(None, (set(headers.words(text)) & set(PHASES) for text in context)), set())
    plain = len(found) == 1 and not any(headers.says(text, "never") for text in context)
    return columns.options.wide or (found.pop() if plain else None)


def measure(columns: Columns, field: str, unit: str = "") -> Measure:
    """Without a unit of its own, a column has that of the title, the tab or the file's name."""
    of_tab = named_measure(columns.sheet.tab or "")
    name = of_tab.header if of_tab else field
    for text in [] if unit else _context(columns):
        stated = headers.stated(text, field).unit
        if bracketed := [each for each in re.findall(r"[(\[](.+?)[)\]]", text) if speaks_of_scale(each)]:
            return Measure(field, f"{name}{' rate' if stated.is_rate else ''} ({bracketed[0]})")
        if stated.name != units.AS_REPORTED:
            return Measure(field, f"{name} ({stated})")
    return Measure(field, f"{name} ({unit})" if unit else name)
