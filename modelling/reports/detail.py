"""The show report: one well in full."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from wells.modelling.field.field import Field
from wells.modelling.field.opening import open_field
from wells.modelling.field.stage import Stage
from wells.modelling.field.status import Status
from wells.modelling.records.expectations import EXPECTATIONS, Expectation
from wells.modelling.records.well_types import WellType
from wells.modelling.types import browsing
from wells.store import attributes, production
from wells.store.catalogue import Producer, Well
from wells.store.database import Location
from wells.store.events import Event
from wells.store.histories import Histories
from wells.store.measurements import MEASUREMENTS
from wells.store.table import Result, Table, counted

from . import events, listing

if TYPE_CHECKING:
    from wells.modelling.outlook.whole_life import WholeLife


@dataclass(frozen=True)
class WellDetail(Result):
    """`table` is the stored history, with its suspect readings. `history` is without them."""

    well: Well
    status: Status
    stage: Stage | None
    trend: float | None
    type: WellType | None
    totals: dict[str, float | None]  # by phase
    attributes: dict[str, float | str]
    units: dict[str, str | None]
    history: Histories | None
    expectation: Expectation | None
    analogues: Table  # the nearest wells, with what they made
    events: list[Event]
    log: Table  # of those, with each workover's uplift
    life: WholeLife | None


def show(well: str, *, outlook: bool = True, units: str | None = None, db: Location = None) -> WellDetail:
    """One well's summary, attributes and history; and once it is classified, why it has its type.

    Without `outlook` it is quicker, since it leaves out the well's future and its workovers' uplift.
    """
    with open_field(db, [well], units=units) as field:
        found = on_record(field)
        return replace(
            found,
            analogues=browsing.analogues(field, found.well.name) if found.type else Table({}),
            log=events.table_of(field, [(found.well, each) for each in found.events], uplift=outlook),
            life=_life(field) if outlook else None,
        )


def on_record(field: Field) -> WellDetail:
    """Of the one chosen well, without what takes long: analogues, uplift and life."""
    (found,), display = field.wells, field.display
    (listed,) = listing.table_of(field).records()
    history, table, notes = None, Table.of_rows(("well", "date", *display.phases), []), []
    if isinstance(found, Producer):
        history = field.records([found], MEASUREMENTS)
        records = production.stored_records(field.connection, found)
        for series in (history.series, records):
            for name in series.keys() & MEASUREMENTS:
                series[name] = series[name] * display.factor(name)
        count, doubts = len(records["date"]), records.pop("suspect")
        table = Table({"well": [found.name] * count, **records, **display.columns(count), "suspect": doubts})
        if doubted := int(np.count_nonzero(doubts)):
            notes = [f"Not in the lines: {counted(doubted, 'suspect record')}. See `wells suspects`."]
    logged = [each for each in field.events.read() if each[0].id == found.id]
    return WellDetail(
        table,
        well=found,
        status=field.status(found),
        stage=field.stages([found])[0],
        trend=listed["gas_trend"],
        type=field.types.get(found.name),
        totals={phase: listed[f"{phase}_total"] for phase in display.phases},
        attributes=attributes.of_well(field.connection, found.id),
        units={name: display.name(name) for name in MEASUREMENTS},
        history=history,
        expectation=EXPECTATIONS.get(field.connection, found.name),
        analogues=Table({}),
        events=[event for _, event in logged],
        log=events.table_of(field, logged, uplift=False),
        life=None,
        notes=notes,
    )


def _life(field: Field) -> WholeLife | None:
    from wells.modelling.outlook.life import lives
    from wells.modelling.outlook.outlook import Outlook
    from wells.modelling.outlook.whole_life import whole_life

    (well,), outlook = field.wells, Outlook(field)
    if field.status(well) == Status.NOT_PRODUCING or (
        field.status(well) == Status.PLANNED and outlook.why_no_plans
    ):
        return None
    return whole_life(*lives(outlook, outlook.wells))
