"""What the models say of one well: its forecast, its alert, and what its workovers gained."""

from collections.abc import Callable

from msgspec import Struct

from wells.modelling.field.field import Field
from wells.modelling.field.status import Status
from wells.modelling.outlook.outlook import Outlook
from wells.store.cadences import MONTHLY
from wells.store.table import Table

from . import events
from .forecast import by_well
from .rows import Rows
from .watch import Watch, watch_list


class Prospects(Struct, frozen=True):
    log: Table  # of its events
    forecast: Table | None = None
    per: str = MONTHLY.period
    alert: Watch | None = None  # with one row


def prospects(field: Field, outlook_of: Callable[[Field], Outlook], horizon: int) -> Prospects:
    """Of the one chosen well. `horizon` counts round the cadence's `chart_horizons`."""
    (well,) = field.wells
    log = events.table_of(field, [each for each in field.events.read() if each[0].id == well.id])
    if (status := field.status(well)) == Status.NOT_PRODUCING:
        return Prospects(log)
    outlook = outlook_of(field)
    cadence = MONTHLY if status == Status.PLANNED else outlook.wells[0].cadence
    ahead = cadence.chart_horizons[horizon % len(cadence.chart_horizons)]
    forecast = by_well(outlook, cadence.period, ahead, Rows(actuals=False, cumulative=False))
    listed = watch_list(outlook)
    return Prospects(log, forecast.table, cadence.period, listed if len(listed.table) else None)
