"""Views of snapshots, and of what happened against one."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from rich.text import Text

from wells.store.table import Result, Table

from . import text
from .axes import days
from .chart import Chart, Series
from .grid import Grid
from .views import heading

if TYPE_CHECKING:
    from wells.modelling.reports.variance import Variance

_TITLES = {name: name for name in ("well", "group", "kind", "wells")} | {
    "gas_forecast": "forecast",
    "gas_actual": "actual",
    "gas_variance": "variance",
    "gas_downtime": "downtime",
    "gas_rate": "rate",
}


def snapshots(result: Result) -> Iterator[Any]:
    spare = ("release", "stored_limits", "own_declines", "kilobytes", "method", "months", "taken", "where")
    yield Grid.of(result.table, spare=spare)


def _grid(table: Table) -> Grid:
    apart = {"gas_unreported": "unreported"} if table["gas_unreported"].any() else {}
    return Grid.of(table, _TITLES | apart, spare=("wells", "gas_actual", "gas_unreported"))


def _chart(result: Variance, unit: str) -> Chart:
    course, x = result.course, days(result.course.days)
    lines = [
        Series(
            "forecast, P90 to P10 of its month",
            x,
            course.forecast,
            text.STYLES["forecast"],
            None,
            course.low,
            course.high,
        ),
        Series("actual", x, course.actual, text.STYLES["gas"]),
    ]
    return Chart(text.with_unit("gas", unit, "day"), lines, dates=True, from_zero=False)


def variance(result: Variance, most: int | None = None) -> Iterator[Any]:
    """`most` limits the rows to the worst."""
    first, last = result.course.days[[0, -1]]
    yield Text(f"Actual against the snapshot {text.safe(result.snapshot)}, from {first} to {last}", "bold")
    if not len(table := result.table):
        return
    yield _chart(result, unit := table["gas_unit"][0])
    yield heading(text.with_unit("Totals of gas", unit))
    yield _grid(result.totals)
    is_cut = most is not None and len(table) > most
    yield heading(f"The worst {most} of {len(table):,}" if is_cut else "Worst first")
    yield _grid(table.take(range(len(table))[:most]))
