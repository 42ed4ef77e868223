"""Views of totals through time."""

import numpy as np

from wells.modelling.reports.course import Course
from wells.store.histories import Array
from wells.store.table import Table

from . import text
from .axes import days
from .chart import Chart, Series
from .grid import Grid


def chart(course: Course, phase: str, snapshot: str | None, group: int) -> Chart:
    lengths = course.of("days")[0]
    x, name = days(course.of("date")[0]) + (lengths - 1) / 2, course.groups[group]

    def rates(part: str) -> Array:
        return np.asarray(course.of(f"{phase}_{part}") / lengths)

    actual, mean, planned = rates("actual"), rates("mean"), rates("planned")[group]
    lines = []
    if snapshot:
        lines.append(Series(snapshot, x, rates("snapshot")[group], "orchid"))
    if (planned > 0).any():
        lines.append(Series("without planned", x, mean[group] - planned, "cyan"))
    lines += [
        Series("reported", x, actual[group], text.STYLES[phase]),
        Series(
            "mean", x, mean[group], text.STYLES["forecast"], None, rates("p90")[group], rates("p10")[group]
        ),
    ]
    title = text.with_unit(phase, course.table[f"{phase}_unit"][0], "day")
    return Chart(
        f"{name}: {title}" if len(course.groups) > 1 else title, lines, dates=True, from_zero=not snapshot
    )


def summary(course: Course, phase: str, snapshot: str | None) -> Table:
    """A row for each group. Its comparisons are over the periods that the snapshot covers."""
    lengths, mean = course.of("days"), np.nan_to_num(course.of(f"{phase}_mean"))
    cells = {
        "group": course.groups,
        "per day at first": (mean / lengths)[:, course.past],
        "at the end": (mean / lengths)[:, -1],
        "total ahead": mean.sum(axis=1),
    }
    if (planned := np.nansum(course.of(f"{phase}_planned"), axis=1)).any():
        cells["of it planned"] = planned
    if snapshot:
        for title, part in (("so far", "actual"), ("ahead", "mean")):
            own, frozen = course.of(f"{phase}_{part}"), course.of(f"{phase}_snapshot")
            now, then = (np.nansum(each, axis=1) for each in (own + 0 * frozen, frozen + 0 * own))
            cells[f"{title} vs {snapshot} %"] = 100 * (now / np.where(then > 0, then, np.nan) - 1)
    return Table(cells)


def summary_grid(table: Table) -> Grid:
    grid = Grid.of(table, spare=("at the end", "of it planned"))
    for column in grid.columns:
        column.decimals = 1 if column.title.endswith("%") else None
    return grid


def periods_grid(course: Course, phase: str) -> Grid:
    parts = {"actual": "reported", "p90": "P90", "mean": "mean", "p10": "P10", "planned": "of it planned"}
    titles = {"group": "group"} if len(course.groups) > 1 else {}
    titles |= {"date": "from", "days": "days"} | {f"{phase}_{part}": title for part, title in parts.items()}
    if not np.nansum(course.table[f"{phase}_planned"]):
        del titles[f"{phase}_planned"]
    spare = ("days", f"{phase}_planned", f"{phase}_p10", f"{phase}_p90")
    return Grid.of(course.table, titles | {f"{phase}_snapshot": "snapshot"}, spare=spare)
