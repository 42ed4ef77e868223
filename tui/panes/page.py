"""What a tab shows, as plain records that are made off the interface's thread."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING, Any

from wells.store.table import Table
from wells.tui.browsing.workspace import Scope
from wells.tui.report.grid import Grid

if TYPE_CHECKING:
    from wells.tui.report.chart import Chart
    from wells.tui.report.types import Correlations

type OfRow[T] = Callable[[int], T]
"""Is given the table's row under the cursor, or 0 where there is no table."""


@dataclass(frozen=True)
class Page:
    headline: str
    table: Table = Table({})
    grid: Grid = field(default_factory=lambda: Grid([]))
    rows: Sequence[int] | None = None  # that are shown; by default all
    start: int = 0  # the cursor's place among them, unless it can stay where it was
    chart: OfRow[Chart | Correlations] | None = None
    report: OfRow[Iterable[Any]] | None = None  # it may read the database
    aside: OfRow[Iterable[Any]] | None = None  # beside the rest on a wide terminal
    aside_height: int = 0  # under the rest on a narrow one
    previews: bool = False  # whether a wide terminal has the well's charts in place of `aside`
    exported: Table | None = None  # if not the rows that are shown
    notes: Sequence[str] = ()


def message(words: str) -> Page:
    return Page("", report=lambda _: [words])


class Filtered(Enum):
    """What `/` chooses in a view."""

    WELLS = auto()
    WELLS_ON_ENTER = auto()  # since it takes long to work the view out
    ROWS = auto()
    NOTHING = auto()


@dataclass(frozen=True)
class View:
    """`read` gives a page, or several as it learns more."""

    title: str
    read: Callable[[Scope], Iterable[Page]]
    filtered: Filtered = Filtered.WELLS
