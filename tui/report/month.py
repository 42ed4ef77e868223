"""The month's report, from the views of its parts."""

from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Any

from rich.text import Text

from wells.modelling.field.where import Where
from wells.modelling.reports.month import Month, month
from wells.store.database import Location

from . import text, variance, watch
from .forecasts import totals_grid, units
from .grid import Grid
from .output import chosen_format, write
from .views import heading, phases

_WORST_WELLS = 20


def report(
    snapshot: str | None = None,
    *,
    output: str | Path | None = None,
    by: str = "field",
    where: Where = None,
    as_of: date | str | None = None,
    units: str | None = None,
    db: Location = None,
) -> Month:
    """The totals, variance and watch list of the month of the field's date. `output` is a file for them.

    The snapshot is by default the newest from before that month.
    """
    format = chosen_format(None, path := Path(output) if output else None)
    result = month(snapshot, by, where, as_of, units, db)
    if path:
        write(result, lambda: view(result), format, path, db)
    return result


def view(result: Month) -> Iterator[Any]:
    if result.watch.feed_stopped:
        yield Text(result.watch.notes[0], "bold red")
    chosen = f", for {result.chosen_by}" if result.chosen_by else ""
    yield Text(
        text.safe(f"Production in {result.day:%B %Y}, up to {result.day}{chosen}: {units(result.table)}"),
        "bold",
    )
    titles = {"group": "group", "wells": "wells", "gas": "gas", "gas_per_day": "per day"}
    titles |= {"gas_per_day_month_before": "the same wells, a month before"}
    titles |= {"wells_unreported": "not reported"} if result.table["wells_unreported"].any() else {}
    titles |= {phase: phase for phase in phases(result.table)[1:]}
    yield Grid.of(result.table, titles, spare=("wells", "oil", "water"))
    yield heading("The outlook by whole months. P90 is the low case")
    yield totals_grid(result.ahead)
    if result.variance:
        yield ""
        yield from variance.variance(result.variance, _WORST_WELLS)
    yield ""
    yield from watch.watch(result.watch)
