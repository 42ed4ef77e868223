"""Views of the stored wells."""

import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from rich.text import Text

from wells.modelling.field.status import Status
from wells.store.catalogue import Producer
from wells.store.table import Table, counted

from . import events, text
from .grid import Column, Grid
from .views import heading, phases

if TYPE_CHECKING:
    from wells.modelling.records.expectations import Expectation
    from wells.modelling.reports.detail import WellDetail
    from wells.modelling.reports.listing import WellList

_MOST_SUSPECTS = 8
_BAR = 6  # columns on each side


def wells_grid(result: WellList) -> Grid:
    table, recent, period = result.table, result.recent_gas, result.period
    titles = {
        phase: text.with_unit(phase, next(iter(table[f"{phase}_unit"]), None), period).replace(" per ", "/")
        for phase in phases(table)
    }
    liquids = [*titles][1:]
    stages = [
        stage if stage and now in (Status.FLOWING, Status.NO_GAS_YET) else now
        for stage, now in zip(table["stage"], table["status"], strict=True)
    ]
    kinds, sources = table["type"], table["type_source"]
    return Grid(
        [
            Column("well", table["well"]),
            Column("type", kinds, 1, lambda row: text.marked(kinds[row], sources[row]), 9),
            Column("stage", stages, 2),
            Column("cadence", table["cadence"], 10 if period else 3),
            Column("last date", table["last_date"], 6),
            Column(f"{period or 'record'}s", table["periods"], 7),
            Column(titles["gas"], table["gas_last"]),
            *(Column(titles[each], table[f"{each}_last"], 3) for each in liquids),
            Column("%/month", table["gas_trend"], 4, decimals=0),
            Column(
                "recent gas",
                table["gas_last"],
                0,
                lambda row: text.sparkline(recent[row], 12),
                12,
                text.STYLES["gas"],
            ),
            Column("gas total", table["gas_total"], 5),
            *(Column(f"{each} total", table[f"{each}_total"], 8) for each in liquids),
            Column("first date", table["first_date"], 9),
        ]
    )


def field_line(result: WellList, rows: Sequence[int] | None = None) -> str:
    """Of all wells, or of those in these rows."""
    table, count = result.table, len(result.table)
    rows, status = range(count) if rows is None else rows, table["status"]
    line = f"{len(rows):,} of " * (len(rows) < count) + counted(count, "well")
    if not any(table["periods"]):
        return f"{line}, without production"
    line += f", {sum(status[row] == Status.FLOWING for row in rows):,} flowing"
    line += f" on {result.data_date}" * bool(result.data_date)
    totals = {phase: sum(rates[row] for row in rows) for phase, rates in result.rates.items()}
    made = [f"{phase} {text.amount(own, table[f'{phase}_unit'][0])}" for phase, own in totals.items() if own]
    return line + f" · per day: {', '.join(made)}" * bool(made)


def wells(result: WellList) -> Iterator[Any]:
    if result.wells:
        yield Text(field_line(result))
    yield wells_grid(result)


def well_title(detail: WellDetail, remark: str = "") -> Text:
    well = detail.well
    parts = [
        detail.status,
        detail.stage,
        text.marked(detail.type.type, detail.type.source) if detail.type else "",
    ]
    if isinstance(well, Producer):
        parts.append(f"{well.cadence.name} to {well.last_date}" + " (provisional)" * well.provisional)
    return Text.assemble((text.safe(well.name), "bold"), "  ", " · ".join(filter(None, [*parts, remark])))


def well_facts(detail: WellDetail) -> Grid:
    well, chances = detail.well, detail.type.chances if detail.type else {}
    facts = {
        **(
            {"first date": well.first_date, f"{well.cadence.period}s on record": well.periods}
            if isinstance(well, Producer)
            else {}
        ),
        **{
            text.with_unit(f"{phase} total", detail.units[phase]): total
            for phase, total in detail.totals.items()
        },
        "gas trend (%/month)": detail.trend,
        **{f"chance of {kind}": f"{chance:.0%}" for kind, chance in chances.items()},
        **{
            name: text.as_given(value) if isinstance(value, float) else value
            for name, value in detail.attributes.items()
        },
    }
    known = {name: text.cell(value) for name, value in facts.items() if value is not None}
    return Grid([Column("fact", list(known)), Column("value", list(known.values()))])


def reasons(expected: Expectation | None) -> Iterator[Any]:
    """Bars to the right push productivity up, and bars to the left push it down."""
    if not expected:
        return
    low, middle, high = map(text.cell, (expected.low, expected.middle, expected.high))
    yield heading(f"Expected productivity {middle} ({low} to {high})")
    pushes = [*expected.pushes.values()]
    most = max(map(abs, pushes), default=1)

    def bar(row: int) -> str:
        blocks = "█" * max(1, round(_BAR * abs(pushes[row]) / most))
        return f"{'│':>{_BAR + 1}}{blocks}" if pushes[row] > 0 else f"{blocks:>{_BAR}}│"

    yield Grid(
        [
            Column("because of", [*expected.pushes]),
            Column("effect", pushes, 0, lambda row: f"{math.expm1(pushes[row]):>+z6.0%}", 6),
            Column(f"{'down':>{_BAR}}│up", pushes, 0, bar, 2 * _BAR + 1, "cyan"),
        ]
    )


def analogues(table: Table) -> Iterator[Any]:
    if not len(table):
        return
    totals = {f"{each}_total": text.with_unit(each, table[f"{each}_unit"][0]) for each in phases(table)}
    titles = {"well": "well", "type": "type", "productivity": "productivity"}
    titles |= totals | {"first_date": "from", "last_date": "to"}
    yield heading("Nearest analogues, and what they made")
    yield Grid.of(
        table, titles, spare=("last_date", *reversed([*totals][1:]), "first_date", "type", "gas_total")
    )


def well(detail: WellDetail) -> Iterator[Any]:
    from wells.store.histories import days_in

    from .axes import days
    from .chart import Chart, Series
    from .life import fit_line, whole_life

    yield well_title(detail)
    marks = events.marks_of(detail.events)
    if detail.life and (detail.totals["gas"] or detail.life.remaining.any()):
        yield ""
        yield from whole_life(detail, detail.life, marks)
    for phase, total in detail.totals.items():
        if detail.history and total is not None:
            periods = detail.history.periods(0)
            lines = [Series("", days(periods), detail.history.series[phase], text.STYLES[phase])]
            if phase == "gas" and detail.life and detail.life.qi:
                lines.append(fit_line(detail.life, days_in(periods)))
            yield ""
            title = text.with_unit(phase, detail.units[phase], detail.history.cadence.period)
            yield Chart(title, lines, dates=True, height=10, marks=marks)
    yield from about(detail)


def about(detail: WellDetail) -> Iterator[Any]:
    if detail.events:
        yield heading("Events")
        yield from events.log(detail.log, of_one_well=True)
    if doubted := [row for row, doubt in enumerate(detail.table.columns.get("suspect", ())) if doubt]:
        newest = f", the newest {_MOST_SUSPECTS} of {len(doubted):,}" * (len(doubted) > _MOST_SUSPECTS)
        yield heading(f"Suspect readings{newest}")
        yield Grid.of(detail.table.take(doubted[-_MOST_SUSPECTS:]), {"date": "date", "suspect": "doubt"})
    yield from reasons(detail.expectation)
    yield from analogues(detail.analogues)
    yield ""
    yield well_facts(detail)
