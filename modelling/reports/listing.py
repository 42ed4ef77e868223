"""The list report: the field at a glance."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

from wells.modelling.field import columns
from wells.modelling.field.field import Field
from wells.modelling.field.opening import open_field
from wells.modelling.field.status import Status, reported_to
from wells.modelling.field.where import Where
from wells.store.catalogue import Producer, Well
from wells.store.database import Location
from wells.store.measurements import PHASES
from wells.store.table import Result, Table


@dataclass(frozen=True)
class WellList(Result):
    wells: list[Well]
    data_date: date | None
    recent_gas: list[list[float | None]]

    @cached_property
    def rates(self) -> dict[str, list[float]]:
        """By phase, each well's latest rate per day; 0 once it has ended, or if it is not on the calendar."""
        days = [
            (reported_to(well) - well.last_reported).days + 1
            if isinstance(well, Producer) and status != Status.ENDED and (well.dated or not self.data_date)
            else None
            for well, status in zip(self.wells, self.table["status"], strict=True)
        ]
        return {
            phase: [volume / own if volume and own else 0.0 for volume, own in zip(last, days, strict=True)]
            for phase in PHASES
            if (last := self.table.columns.get(f"{phase}_last")) is not None
        }

    @cached_property
    def period(self) -> str | None:
        """Day or month, if all wells with production share it."""
        periods = {well.cadence.period for well in self.wells if isinstance(well, Producer)}
        return periods.pop() if len(periods) == 1 else None


def table_of(field: Field) -> Table:
    wells = field.wells
    cells = {name: columns.column(field, name, wells) for name in columns.names(field)}
    provisional = [isinstance(well, Producer) and well.provisional for well in wells]
    return Table({**cells, "provisional": provisional, **field.display.columns(len(wells))})


def list_wells(*, where: Where = None, units: str | None = None, db: Location = None) -> WellList:
    """Every well, with its totals, latest volumes, trend, stage and type."""
    with open_field(db, where=where, units=units) as field:
        return listed(field)


def listed(field: Field) -> WellList:
    wells, notes = field.wells, []
    if not field.roster.wells:
        notes = ["No wells yet. Load some with `wells ingest FILE`, or try `wells demo`."]
    elif not wells:
        notes = [f"No well meets {field.description}."]
    gas = [each.gas for each in field.recent(wells)]
    return WellList(table_of(field), wells, field.calendar.today, gas, notes=notes)
