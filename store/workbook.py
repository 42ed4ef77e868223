"""Tables as an Excel workbook, in which text stays text."""

import math
from collections.abc import Iterable, Sequence
from datetime import date
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from .errors import WellsError
from .table import Table

MOST_ROWS = 1_048_575  # of an Excel sheet, below its header
_MOST_COLUMNS = 16_384
_FIRST_YEAR = 1901  # Excel has no earlier dates that are right


class Sheet(NamedTuple):
    name: str
    header: Sequence[str]
    rows: Iterable[Sequence[Any]]

    @classmethod
    def of(cls, name: str, table: Table) -> Sheet:
        check_size(len(table), len(table.columns))
        return cls(name, [*table.columns], zip(*map(table.values, table.columns), strict=True))


def check_size(rows: int, columns: int) -> None:
    if rows > MOST_ROWS or columns > _MOST_COLUMNS:
        raise WellsError(
            f"That is {rows:,} rows of {columns:,} columns, and an Excel sheet holds {MOST_ROWS:,} of"
            f" {_MOST_COLUMNS:,}. Write a .csv file, or choose fewer wells."
        )


def write(path: Path, sheets: Sequence[Sheet]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)

    def stored(sheet: Any, value: Any) -> Any:
        if isinstance(value, float | int):
            return value if math.isfinite(value) else None
        if value is None or (isinstance(value, date) and value.year >= _FIRST_YEAR):
            return value
        if not (text := ILLEGAL_CHARACTERS_RE.sub("\ufffd", str(value))).startswith(("=", "#")):
            return text
        cell = WriteOnlyCell(sheet, text)
        cell.data_type = "s"  # or it would be taken for a formula or an error
        return cell

    for name, header, rows in sheets:
        sheet = book.create_sheet(name)
        sheet.freeze_panes = "B2"
        for column, title in enumerate(header, 1):
            sheet.column_dimensions[get_column_letter(column)].width = max(18, len(title) + 2)
        for row in chain([header], rows):
            sheet.append([stored(sheet, value) for value in row])
    book.save(path)
