"""A table with a column for each well."""

import re
from typing import NamedTuple

from wells.store.errors import WellsError
from wells.store.measurements import PHASES

from . import headers, id_columns, melting
from .columns import Columns
from .layout import split_well_and_phase
from .melting import Measure, Spread


class _Heading(NamedTuple):
    well: str
    measure: Measure | None  # None where the header does not say
    unit: str


def lengthened(columns: Columns) -> Columns | None:
    """Without --wide, wells are known by the digits in their names."""
    told = bool(columns.options.wide)
    every = {index: _heading(columns, index) for index in melting.other_headers(columns)}
    names = {each.well for each in every.values()}
    headings = {index: each for index, each in every.items() if _is_a_well(each.well, names)}
    producing = {each.well for each in headings.values() if each.measure and each.measure.field in PHASES}
    found: dict[int, tuple[str, Measure]] = {}
    if (phase := melting.phase(columns)) and (told or (len(every) > 1 and all(map(_is_numbered, names)))):
        unnamed = {index: each for index, each in headings.items() if not each.measure}
        found = {k: (each.well, melting.measure(columns, phase, each.unit)) for k, each in unnamed.items()}
    if found or told or sum(map(_is_numbered, producing)) > 1:
        wells = producing | {well for well, _ in found.values()}
        found |= {
            k: (each.well, each.measure)
            for k, each in headings.items()
            if each.measure and each.well in wells
        }
    spread: Spread = {}
    for index, (well, measure) in found.items():
        if spread.setdefault(well, {}).setdefault(measure, index) != index:
            raise WellsError(f"{columns.sheet.name}: two columns are headed {well!r}. Rename one.")
    return melting.melted(columns, spread, "well") if spread else None


def _is_numbered(name: str) -> bool:
    return any(map(str.isdigit, name))


def _is_a_well(name: str, names: set[str]) -> bool:
    """Price 2 and Cut Bank are wells. Line Pressure, W1 Cum and Cum W1 are not."""
    if not (words := headers.words(name)) or headers.meaning(name) or id_columns.place(name):
        return False
    if not headers.says(name, "never", "properties"):
        return True
    of_another = any(other and f" {other} " in f" {name} " for other in names - {name})
    return not (
        of_another or headers.says(words[-1], "never", "properties") or headers.says(name, "cumulative")
    )


def _heading(columns: Columns, index: int) -> _Heading:
    """From a header such as "W-1 gas (Mcf)" or "W-1 (Mcf)", or from one with a row for each part."""
    unit, cells = columns.layout.unit_cell(index), columns.layout.name_cells(index)
    measure = next(filter(None, map(melting.named_measure, cells)), None)
    name = " ".join(cell for cell in cells if not melting.named_measure(cell))
    if not measure and (pair := split_well_and_phase(name, any_name=True)):
        name, measure = pair[0], melting.named_measure(pair[1])
    if measure:
        return _Heading(
            name, measure._replace(header=f"{measure.header} ({unit})") if unit else measure, unit
        )
    bracketed, spaced = re.fullmatch(r"(.+?)\s*[(\[](.+)[)\]]", name), re.fullmatch(r"(.+) (\S+)", name)
    if not unit and bracketed and melting.speaks_of_scale(bracketed[2]):
        name, unit = bracketed.groups()
    elif not unit and spaced and headers.is_unit(spaced[2]):
        name, unit = spaced.groups()
    return _Heading(name, None, unit)
