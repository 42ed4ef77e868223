"""Reading the wells that the long-term forecast is conditioned on."""

import math

from wells.modelling.field.field import Field
from wells.modelling.forecasting.features.monthly_history import MonthlyHistory
from wells.modelling.forecasting.features.peers import PeerWells
from wells.modelling.forecasting.features.readings import clean_gas
from wells.store import production
from wells.store.cadences import YEAR
from wells.store.catalogue import Producer
from wells.store.measurements import PHASES

# A larger field gives an even sample, so that one well's forecast stays quick.
_MAX_WELLS, _MAX_PERIODS, _MIN_WELLS = 1000, 300_000, 100
_MAX_DAYS_ENDED = 10 * YEAR


def read_peer_wells(field: Field) -> PeerWells:
    """Read them from the whole field, whichever wells are chosen."""
    wells = [well for well in field.roster.wells if isinstance(well, Producer)]
    wells = [well for well in wells if well.days_ended(field.calendar.today) < _MAX_DAYS_ENDED] or wells
    affordable_count = len(wells) * _MAX_PERIODS / sum(well.periods for well in wells)
    sample = wells[:: math.ceil(len(wells) / min(_MAX_WELLS, max(_MIN_WELLS, affordable_count)))]
    batches = (clean_gas(field.histories(batch, PHASES)) for batch in production.batches(sample))
    return PeerWells.from_history(
        MonthlyHistory.concatenate([*map(MonthlyHistory.from_field_histories, batches)])
    )
