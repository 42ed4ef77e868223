"""Views of forecasts."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from rich.text import Text

from wells.modelling.field.status import Status
from wells.modelling.reports.forecast import MOST_CHARTS, Forecast
from wells.store.histories import Array
from wells.store.measurements import PHASES
from wells.store.table import Result, Table

from . import events, text
from .axes import days
from .chart import Chart, Series
from .grid import Column, Grid
from .views import heading, phases

PLANNED = [heading("Planned wells")]
_CASES = {
    f"{phase}_{case.split()[-1].lower()}": case
    for phase in PHASES
    for case in (f"{phase} P90", "P50", "P10", "mean")
}
_LIQUID_CASES = [name for name in reversed(_CASES) if not name.startswith("gas_")]  # least needed first


def _spans(table: Table) -> list[slice]:
    """The rows of each well or group."""
    starts = [*np.flatnonzero(table["step"] == 1), len(table)]
    return [slice(low, high) for low, high in zip(starts, starts[1:], strict=False)]


def units(table: Table) -> str:
    return ", ".join(
        text.with_unit(phase, table[f"{phase}_unit"][0])
        for phase in phases(table)
        if table[f"{phase}_unit"][0]
    )


def whole_periods(table: Table, rows: slice = slice(0, None)) -> slice:
    """One well's rows without a first part period, which would look like a drop."""
    lengths = table["days"][rows][:2]
    return slice(rows.start + (lengths[0] < 0.9 * lengths[-1]), rows.stop)


def forecast_series(table: Table, phase: str, rows: slice) -> Series:
    low, middle, high = (table[f"{phase}_{case}"][rows] for case in ("p90", "p50", "p10"))
    return Series(
        "P50, P90 to P10", days(table["date"][rows]), middle, text.STYLES["forecast"], None, low, high
    )


def forecast(result: Forecast) -> Iterator[Any]:
    spans = _spans(result.table)
    if not result.sources:
        kind = "Cumulative totals" if result.cumulative else "Totals"
        yield Text(
            f"{kind} of {units(result.table)}. P90 is the low case.",
            "bold",
        )
        yield totals_grid(result)
    elif len(spans) <= MOST_CHARTS:
        yield from _well_by_well(result, spans)
    elif result.cumulative:
        yield Text(f"Each well's sum to the horizon: {units(result.table)}. P90 is the low case.", "bold")
        lasts = result.table.take([rows.stop - 1 for rows in spans])
        for part in planned_apart(lasts):
            yield from PLANNED * is_planned(part)
            yield Grid.of(part, {"well": "well", "status": "status", **_CASES}, spare=_LIQUID_CASES)
    else:
        yield from _field(result, spans)


def is_planned(table: Table) -> bool:
    return bool(len(table) and "status" in table.columns and table["status"][0] == Status.PLANNED)


def planned_apart(table: Table) -> list[Table]:
    """The other wells' rows, then the planned wells', if there are both."""
    planned = np.array(table.columns.get("status", ())) == Status.PLANNED
    return [table.take(np.flatnonzero(rows)) for rows in (~planned, planned) if rows.any()] or [table]


def planned_titles(table: Table, phase: str = "gas") -> dict[str, str]:
    """Oil's part is shown too, since it may be what the field is drilled for."""
    shown = phase != "water" and np.any(table.columns.get(f"{phase}_planned", 0))
    return {f"{phase}_planned": "of it planned"} if shown else {}


def totals_grid(result: Result) -> Grid:
    titles = {"group": "group", "date": "from", "days": "days", "wells": "wells"}
    for phase in PHASES:
        titles |= {f"{phase}_{case.lower()}": f"{phase} {case}" for case in ("P90", "mean", "P10")}
        titles |= planned_titles(result.table, phase)
        if phase == "gas":
            titles |= {"gas_deferred": "deferred", "limited_by": "limit", "days_limited": "days at it"}
    bands = ("water_p10", "water_p90", "oil_p10", "oil_p90")
    spare = [*bands, "oil_planned", "days", "wells", "water_mean", "oil_mean"]
    if "gas_deferred" in result.table.columns:
        spare += ("gas_planned", "gas_p10", "gas_p90")
    return Grid.of(result.table, titles, spare=spare)


def _well_by_well(result: Forecast, spans: list[slice]) -> Iterator[Any]:
    table = result.table
    part_periods = {"days": "days"} if table["days"].max() > 1 else {}
    for rows, *pasts in zip(spans, *map(result.pasts, phases(table)), strict=True):
        first = rows.start
        whole = rows if result.cumulative else whole_periods(table, rows)
        yield Text.assemble(
            (text.safe(table["well"][first]), "bold"),
            f"  {table['status'][first]} · {table['method'][rows.stop - 1]}",
        )
        for phase, past in zip(phases(table), pasts, strict=True):
            if not np.isnan(table[f"{phase}_p50"][first]):
                shown = np.logical_or.accumulate(~np.isnan(past.volumes))
                line = Series("history", days(past.dates[shown]), past.volumes[shown], text.STYLES[phase])
                unit = table[f"{phase}_unit"][first]
                title = (
                    text.with_unit(f"cumulative {phase}", unit)
                    if result.cumulative
                    else text.with_unit(phase, unit, past.per)
                )
                lines = [*([] if result.cumulative else [line]), forecast_series(table, phase, whole)]
                logged = events.marks_of(result.events.get(table["well"][first], ()))
                yield Chart(title, lines, dates=True, height=11, marks=logged)
        yield ""
        yield Grid.of(
            table.take(np.arange(first, rows.stop)),
            {"date": "date", **part_periods, **_CASES},
            spare=_LIQUID_CASES,
        )
        yield ""


def _field(result: Forecast, spans: list[slice]) -> Iterator[Any]:
    table, pasts = result.table, [past.volumes for past in result.pasts("gas")]
    producing = sum(table["status"][rows.start] != Status.PLANNED for rows in spans)
    if producing:
        yield Text(
            f"Gas in the next {_step(result)}, and expected totals to the horizon: {units(table)}", "bold"
        )
        yield _wells_grid(table, spans[:producing], pasts)
    if planned := spans[producing:]:
        yield heading(f"Planned wells, each from its first gas: {units(table)}")
        starts = Column("first gas", table.take([rows.start for rows in planned]).values("date"))
        well, _, *others = _wells_grid(table, planned, pasts[producing:]).columns
        yield Grid([well, starts, *others])


def _step(result: Forecast) -> str:
    return " or ".join(dict.fromkeys(source.period.name for source in result.sources))


def _wells_grid(table: Table, spans: list[slice], pasts: list[Array]) -> Grid:
    starts = [rows.start for rows in spans]
    firsts = table.take(starts)

    def spark(row: int) -> str:
        ahead = table["gas_p50"][spans[row]].tolist()
        past = pasts[row][-2 * len(ahead) :].tolist()
        top = max((value for value in past + ahead if value == value), default=1)
        return f"{text.sparkline(past, 10, top)}│{text.sparkline(ahead, min(5, len(ahead)), top)}"

    def summed(phase: str) -> list[float | None]:
        sums = np.add.reduceat(table[f"{phase}_mean"][: spans[-1].stop], starts)
        return [None if np.isnan(each) else each for each in sums.tolist()]

    return Grid(
        [
            Column("well", firsts.values("well")),
            Column("status", firsts.values("status"), 2),
            *(
                Column(case.upper(), firsts.values(f"gas_{case}"), spare)
                for case, spare in (("p90", 1), ("p50", 0), ("p10", 1))
            ),
            Column("past│forecast", starts, 0, spark, 16, text.STYLES["gas"]),
            Column("gas total", summed("gas")),
            *(Column(f"{each} total", summed(each), 3) for each in phases(table)[1:]),
            Column("steps", [rows.stop - rows.start for rows in spans], 5),
            Column("method", firsts.values("method"), 4),
        ]
    )
