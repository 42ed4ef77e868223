"""The forecast of groups of wells."""

from collections.abc import Iterator

import numpy as np

from wells.modelling.curves.statistics import MEAN, significant
from wells.modelling.outlook.capacity import Throughput
from wells.modelling.outlook.outlook import Outlook
from wells.modelling.outlook.periods import Period
from wells.modelling.outlook.totals import Totals
from wells.store.errors import WellsError
from wells.store.histories import Array, later
from wells.store.table import Result, Table, counted, shortlist

from .groups import Groups, days_ahead, on_the_calendar, planned_only, who_counts
from .rows import Rows, case_columns, checked_horizon


def totals(
    outlook: Outlook, by: str, period: Period, horizon: int | None, rows: Rows, capacities: dict[str, float]
) -> Result:
    """`capacities` are by phase, per day, in the report's units."""
    field, living, display = outlook.field, on_the_calendar(outlook), outlook.field.display
    horizon, notes = checked_horizon(horizon, period, len(living)), who_counts(outlook, dated_only=True)
    if not living:
        raise WellsError(" ".join(["No well is left to add up.", *notes]))
    if unknown := capacities.keys() - display.stored.keys():
        raise WellsError(f"No {min(unknown)} is stored, so its capacity cannot bind.")
    edges = period.edges(np.asarray(outlook.first_day), horizon, whole=rows.actuals)
    # Without `actuals`, only a well that has reported past the field's date has records in these days.
    recorded = [
        w
        for w in outlook.wells
        if w.dated and w.last_flow and w.cadence.last_day(w.last_flow) >= edges[0].item()
    ]
    groups = Groups.of(field, [*living, *recorded], by)
    sums = {phase: Totals(len(groups), days_ahead(outlook, edges)) for phase in display.phases}
    limits = {phase: most / display.factor(phase) for phase, most in capacities.items()}
    throughput = Throughput(outlook, len(groups), edges, limits) if limits else None
    for batch in outlook.batch_until(
        living, edges[-1].item(), len(throughput.steps) if throughput else horizon
    ):
        group = groups.numbers(batch.wells)
        for phase, total in sums.items():
            total.add(rows.volumes(batch, phase, edges, period), group, batch.cadence, batch.chances)
        if throughput:
            throughput.add(batch, group)
    for phase, made in groups.made(field, recorded, edges).items():
        sums[phase].add_certain(rows.summed(made))
    count = len(groups) * horizon
    columns = {
        "group": np.repeat(groups.names, horizon),
        "date": np.tile(edges[:-1], len(groups)),
        "step": np.tile(np.arange(1, horizon + 1), len(groups)),
    }
    limited = {}
    for phase, total in sums.items():
        volumes = total.volumes
        if throughput:
            deferred = rows.summed(throughput.deferred(phase, rows.unsummed(volumes)))
            volumes -= deferred
            limited[f"{phase}_deferred"] = significant(deferred[:, MEAN] * display.factor(phase)).ravel()
        columns |= case_columns(phase, volumes, display)
    if throughput:
        limited |= _binding_columns(throughput)
        notes += _when_it_binds(throughput, groups)
    table = Table(
        {
            **columns,
            **display.columns(count),
            "method": [" and ".join(sorted({each.method for each in outlook.served.values()}))] * count,
            "wells": np.repeat(groups.sizes(living), horizon),
            "days": np.tile(np.diff(edges).astype(int), len(groups)),
            "wells_planned": np.repeat(groups.sizes(planned_only(living)), horizon),
            **{
                f"{phase}_planned": significant(total.planned * display.factor(phase)).ravel()
                for phase, total in sums.items()
            },
            **limited,
        }
    )
    return Result(table, notes=notes + outlook.notes)


def _binding_columns(throughput: Throughput) -> dict[str, Array]:
    binding = throughput.binding()
    days = {phase: throughput.days_in(steps).ravel() for phase, steps in binding.items()}
    causes = [
        " and ".join(phase for phase, own in zip(days, row, strict=True) if own) or None
        for row in zip(*days.values(), strict=True)
    ]
    limited = throughput.days_in(np.any([*binding.values()], axis=0)).ravel()
    return {"limited_by": np.array(causes, object), "days_limited": limited}


def _when_it_binds(throughput: Throughput, groups: Groups) -> Iterator[str]:
    steps = throughput.steps
    for phase, binds in throughput.binding().items():
        spans = [
            f"{name} on {counted(days, 'day')} from {steps[:-1][own][0]} to {later(steps[1:][own][-1], -1)}"
            for name, own, days in zip(
                groups.names, binds, throughput.days_in(binds).sum(axis=1), strict=True
            )
            if days
        ]
        yield (
            f"The {phase} capacity binds for {shortlist(spans)}."
            if spans
            else f"The {phase} capacity does not bind on the mean."
        )
