"""How each measurement is read from the staged rows, and in what unit."""

from dataclasses import dataclass
from typing import NamedTuple

from wells.store import unit_words, units
from wells.store.database import Connection, column
from wells.store.errors import WellsError
from wells.store.ingest.questions import unit_question
from wells.store.ingest.recognising import headers
from wells.store.ingest.recognising.columns import Columns
from wells.store.measurements import PHASES
from wells.store.table import shortlist
from wells.store.units import Unit

from . import numbers


class _Term(NamedTuple):
    column: int
    factor: float  # to the measurement's unit


@dataclass(frozen=True)
class Measurement:
    """One column, or several that add up."""

    unit: Unit
    terms: list[_Term]
    written_as: str = "number"  # or percentage, duration

    @property
    def indexes(self) -> list[int]:
        return [term.column for term in self.terms]

    def parsed(self, marks: dict[int, str]) -> str:
        """SQL that gives n0, n1... for the cells c0, c1..., with NULL for what is no number."""
        return ", ".join(f"{self._number(term, marks[term.column])} AS n{term.column}" for term in self.terms)

    def _number(self, term: _Term, mark: str) -> str:
        cell = f"c{term.column}"
        if self.written_as == "percentage":
            return f"TRY_CAST(replace(rtrim({cell}, '% '), ',', '.') AS DOUBLE)"
        number = f"cast{term.column}" if mark == "cast" else numbers.expression(cell, mark)
        if term.factor != 1:
            number += f" * {term.factor!r}::DOUBLE"
        if self.written_as == "duration":  # such as 600:00:00, or "1 day, 2:00:00"
            return f"coalesce({number}, epoch(TRY_CAST(replace({cell}, ',', '') AS INTERVAL)) / 3600)"
        return number

    @property
    def unreadable(self) -> str:
        """SQL for whether a cell holds something, and nothing that can be used."""
        return " OR ".join(
            f"CASE WHEN n{k} BETWEEN 0 AND {numbers.LARGEST} OR c{k} IS NULL THEN false"
            f" ELSE NOT {numbers.is_blank(f'c{k}')} END"
            for k in self.indexes
        )

    @property
    def value(self) -> str:
        """SQL, for a row that is not `unreadable`."""
        each = [f"if(isfinite(n{index}), n{index}, NULL)" for index in self.indexes]
        return each[0] if len(each) == 1 else f"list_sum([{', '.join(each)}])"


def measurements(connection: Connection, columns: Columns) -> dict[str, Measurement]:
    found = {}
    for field in columns.measurements:
        if field in PHASES:
            found[field] = _volume(connection, columns, field)
        elif field == "hours_on":
            found[field] = _time_on(columns)
        else:
            found[field] = Measurement(columns.unit(field), [_Term(columns[field], 1)])
    return found


def _time_on(columns: Columns) -> Measurement:
    """Cells such as 85% or 12:30 carry their own unit, whatever the header says."""
    index, unit = columns["hours_on"], columns.unit("hours_on")
    cells = [cell for cell in columns.layout.cells(index) if cell != "0"]
    if cells and all(cell.endswith("%") for cell in cells):
        return Measurement(Unit("percent"), [_Term(index, 1)], "percentage")
    if any(":" in cell or "day" in cell for cell in cells):
        return Measurement(Unit("hours"), [_Term(index, 24 if unit.name == "days" else 1)], "duration")
    return Measurement(unit, [_Term(index, 1)])


def _volume(connection: Connection, columns: Columns, field: str) -> Measurement:
    first, terms = columns.unit(field), []
    for index in columns.candidates[field]:
        unit = columns.unit(field, index)
        if unit.per != first.per or (unit.name == units.AS_REPORTED) != (first.name == units.AS_REPORTED):
            raise WellsError(
                f"{columns.sheet.name} mixes units of {field}: {first} and {unit}. Split it by unit."
            )
        terms.append(_Term(index, units.factor(field, unit.name, first.name)))
    if field not in columns.options.unit:
        for index in _unit_columns(columns, field):
            first = _with_unit_column(connection, columns, field, index, first)
    return Measurement(first, terms)


def _unit_columns(columns: Columns, field: str) -> list[int]:
    """Such as "Water Unit". One that names no phase is of the gas."""
    found = []
    for index in columns.unused:
        said = set(headers.words(columns.layout.headers[index])) - {"volume"}
        rest = said - headers.UNIT_WORDS
        if len(said) - len(rest) == 1 and (rest or {"gas"}) == {field}:
            found.append(index)
    return found


def _with_unit_column(connection: Connection, columns: Columns, field: str, index: int, stated: Unit) -> Unit:
    """It must say the same on every row, and agree with the header."""
    header, where = columns.layout.headers[index], columns.sheet.name
    sql = f"SELECT DISTINCT trim(c{index}) FROM raw WHERE NOT {numbers.is_blank(f'c{index}')} ORDER BY 1"
    texts = [text for text in column(connection, sql) if text != header]
    found = {unit_words.parse(text, field) for text in texts}
    if len(found - {None}) > 1:
        raise WellsError(f"{where} mixes units of {field}: {shortlist(texts)}. Split it by unit.")
    if len(found) == 1 and (unit := next(iter(found))) and stated.name in (units.AS_REPORTED, unit.name):
        return Unit(unit.name, stated.per if unit.per == "period" else unit.per)
    # A plain "Unit" may also be a drilling unit, whose name says nothing of scale.
    may_be_a_place = headers.words(header) == ("unit",)
    if any(not may_be_a_place or headers.is_unit(text) or _is_foreign(text) for text in texts):
        text = f"{where}: the column {header!r} says {shortlist(texts)}, and {field} is {stated}."
        raise unit_question(f"{text} State the right unit.", field, [])
    return stated


def _is_foreign(text: str) -> bool:
    wording = unit_words.read(f"({text})", "gas")
    return len(text) > 1 and wording.words == wording.foreign != []
