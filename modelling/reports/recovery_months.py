"""What remains of each well or group, month by month."""

import numpy as np

from wells.modelling.curves.statistics import HIGH, STATISTICS, cases, significant
from wells.modelling.field.field import Field
from wells.modelling.outlook.life import lives
from wells.modelling.outlook.outlook import Outlook
from wells.modelling.outlook.periods import PERIODS
from wells.modelling.outlook.totals import Totals
from wells.store.histories import Array
from wells.store.table import Table

from .groups import Groups, days_ahead, on_the_calendar

_MONTH = PERIODS["month"]


def _month_rows(
    key: str,
    names: Array,
    edges: Array,
    volumes: dict[str, Array],
    shown: Array,
    field: Field,
    more: dict[str, Array],
) -> Table:
    """From each phase's volumes (series, STATISTICS, month), for the (series, month) that are `shown`.

    `more` are further columns, which broadcast against `shown`.
    """
    series, month = np.nonzero(shown)
    months = edges[..., :-1].astype(_MONTH.dtype)
    columns = {
        key: names[series],
        "date": np.broadcast_to(months, shown.shape)[shown].astype("datetime64[D]"),
    }
    for phase, own in volumes.items():
        columns |= cases(phase, significant(own[series, :, month] * field.display.factor(phase), 7))
        columns |= field.display.columns(len(series), (phase,))
    return Table(columns | {name: np.broadcast_to(cells, shown.shape)[shown] for name, cells in more.items()})


def by_well(outlook: Outlook) -> Table:
    """Calendar months until the last case ends. The first may be a part month."""
    field, phases = outlook.field, outlook.field.display.phases
    wells = [well for well in outlook.living if well.dated or outlook.first_day is None]
    none = dict.fromkeys(phases, np.zeros((0, len(STATISTICS), 1)))
    tables = [
        _month_rows(
            "well",
            np.zeros(0, object),
            np.zeros(2, int),
            none,
            np.zeros((0, 1), bool),
            field,
            {"status": np.zeros((0, 1), object)},
        )
    ]
    for life in lives(outlook, wells, outlook.endings.months):
        count = int(life.days_left.max() / _MONTH.days) + 2
        edges = _MONTH.edges(life.first_day, count, whole=False)
        alive = (edges[:, :-1] - life.first_day[:, None]).astype(int) < life.days_left.max(axis=1)[:, None]
        names = np.array(life.batch.histories.names, object)
        volumes = {phase: life.volumes(phase, edges) for phase in phases}
        status = np.array([field.status(well).value for well in life.batch.wells], object)
        tables.append(_month_rows("well", names, edges, volumes, alive, field, {"status": status[:, None]}))
    return Table.stacked(tables[1:] or tables)


def by_group(outlook: Outlook, by: str) -> Table:
    field, wells = outlook.field, on_the_calendar(outlook)
    groups = Groups.of(field, wells, by)
    edges = _MONTH.edges(np.asarray(outlook.first_day), outlook.endings.months, False)
    totals = {phase: Totals(len(groups), days_ahead(outlook, edges)) for phase in field.display.phases}
    for life in lives(outlook, wells, outlook.endings.months):
        for phase, total in totals.items():
            total.add(
                life.volumes(phase, edges),
                groups.numbers(life.batch.wells),
                life.batch.cadence,
                life.batch.chances,
            )
    volumes = {phase: total.volumes for phase, total in totals.items()}
    flowing = np.any([each[:, HIGH] > 0 for each in volumes.values()], axis=0)
    planned = {
        f"{p}_planned": significant(own.planned * field.display.factor(p), 7) for p, own in totals.items()
    }
    return _month_rows("group", groups.names, edges, volumes, flowing, field, planned)
