"""What the views of all reports share."""

from collections.abc import Iterator

from rich.text import Text

from wells.store.measurements import PHASES
from wells.store.table import Result, Table

from .grid import Grid
from .text import safe


def plain(result: Result) -> Iterator[Grid]:
    yield Grid.of(result.table)


def phases(table: Table) -> list[str]:
    """Those that the table has columns for."""
    return [phase for phase in PHASES if f"{phase}_unit" in table.columns]


def heading(title: str) -> Text:
    return Text(f"\n{safe(title)}", "bold")
