"""How what remains has changed since a snapshot.

closing = opening - production + revisions + additions, in the wells' means, which add up.
"""

import numpy as np

from wells.modelling.curves.statistics import MEAN
from wells.modelling.field.status import Status
from wells.modelling.outlook.frozen import Snapshot
from wells.modelling.outlook.life import lives
from wells.modelling.outlook.outlook import Outlook
from wells.modelling.records.limits import Limits
from wells.store.catalogue import Producer
from wells.store.histories import Array
from wells.store.table import Table, WithTotals

from .comparing import DELETED, Matched, added_up
from .groups import Groups


def reconciled(outlook: Outlook, name: str, by: str | None, notes: list[str]) -> WithTotals:
    field = outlook.field
    snapshot = Snapshot(field, name)
    rows, card = Matched(field, snapshot, outlook.wells), snapshot.card
    produced, closing = _production(outlook, snapshot, rows), _closing(outlook, rows)
    status = [field.status(well).value for well in rows.wells] + [DELETED] * (len(rows) - len(rows.wells))
    columns = {"well": rows.names, "status": np.array(status, object)}
    for phase in field.display.phases:
        opening = rows.summed(snapshot.mean_remaining(phase))
        change = closing[phase] - opening + produced[phase]
        parts = {
            "opening": opening,
            "production": produced[phase],
            "revisions": np.where(rows.is_new, 0, change),
            "additions": np.where(rows.is_new, change, 0),
            "closing": closing[phase],
        }
        columns |= {f"{phase}_{part}": own * field.display.factor(phase) for part, own in parts.items()}
        columns[f"{phase}_unit"] = np.full(len(rows), field.display.name(phase), object)
    table = Table(columns)
    about = [f"From {card.name!r} ({card.day}) to {field.calendar.today}, in means, which add up."]
    if outlook.endings.given != Limits() or outlook.endings.stored != card.limits:
        about.append("The limits differ from the snapshot's, and what that changes is among the revisions.")
    if Status.LATE in status:
        about.append("What late wells have made and not yet reported is among the revisions.")
    totals = added_up(table, {"group": ["all"] * len(rows)})
    return WithTotals(
        added_up(table, {"group": rows.labels(by)}) if by else table, totals, notes=about + rows.notes + notes
    )


def _production(outlook: Outlook, snapshot: Snapshot, rows: Matched) -> dict[str, Array]:
    """What was recorded between the two dates."""
    wells = [well for well in rows.wells if isinstance(well, Producer)]
    edges = np.array([snapshot.edges[0], outlook.first_day])
    made = Groups(rows.names, rows.place).made(outlook.field, wells, edges)
    return {phase: own[:, 0] for phase, own in made.items()}


def _closing(outlook: Outlook, rows: Matched) -> dict[str, Array]:
    left = {phase: np.zeros(len(rows)) for phase in outlook.field.display.phases}
    for life in lives(outlook, [well for well in outlook.living if well.id in rows.place]):
        for phase, own in left.items():
            own[[rows.place[well.id] for well in life.batch.wells]] = np.nan_to_num(
                life.remaining(phase)[:, MEAN]
            )
    return left
