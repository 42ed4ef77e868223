"""Totals through time: what was made, what is to come, and what a snapshot expected."""

from dataclasses import dataclass

import numpy as np
from msgspec import Struct

from wells.modelling.field import columns
from wells.modelling.outlook.frozen import Snapshot
from wells.modelling.outlook.misses import Promise
from wells.modelling.outlook.outlook import Outlook
from wells.modelling.outlook.periods import PERIODS
from wells.modelling.records.well_types import TYPES
from wells.store.histories import Array, later
from wells.store.table import Result, Table, counted

from .groups import Groups
from .rows import Rows
from .totals import totals

_CASES = ("p90", "mean", "p10", "planned")


class Reach(Struct, frozen=True):
    """How many days or months are shown on each side of the field's date."""

    per: str
    back: int
    ahead: int


@dataclass(frozen=True)
class Course(Result):
    """`table` has a row for each group and period. A month that holds the field's date has two."""

    groups: list[str]
    past: int  # how many of a group's rows are history

    def of(self, name: str) -> Array:
        """A column, as (groups, periods)."""
        return np.asarray(self.table[name]).reshape(len(self.groups), -1)


def course(outlook: Outlook, by: str, reach: Reach, snapshot: str | None = None) -> Course:
    field, period = outlook.field, PERIODS[reach.per]
    ahead = totals(outlook, by, period, reach.ahead, Rows(actuals=False, cumulative=False), {})
    produced = [well for well in outlook.wells if well.dated and well.first_flow]
    frozen = Snapshot(field, snapshot) if snapshot else None
    wanted = {well.id for well in (*outlook.wells, *(frozen.wells if frozen else ())) if well}
    wells = [well for well in field.wells if well.id in wanted]
    groups = Groups.labelled(wells, columns.groups(field, wells, by), _type_order if by == "type" else str)

    today = np.asarray(outlook.first_day)
    began = np.datetime64(min((well.first_date for well in produced), default=today.item()))
    starts = later(today.astype(period.dtype), np.arange(-reach.back, 1))
    starts = starts[starts >= began.astype(period.dtype)].astype("datetime64[D]")
    edges = np.append(starts[starts < today], period.edges(today, reach.ahead, whole=False))
    past, shape = len(edges) - 1 - reach.ahead, (len(groups), len(edges) - 1)

    made = groups.made(field, produced, edges[: past + 1])
    rows = [groups.names.tolist().index(name) for name in dict.fromkeys(ahead.table["group"])]
    cells = {
        "group": np.repeat(groups.names, shape[1]),
        "date": np.tile(edges[:-1], len(groups)),
        "days": np.tile(np.diff(edges).astype(int), len(groups)),
    }
    for phase in field.display.phases:
        parts = {name: np.full(shape, np.nan) for name in ("actual", *_CASES)}
        parts["actual"][:, :past] = made[phase] * field.display.factor(phase)
        for name in _CASES:
            parts[name][rows, past:] = ahead.table[f"{phase}_{name}"].reshape(len(rows), -1)
        if frozen:
            parts["snapshot"] = _promised(frozen, phase, groups, edges) * field.display.factor(phase)
        cells |= {f"{phase}_{name}": values.ravel() for name, values in parts.items()}
    table = Table(cells | field.display.columns(len(cells["group"])))
    return Course(table, groups.names.tolist(), past, notes=[*_caveats(frozen), *ahead.notes])


def _type_order(name: str) -> int:
    return [*TYPES, name].index(name)


def _promised(snapshot: Snapshot, phase: str, groups: Groups, edges: Array) -> Array:
    """(groups, periods), and NaN in those that the snapshot does not cover whole."""
    volumes = np.full((len(groups), len(edges) - 1), np.nan)
    inside = np.flatnonzero((edges >= snapshot.edges[0]) & (edges <= snapshot.edges[-1]))
    if len(inside) > 1:
        group = np.array([groups.number.get(well.id, -1) if well else -1 for well in snapshot.wells])
        volumes[:, inside[:-1]] = Promise(snapshot, group, len(groups), edges[inside]).volumes(phase)
    return volumes


def _caveats(snapshot: Snapshot | None) -> list[str]:
    notes = []
    if snapshot and snapshot.card.chosen_by:
        notes.append(f"The snapshot holds only the wells that met {snapshot.card.chosen_by}.")
    if snapshot and (gone := snapshot.wells.count(None)):
        notes.append(f"The snapshot is shown without {counted(gone, 'deleted well')}.")
    return notes
