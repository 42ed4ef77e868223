"""The plain table that operations return, without the cost of importing pandas."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Table:
    """Named columns of equal length: lists or NumPy arrays. None and NaN are empty cells."""

    columns: dict[str, Any]

    @classmethod
    def of_rows(cls, names: Sequence[str], rows: Sequence[Sequence[Any]]) -> Table:
        columns = zip(*rows, strict=True) if rows else [()] * len(names)
        return cls(dict(zip(names, map(list, columns), strict=True)))

    @classmethod
    def of_records(cls, records: Sequence[Mapping[str, Any]], names: Iterable[str] = ()) -> Table:
        """`names` come first, and are there even when there is no record."""
        every = dict.fromkeys([*names, *(name for record in records for name in record)])
        return cls({name: [record.get(name) for record in records] for name in every})

    @classmethod
    def stacked(cls, tables: Sequence[Table]) -> Table:
        import numpy as np

        if len(tables) == 1:
            return tables[0]
        return cls({name: np.concatenate([t[name] for t in tables]) for name in tables[0].columns})

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def __getitem__(self, name: str) -> Any:
        return self.columns[name]

    def values(self, name: str) -> list[Any]:
        """A column as Python values, with None for NaN."""
        column = self.columns[name]
        plain = column.tolist() if hasattr(column, "tolist") else column
        return [None if cell != cell else cell for cell in plain]

    def records(self) -> list[dict[str, Any]]:
        cells = zip(*(self.values(name) for name in self.columns), strict=True)
        return [dict(zip(self.columns, row, strict=True)) for row in cells]

    def only(self, *names: str) -> Table:
        return Table({name: self.columns[name] for name in names if name in self.columns})

    def take(self, rows: Sequence[int] | Any) -> Table:
        return Table(
            {
                name: column[rows] if hasattr(column, "dtype") else [column[row] for row in rows]
                for name, column in self.columns.items()
            }
        )

    @property
    def frame(self) -> pd.DataFrame:
        import pandas as pd

        frame = pd.DataFrame(self.columns)
        for name in frame.columns:
            if name == "date" or name.endswith("_date"):
                frame[name] = pd.to_datetime(frame[name])
        return frame


@dataclass(frozen=True)
class Result:
    """What an operation returns: its main table, and remarks for the person who ran it."""

    table: Table
    notes: list[str] = field(default_factory=list, kw_only=True)

    @property
    def frame(self) -> pd.DataFrame:
        return self.table.frame

    @property
    def sheets(self) -> dict[str, Table]:
        """By name, as a workbook holds them."""
        return {"data": self.table}


@dataclass(frozen=True)
class WithTotals(Result):
    """The totals are apart, so that a script which adds the rows up counts nothing twice."""

    totals: Table

    @property
    def sheets(self) -> dict[str, Table]:
        return {"data": self.table} | ({"totals": self.totals} if len(self.totals) else {})


def counted(count: int, noun: str) -> str:
    """Such as "1 well" and "1,200 wells"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def shortlist(names: Sequence[str], most: int = 6) -> str:
    """A list for a message, cut short if it is long."""
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest
