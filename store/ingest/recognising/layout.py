"""Where a sheet's header is, and where its data begin."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from wells.store.ingest.options import Options
from wells.store.ingest.reading.sheets import Sheet
from wells.store.measurements import MEASUREMENTS, PHASES
from wells.store.units import Unit

from . import dates, headers

_SEARCHED_ROWS = 50
_HEADER_ROWS = 4
_VALUE = re.compile(r"[-+]?[\d.,]*\d[-+\d.,:/ eET]*")


@dataclass(frozen=True)
class Layout:
    headers: list[str]  # empty strings where the file has none
    first_line: int
    sample: list[list[str]]
    title: list[str]  # the lines above the header
    stacks: list[list[str]] = field(default_factory=list)  # each column's cell in each header row

    @cached_property
    def _unit_rows(self) -> list[int]:
        lower = range(1, len(self.stacks[0]) if self.stacks else 0)
        return [row for row in lower if any(headers.is_unit(stack[row]) for stack in self.stacks)]

    def unit_cell(self, index: int) -> str:
        return " ".join(self.stacks[index][row] for row in self._unit_rows).strip()

    def name_cells(self, index: int) -> list[str]:
        """A column's cells in the other header rows."""
        stack = self.stacks[index] if self.stacks else [self.headers[index]]
        return [cell for row, cell in enumerate(stack) if cell and row not in self._unit_rows]

    def with_unit(self, index: int) -> str:
        """A header, with what stands in the units row in brackets."""
        unit = self.unit_cell(index)
        return " ".join([*self.name_cells(index), f"({unit})"]) if unit else self.headers[index]

    def label(self, index: int) -> str:
        """How a column is named in messages and in --map."""
        header = self.headers[index]
        return header if header and self.headers.count(header) == 1 else str(index + 1)

    def cells(self, index: int) -> list[str]:
        return [row[index] for row in self.sample if not headers.is_blank(row[index])]

    def is_numeric(self, index: int) -> bool:
        cells = self.cells(index)
        return 2 * sum(map(is_value, cells)) > len(cells)

    def numbers(self, *indexes: int) -> Iterator[list[float]]:
        """The first rows' cells in these columns, where all are plain numbers."""
        for row in self.sample:
            with suppress(ValueError):
                yield [float(row[index]) for index in indexes]


def is_value(cell: str) -> bool:
    """Whether a cell looks like a number or a numeric date."""
    return len(cell) < 40 and bool(_VALUE.fullmatch(cell))


def find(sheet: Sheet, options: Options) -> Layout:
    rows = [cells for _, cells in sheet.head]
    anchor = _anchor(rows, options)
    if anchor is None:
        return Layout([""] * len(rows[0]), sheet.head[0][0], rows, [])
    end = anchor + 1
    while end < min(len(rows), anchor + _HEADER_ROWS) and _continues_header(rows, end, anchor):
        end += 1
    # A row just above may hold group labels, such as "Cumulative" over "Gas".
    starts = [anchor - 1] if anchor and _holds_labels(rows[anchor - 1], rows[anchor]) else []
    start = max([*starts, anchor], key=lambda row: _score(_joined(_stacked(rows[row:end])), options))
    if starts and headers.says(" ".join(rows[anchor - 1]), "never"):
        start = anchor - 1
    first_line = sheet.head[end][0] if end < len(rows) else sheet.head[-1][0] + 1
    title = [" ".join(filter(None, row)) for row in rows[:start]]
    stacks = _stacked(rows[start:end])
    return Layout(_joined(stacks), first_line, rows[end:], title, stacks)


def _score(cells: list[str], options: Options) -> int:
    """How many different fields a row names."""
    mapped = {
        headers.words(part)
        for name in options.map.values()
        for part in {name, *name.split("+")}
        if not part.isdigit()
    }
    meanings = (headers.meaning(cell) for cell in cells)
    fields = {meaning.field for meaning in meanings if meaning}
    if any(map(_well_and_phase, cells)):
        fields |= {"gas", "water", "well"}
    return len(fields) + sum(headers.words(cell) in mapped for cell in cells if cell and mapped)


def _well_and_phase(cell: str) -> bool:
    return split_well_and_phase(cell) is not None and not headers.meaning(cell)


def split_well_and_phase(header: str, any_name: bool = False) -> tuple[str, str] | None:
    """ "W-1 gas (Mcf)" as ("W-1", "gas (Mcf)"). Unless `any_name`, only a volume of a numbered well."""
    if len(header) > 80 or is_value(header) or (not any_name and headers.says(header, "never")):
        return None
    fields = MEASUREMENTS if any_name else PHASES
    for gap in re.finditer(r"[\s_:.]+", header):
        left, right = header[: gap.start()], header[gap.end() :]
        for well, measure in ((left, right), (right, left)):
            meaning = headers.meaning(measure)
            if meaning and meaning.field in fields and (any_name or re.search(r"\d[^)\]]*$", well)):
                is_unit = headers.stated(well, meaning.field).unit != Unit()
                return None if is_unit else (well, measure)
    return None


def _anchor(rows: list[list[str]], options: Options) -> int | None:
    """The main header row: the first that is about as wide as the data and holds names."""
    filled = [sum(map(bool, row)) for row in rows]
    usual = sorted(filled)[len(filled) * 3 // 4]
    wordy = [
        index
        for index, row in enumerate(rows[:_SEARCHED_ROWS])
        if filled[index] > 1 and (3 * sum(map(is_value, row)) < filled[index] or _heads_wells(row))
    ]
    scores = {index: _score(rows[index], options) for index in wordy}
    broad = [index for index in wordy if 2 * filled[index] > usual]
    best = max(scores, key=lambda index: (scores[index], index in broad), default=None)
    if best is not None and scores[best] >= 2:
        return best
    first_data = next((i for i in range(len(rows)) if 2 * filled[i] > usual and i not in wordy), len(rows))
    return max(
        (index for index in broad if index < first_data),
        key=lambda index: (filled[index] >= usual, -index),
        default=None,
    )


def _heads_wells(row: list[str]) -> bool:
    """A date header beside well ids, or a well header beside dates: both may look like values."""
    meaning = headers.meaning(row[0])
    if not meaning or sum(map(bool, row)) < 3:
        return False
    return meaning.field in ("date", "month") or (meaning.field == "well" and dates.mostly_dates(row[1:]))


def _continues_header(rows: list[list[str]], index: int, anchor: int) -> bool:
    """A units row or a lower header row: no values, and words where the data have numbers."""
    row, below = rows[index], rows[index + 1 : index + 30]
    if any(map(is_value, row)) or not below or row == rows[anchor]:
        return False
    numeric = [k for k in range(len(row)) if any(is_value(each[k]) for each in below)]
    if any(map(dates.interpretations, row)):
        return False
    return any(not headers.is_blank(row[k]) for k in numeric)


def _holds_labels(row: list[str], header: list[str]) -> bool:
    filled = [cell for cell in row if cell]
    key_and_value = any(cell.endswith((":", "：")) for cell in filled) or any(map(is_value, filled))
    return not key_and_value and (len(filled) > 1 or not row[0]) and len(filled) <= sum(map(bool, header))


def _stacked(rows: list[list[str]]) -> list[list[str]]:
    """Each column's header cells, from the top. A merged label reaches right, over the headers beneath it.

    A unit in a lower row is one column's alone.
    """
    stacks = [[cell] for cell in rows[-1]]
    for row in reversed(rows[:-1]):
        label = ""
        for stack, cell in zip(stacks, row, strict=True):
            reaches = any(stack) and (row is rows[0] or not headers.is_unit(label))
            label = cell or (label if reaches else "")
            stack.insert(0, label)
    return stacks


def _joined(stacks: list[list[str]]) -> list[str]:
    return [" ".join(" ".join(stack).split()) for stack in stacks]
