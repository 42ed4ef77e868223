"""Which column holds which field."""

import re
from dataclasses import dataclass

from wells.store import unit_words, units
from wells.store.errors import WellsError
from wells.store.ingest.options import PLACES, Options
from wells.store.ingest.questions import Choice, unit_question
from wells.store.ingest.reading.sheets import Sheet
from wells.store.measurements import MEASUREMENTS, PHASES
from wells.store.table import shortlist
from wells.store.units import Unit

from . import date_columns, dates, headers, id_columns, implied
from .id_columns import IdColumns
from .layout import Layout

_BARE_MULTIPLIER = re.compile(r"(?i)in (thousands|millions)(?! of)")
_LIQUID = 2  # the rank of oil's names that may mean oil and water together


@dataclass(frozen=True)
class Columns:
    """For each field but the well, the columns that could hold it, best first."""

    sheet: Sheet
    layout: Layout
    options: Options
    candidates: dict[str, list[int]]
    ids: IdColumns

    def __contains__(self, field: str) -> bool:
        return bool(self.ids.naming) if field == "well" else field in self.candidates

    def __getitem__(self, field: str) -> int:
        return self.ids.naming[0] if field == "well" else self.candidates[field][0]

    @property
    def measurements(self) -> list[str]:
        return [field for field in MEASUREMENTS if field in self]

    @property
    def date_parts(self) -> list[int]:
        """One date column, or year, month and perhaps day."""
        if "date" in self:
            return [self["date"]]
        return [self[part] for part in date_columns.CALENDAR if part in self]

    @property
    def is_production(self) -> bool:
        return bool(self.date_parts) and ("gas" in self or "water" in self)

    @property
    def unused(self) -> list[int]:
        """Named columns that hold no field."""
        added = [index for field in PHASES for index in self.candidates.get(field, [])]
        used = {
            *self.ids.own,
            *added,
            *(self[field] for field in self.candidates if field not in ("product", "activity")),
        }
        anonymous = not any(self.layout.headers)
        return [
            index
            for index, header in enumerate(self.layout.headers)
            if index not in used and (anonymous or header.lower() not in ("", "index", "unnamed: 0"))
        ]

    @property
    def clock(self) -> int | None:
        """A column that holds the time of day, beside the date."""
        layout = self.layout
        named = [k for k in self.unused if headers.words(layout.headers[k]) in (("time",), ("时间",))]
        times = [*named, *self.candidates.get("hour", [])]
        return next(
            (k for k in times if all(re.match(r"\d\d?:\d\d", cell) for cell in layout.cells(k))), None
        )

    @property
    def sample_ids(self) -> list[tuple[str, ...]]:
        """Who the first rows' wells are, where they say so."""
        named = [row for row in self.layout.sample if any(row[index] for index in self.ids.naming)]
        return [tuple(row[index] for index in self.ids.all) for row in named]

    def header(self, field: str) -> str:
        return self.layout.headers[self[field]]

    def stated(self, field: str, index: int) -> headers.Stated:
        """A title's rate holds for a header that names no period, and its bare multiplier is a doubt."""
        stated = headers.stated(self.layout.with_unit(index), field)
        for line in self.layout.title if field in PHASES else []:
            wording = unit_words.read(line[:200], units.QUANTITY[field])
            if stated.unit == Unit() and wording.bases and wording.rates:
                stated = stated._replace(unit=Unit(per=wording.rates[0]))
            elif stated.unit.per == "period" and "rate" in wording.words and "volume" not in line.casefold():
                is_a_volume = re.search("(?i)vol|month", self.layout.headers[index])
                stated = stated if is_a_volume else stated._replace(unit=Unit(stated.unit.name, "day"))
            elif stated.unit.name != units.AS_REPORTED and (found := _BARE_MULTIPLIER.search(line)):
                stated = stated._replace(doubts=[*stated.doubts, found[0]])
        return stated

    def unit(self, field: str, index: int | None = None) -> Unit:
        """From --unit, or else from the header, which must then be understood in full."""
        index = self[field] if index is None else index
        stated, where = self.stated(field, index), f"{self.sheet.name}: {self.layout.headers[index]!r}"
        is_mm3 = "mm3" in stated.spellings or "mm3d" in stated.spellings
        if field in self.options.unit:
            return self._given_unit(field, Unit(per=stated.unit.per) if is_mm3 else stated.unit)
        if stated.doubts:
            unclear = " and ".join(map(repr, stated.doubts))
            text = f"{where} says {unclear}, which may change the scale of {field}."
            choices = [Choice("unit", f"{field}=as-reported", "it is in no unit that can be converted")]
            if field != "gas":
                choices.append(Choice("map", f"{field}=", "leave it out"))
            raise unit_question(f"{text} State its unit, such as e3m3/d or MMcf.", field, choices)
        if is_mm3 and not headers.says(" ".join(self.layout.headers), "iberian"):
            senses = {"e3m3": "a thousand m3, as in the Americas", "e6m3": "a million m3, as in Europe"}
            choices = [Choice("unit", f"{field}={name}", sense) for name, sense in senses.items()]
            raise unit_question(f"{where} is in Mm3, which has two meanings.", field, choices)
        return stated.unit

    def _given_unit(self, field: str, stated: Unit) -> Unit:
        given = unit_words.parse_option(text := self.options.unit[field], field)
        names = {stated.name, given.name}
        if field in self.options.saved_units and units.AS_REPORTED not in names and len(names) > 1:
            raise unit_question(
                f"{self.sheet.name} has {field} in {stated.name}, and the saved source says {given.name}.",
                field,
                [
                    Choice("unit", f"{field}={stated.name}", "the header is right"),
                    Choice("unit", f"{field}={given.name}", "the source is right"),
                ],
            )
        return Unit(given.name, stated.per) if given.per == "period" and "/" not in text else given


def recognise(sheet: Sheet, layout: Layout, options: Options) -> Columns:
    mapped = {field: _positions(sheet, layout, field, name) for field, name in options.map.items()}
    taken = {index for indexes in mapped.values() for index in indexes}
    ranked: dict[str, list[tuple[int, int, int]]] = {}
    for index, header in enumerate(layout.headers):
        meaning = _meaning(layout, index) if header else None
        if meaning and meaning.field not in mapped and index not in taken:
            ranked.setdefault(meaning.field, []).append((meaning.rank, meaning.order, index))
    headed_as_ids = [index for *_, index in sorted(ranked.get("well", []))]
    candidates = {
        field: [index for rank, _, index in sorted(found) if rank == min(found)[0]]
        for field, found in ranked.items()
    }
    if "oil" in ranked:
        candidates["oil"] = _oils(layout, ranked["oil"], (candidates | mapped).get("water", []))
    candidates |= mapped
    candidates = {
        field: found for field, found in candidates.items() if found and field not in ("well", *PLACES)
    }
    date_columns.settle(candidates, layout, mapped)
    possible_ids = headed_as_ids or implied.column_that_repeats_the_file_name(sheet, layout)
    ids = id_columns.find(layout, possible_ids or id_columns.by_values(layout), mapped)
    return Columns(sheet, layout, options, candidates, IdColumns() if options.well else ids)


def _meaning(layout: Layout, index: int) -> headers.Meaning | None:
    """A header's meaning, unless the cells under it show that it is something else."""
    meaning = headers.meaning(layout.headers[index])
    if headers.words(layout.headers[index]) == ("gas", "day") and dates.mostly_dates(layout.cells(index)):
        return headers.meaning("period")
    if not meaning or meaning.field not in ("date", "period_end", "hour"):
        return meaning
    cells = layout.cells(index)
    is_main_date = (meaning.field, meaning.rank) == ("date", 0)
    return meaning if is_main_date or any(re.search(r"^\d|\d\d|(?i:q)\d", cell) for cell in cells) else None


def _oils(layout: Layout, ranked: list[tuple[int, int, int]], water: list[int]) -> list[int]:
    """Oil and condensate. Failing those, "liquid", where it cannot be oil and water together."""
    if named := [index for rank, _, index in sorted(ranked) if rank < _LIQUID]:
        return named
    liquids = [
        index for *_, index in ranked if not {"gross", "total"} & set(headers.words(layout.headers[index]))
    ]
    of_a_vendor = any(headers.words(header)[:2] == ("api", "uwi") for header in layout.headers)
    if of_a_vendor or not water:
        return liquids if of_a_vendor else []
    return [index for index in liquids if _is_often_exceeded(list(layout.numbers(index, water[0])))]


def _is_often_exceeded(pairs: list[list[float]]) -> bool:
    return 4 * sum(0 < liquid < water for liquid, water in pairs) >= max(1, len(pairs))


def _positions(sheet: Sheet, layout: Layout, field: str, name: str) -> list[int]:
    """A column by header or by number from 1. An empty name leaves the field out, and + joins columns."""
    if not name.strip():
        return []
    if found := [k for k, header in enumerate(layout.headers) if header and header == name.strip()]:
        return found[:1]
    if "+" in name.strip("+") and field in ("well", *PHASES):
        return [index for part in name.split("+") for index in _positions(sheet, layout, field, part)]
    if found := [
        k for k, each in enumerate(layout.headers) if each and headers.words(each) == headers.words(name)
    ]:
        return found[:1]
    if name.strip().isdecimal() and 1 <= int(name) <= len(layout.headers):
        return [int(name) - 1]
    known = shortlist([layout.label(index) for index in range(len(layout.headers))], 30)
    raise WellsError(f"{sheet.name} has no column {name!r}. Its columns are: {known}.")
