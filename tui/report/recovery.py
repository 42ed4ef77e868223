"""Views of what is left, and of how that has changed."""

from collections.abc import Iterator
from typing import Any

from wells.store.table import Result, Table, WithTotals

from . import text
from .forecasts import PLANNED, is_planned, planned_apart, planned_titles
from .grid import Grid
from .views import heading, phases

_CHANGES = ("opening", "production", "revisions", "additions", "closing")


def recovery_grid(table: Table) -> Grid:
    if "date" in table.columns:
        return Grid.of(table)
    titles = {
        "well": "well",
        "group": "group",
        "wells": "wells",
        "wells_ended": "ended",
        "status": "status",
        "basis": "basis",
        "gas_cumulative": text.with_unit("to date", table["gas_unit"][0]),
        "gas_remaining_p50": "left P50",
        **dict.fromkeys(planned_titles(table), "planned left"),
        **({"chance": "chance"} if is_planned(table) else {}),
        **{f"gas_eur_{case}": f"EUR {case.upper()}" for case in ("p90", "p50", "p10")},
        **{
            f"{each}_eur_p50": text.with_unit(f"{each} EUR", table[f"{each}_unit"][0])
            for each in phases(table)[1:]
        },
        "years_left": "years",
        "starts_mid_life": "mid-life",
        "tail_di_nominal_per_year": "tail Di/yr",
        "tail_b": "b",
    }
    return Grid.of(
        table,
        titles,
        spare=(
            "tail_b",
            "tail_di_nominal_per_year",
            "years_left",
            "starts_mid_life",
            "water_eur_p50",
            "basis",
            "wells_ended",
            "gas_remaining_p50",
            "gas_planned",
        ),
    )


def recovery(result: WithTotals) -> Iterator[Any]:
    if "gas_opening" in result.table.columns:
        yield from _reconciliation(result)
        return
    for part in planned_apart(result.table):
        yield from PLANNED * is_planned(part)
        yield recovery_grid(part)
    if len(result.totals) and len(result.table) > 1:
        yield heading("Totals, whose P50 is the sum of the wells' means")
        apart = [name for name in result.totals.columns if name not in ("wells_ended", "gas_planned")]
        yield recovery_grid(result.totals.only(*apart))


def _reconciliation(result: WithTotals) -> Iterator[Any]:
    titles = {"well": "well", "group": "group", "wells": "wells", "status": "status"}
    yield Grid.of(
        result.table, titles | {f"gas_{each}": each for each in _CHANGES}, spare=("status", "wells")
    )
    yield heading("Totals: opening - production + revisions + additions = closing")
    (total,) = result.totals.records()
    yield Grid.of_records(
        [
            {"phase": text.with_unit(phase, total[f"{phase}_unit"])}
            | {each: total[f"{phase}_{each}"] for each in _CHANGES}
            for phase in phases(result.totals)
            if total[f"{phase}_unit"]
        ]
    )


def declines(result: Result) -> Iterator[Any]:
    """The parameters keep every digit that was typed."""
    columns = result.table.columns | {
        name: [f"{each:.6g}" for each in result.table[name]] for name in ("qi", "di", "b")
    }
    titles = {name: name.replace("_", " ") for name in columns} | {
        "plateau_months": "plateau",
        "terminal_percent": "terminal %",
    }
    yield Grid.of(
        Table(columns),
        titles,
        spare=("fit_to", "fit_from", "terminal_percent", "status", "gas_unit", "basis", "plateau_months"),
    )
