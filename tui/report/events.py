"""Views of the event log."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from wells.store.events import Event, Kind
from wells.store.table import Result, Table

from . import text
from .grid import Grid
from .views import heading

if TYPE_CHECKING:
    from .chart import Mark

_SIGNS = {Kind.EXCLUDE: "x"}  # the others have their initial


def marks_of(logged: Iterable[Event]) -> list[Mark]:
    from .axes import days
    from .chart import Mark

    return [
        Mark(each.kind, _SIGNS.get(each.kind, each.kind[0].upper()), *days([each.date, each.last_day]))
        for each in logged
    ]


def log(table: Table, of_one_well: bool = False) -> Iterator[Any]:
    titles = {} if of_one_well else {"well": "well"}
    yield Grid.of(table, titles | {"date": "date", "end_date": "to", "kind": "kind", "note": "note"})
    if gained := [row for row, days in enumerate(table.columns.get("days", ())) if days]:
        yield heading(
            text.with_unit("Gas gained by workovers, against the forecast before them", table["gas_unit"][0])
        )
        titles |= {"date": "date", "days": "days", "gas_actual": "actual", "gas_forecast": "forecast"}
        titles |= {"gas_uplift_p90": "gain P90", "gas_uplift_p50": "P50", "gas_uplift_p10": "P10"}
        yield Grid.of(table.take(gained), titles, spare=("gas_forecast", "gas_actual"))


def events(result: Result) -> Iterator[Any]:
    return log(result.table)
