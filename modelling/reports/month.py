"""The month's report: what was made, what is to come, the variance and the watch list."""

from dataclasses import dataclass
from datetime import date

import numpy as np

from wells.modelling.field.field import Field
from wells.modelling.field.opening import open_field
from wells.modelling.field.status import Status
from wells.modelling.field.where import Where
from wells.modelling.outlook.frozen import month_edges
from wells.modelling.outlook.outlook import Outlook
from wells.modelling.outlook.periods import PERIODS
from wells.modelling.records import snapshots
from wells.store import production
from wells.store.database import Location
from wells.store.histories import later
from wells.store.table import Result, Table

from .groups import Groups
from .rows import Rows
from .totals import totals
from .variance import Variance, compare
from .watch import Watch, watch_list

_MONTHS_AHEAD = 2  # within the near term


@dataclass(frozen=True)
class Month(Result):
    """`table` is what each group has made in the month of the field's date."""

    day: date
    chosen_by: str
    ahead: Result
    variance: Variance | None
    watch: Watch

    @property
    def sheets(self) -> dict[str, Table]:
        compared = {"variance": self.variance.table} if self.variance else {}
        return {"month": self.table, "ahead": self.ahead.table, **compared, "watch": self.watch.table}


def month(
    snapshot: str | None, by: str, where: Where, as_of: date | str | None, units: str | None, db: Location
) -> Month:
    with open_field(db, where=where, as_of=as_of, units=units) as field:
        outlook = Outlook(field)
        ahead = totals(outlook, by, PERIODS["month"], _MONTHS_AHEAD, Rows(actuals=True, cumulative=False), {})
        today, watch = field.calendar.today, watch_list(outlook)
        assert today
        name, variance, notes = snapshot or _usual_snapshot(field, today), None, [*watch.notes, *ahead.notes]
        if name:
            variance = compare(field, name, None, today.replace(day=1), today)
            notes += variance.notes
        else:
            notes.append(
                "There is no variance, since no snapshot covers this month. `wells snapshot NAME` takes one."
            )
        return Month(_made(field, by, today), today, field.description, ahead, variance, watch, notes=notes)


def _usual_snapshot(field: Field, today: date) -> str | None:
    """The newest of the whole field from before the month, or else the first within it."""
    first = today.replace(day=1)
    usable = [
        card
        for card in snapshots.cards(field.connection)
        if card.day < today
        and not card.chosen_by
        and month_edges(card.day, card.months)[-1] > np.datetime64(first)
    ]
    usable.sort(key=lambda card: card.day)
    if before := [card for card in usable if card.day < first]:
        return before[-1].name
    return usable[0].name if usable else None


def _made(field: Field, by: str, today: date) -> Table:
    """Rates are over each well's reported days, and compare only wells that have some in this month."""
    month, display = np.datetime64(today, "M"), field.display
    edges = np.array([later(month, -1), month, later(np.datetime64(today))], "datetime64[D]")
    wells = [well for well in field.producers if well.dated]
    groups = Groups.of(field, wells, by)
    made, rates = ({phase: np.zeros((len(groups), 2)) for phase in display.phases} for _ in range(2))
    flowed, unreported = np.zeros((2, len(groups)), int)
    for batch in production.batches(wells):
        actuals, group = field.actuals(batch, edges[0].item()), groups.numbers(batch)
        is_behind = [field.status(well) in (Status.FLOWING, Status.LATE) for well in batch]
        known_to = np.where(is_behind, np.array([well.next_day for well in batch], edges.dtype), edges[-1])
        days = np.diff(np.minimum(edges, known_to[:, None])).astype(int)
        by_phase = {phase: actuals.volumes(phase, edges) * display.factor(phase) for phase in made}
        for phase, volumes in by_phase.items():
            np.add.at(made[phase], group, volumes)
            np.add.at(rates[phase], group, volumes / days.clip(1) * (days[:, 1:] > 0))
        np.add.at(flowed, group, by_phase["gas"][:, 1] > 0)
        np.add.at(unreported, group, days[:, 1] == 0)
    columns = {
        "group": groups.names,
        "date": edges[[1] * len(groups)],
        "wells": flowed,
        "wells_unreported": unreported,
    }
    for phase, total in made.items():
        before, now = rates[phase].T
        columns |= {phase: total[:, 1], f"{phase}_per_day": now, f"{phase}_per_day_month_before": before}
    return Table(columns | display.columns(len(groups)))
