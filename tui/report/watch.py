"""Views of the watch list."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from rich.text import Text

from . import text
from .grid import Column, Grid
from .views import heading

if TYPE_CHECKING:
    from wells.modelling.reports.watch import Watch


def watch_grid(result: Watch) -> Grid:
    unit = next(iter(result.table["gas_unit"]), None)
    titles = {
        "well": "well",
        "new": "new",
        "reason": "reason",
        "since_date": "since",
        "gas_lost": text.with_unit("gas lost", unit),
        "gas_lost_downtime": "in downtime",
        "gas_last": text.with_unit("last", None, result.period),
        "gas_expected": "expected",
    }
    grid = Grid.of(result.table, titles, spare=("gas_expected", "gas_last", "gas_lost_downtime"))
    spark = Column(
        "recent gas",
        result.table["gas_lost"],
        0,
        lambda row: text.sparkline(result.recent_gas[row], 12),
        12,
        text.STYLES["gas"],
    )
    return Grid([*grid.columns, spark])


def why(row: dict[str, Any]) -> str:
    """What a row of the list says in words."""
    parts = [
        row["cause"] and f"Likely {row['cause']}",
        row["evidence"] and row["evidence"][0].upper() + row["evidence"][1:],
        0.1 * row["gas_lost"] < row["gas_lost_downtime"] < 0.99 * row["gas_lost"]
        and f"{row['gas_lost_downtime'] / row['gas_lost']:.0%} of the loss is downtime",
        row["event"] and f"Logged: {row['event']}",
    ]
    return text.safe(" ".join(f"{part}." for part in parts if part))


def story(row: dict[str, Any]) -> Text:
    """The same, after its reason, when it began and what it has cost."""
    lost = f", gas lost {text.amount(row['gas_lost'], row['gas_unit'])}" if row["gas_lost"] else ""
    return Text.assemble(
        (f"{row['reason'].capitalize()} since {row['since_date']}{lost}. ", "bold gold1"), why(row)
    )


def watch(result: Watch) -> Iterator[Any]:
    if not len(result.table):
        return
    if result.data_date:
        yield Text(f"Wells that need attention, on the data up to {result.data_date}", "bold")
    yield watch_grid(result)
    if explained := [(row["well"], words) for row in result.table.records() if (words := why(row))]:
        yield heading("Why")
        yield from (Text.assemble((text.safe(well), "bold"), f"  {words}") for well, words in explained)
