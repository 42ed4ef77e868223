"""Files that list things about known wells, such as events or declines. One bad cell refuses them."""

import tempfile
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

from wells.store import catalogue, spreadsheets, well_ids
from wells.store.cadences import MONTHLY
from wells.store.catalogue import Well
from wells.store.database import Connection
from wells.store.errors import UsageError, WellsError
from wells.store.table import shortlist

from .reading import limits
from .reading.sheets import Sheet
from .reading.sources import Sources
from .recognising import dates, headers
from .validating import numbers

Headers = Mapping[str, Sequence[str]]
"""For each column but the well's, what a file may call it."""
_MOST_ROWS = 1_000_000


class _Row(NamedTuple):
    line: int
    cells: dict[str, str]  # by column


class ListFile:
    """The first sheet of `source` that has a column of wells and another of `known`."""

    def __init__(self, source: Any, known: Headers) -> None:
        self._called = {"".join(headers.words(each)): name for name, own in known.items() for each in own}
        self._rows: list[_Row] = []
        with tempfile.TemporaryDirectory(prefix="wells-") as scratch:
            sources = Sources(Path(scratch), None)
            files = [*sources.files(source)]
            if len(files) != 1:
                raise WellsError(f"{source} holds {len(files)} tables. Load one file at a time.")
            for sheet in sources.sheets(files[0], None):
                for line, cells in () if sheet.hidden else sheet.head:
                    if "well" in (places := self._places(cells)) and len(places) > 1:
                        self._read(sheet, line, cells, places)
                        return
        expected = ", ".join(own[0] for own in known.values())
        raise WellsError(f"{files[0].name} has no header row with `well` and any of: {expected}.")

    def _places(self, header: list[str]) -> dict[str, int]:
        places: dict[str, int] = {}
        for index, cell in enumerate(header):
            if name := self._called.get("".join(headers.words(cell))):
                places.setdefault(name, index)
        ids = [(found, k) for k, cell in enumerate(header) if (found := headers.meaning(cell))]
        ids = [(found, k) for found, k in ids if found.field == "well"]
        return places | ({"well": min(ids)[1]} if ids else {})

    def _read(self, sheet: Sheet, header_line: int, header: list[str], places: dict[str, int]) -> None:
        self.name, self._titles = sheet.name, {name: header[index] for name, index in places.items()}
        self.unread = [cell for index, cell in enumerate(header) if cell and index not in places.values()]
        self._points_usual = sheet.points_usual
        width = max(index for index, cell in enumerate(header) if cell) + 1
        for line, cells in sheet.rows():
            cells = [*(cell.strip() for cell in cells), *[""] * (width - len(cells))]
            own = {name: "" if headers.is_blank(cells[k]) else cells[k] for name, k in places.items()}
            if (
                line <= header_line
                or not any(own.values())
                or own == self._titles
                or headers.is_total(own["well"])
            ):
                continue
            if any(cells[width:]):
                raise WellsError(
                    f"{self.name}, line {line}: it has more cells than the header."
                    " Put text that holds the separator in quotes."
                )
            self._rows.append(_Row(line, own))
            limits.check(self.name, "rows", len(self._rows), _MOST_ROWS)
        if not self._rows:
            raise WellsError(f"{self.name} has no rows below its header.")

    def __len__(self) -> int:
        return len(self._rows)

    def __contains__(self, column: str) -> bool:
        return column in self._titles

    def require(self, *columns: str) -> None:
        for column in columns:
            if column not in self:
                found = shortlist([*self._titles.values(), *self.unread], 12)
                raise WellsError(f"{self.name} has no column {column!r}. Its columns are: {found}.")

    def refusal(self, row: int, problem: object, column: str | None = None) -> WellsError:
        line, cells = self._rows[row]
        cell = f"{self._titles[column]} is {cells[column][:60]!r}. " if column in cells else ""
        return WellsError(f"{self.name}, line {line}: {cell}{problem} Nothing was stored.")

    def texts(self, column: str) -> list[str]:
        """Empty where the cell is, or the file has no such column."""
        return [spreadsheets.unguarded(row.cells.get(column, "")) for row in self._rows]

    def wells(self, connection: Connection, known: list[Well]) -> list[Well]:
        called = catalogue.by_any_name(connection, known)
        alike, found = {well_ids.key(name): well for name, well in called.items()}, []
        for row, name in enumerate(self.texts("well")):
            try:
                well = called.get(name) or alike.get(well_ids.key(name))
                found.append(well or catalogue.choose(connection, known, [name])[0])
            except WellsError as unknown:
                raise self.refusal(row, unknown if name else "It names no well.") from None
        return found

    def numbers(self, *columns: str) -> list[list[float | None]]:
        """For each column. They share one decimal mark."""

        def read(cell: str) -> dict[str, float]:
            found = numbers.readings(unicodedata.normalize("NFKC", cell))
            return {"point": found["point"]} if self._points_usual and "point" in found else found

        unclear = "Its mark may be for decimals or for thousands. Write it without a thousands separator."
        return self._decided(columns, read, ("point", "comma"), "Give a number such as 1250.5.", unclear)

    def days(self, *columns: str, order: str | None = None) -> list[list[tuple[date, date] | None]]:
        """For each column, the first and the last day of each cell. They share one order of day and month."""
        if order not in (None, "dmy", "mdy", "ymd"):
            raise UsageError(f"The date order is {order!r}; use dmy, mdy or ymd.")
        orders = (order,) if order else dates.YEAR_LAST_ORDERS

        def read(cell: str) -> dict[str, tuple[date, date]]:
            found = dates.interpretations(cell) or dates.as_excel_day(cell)
            moments = {each: moment for each in orders if (moment := found.get("") or found.get(each))}
            return {
                each: (moment.day, MONTHLY.last_day(moment.day) if moment.whole_month else moment.day)
                for each, moment in moments.items()
            }

        unclear = "The day or the month may come first. Give --date-order dmy or mdy."
        return self._decided(columns, read, orders, "Write it as 2026-03-01.", unclear)

    def _decided[T](
        self,
        columns: Sequence[str],
        read: Callable[[str], dict[str, T]],
        conventions: Sequence[str],
        remedy: str,
        unclear: str,
    ) -> list[list[T | None]]:
        """By the convention that fits all cells. If two do, they must agree."""
        cells = [(row, name, cell) for name in columns for row, cell in enumerate(self.texts(name)) if cell]
        readings, fitting = {cell: read(cell) for cell in {cell for *_, cell in cells}}, [*conventions]
        for row, name, cell in cells:
            if not (fitting := [each for each in fitting if each in readings[cell]]):
                mixed = "The cells before it are written another way. " if readings[cell] else ""
                raise self.refusal(row, mixed + remedy, name)
        for row, name, cell in cells:
            if readings[cell][fitting[0]] != readings[cell][fitting[-1]]:
                raise self.refusal(row, unclear, name)
        return [
            [readings[cell][fitting[0]] if cell else None for cell in self.texts(name)] for name in columns
        ]
