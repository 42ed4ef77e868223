"""Reading no more of some wells' histories than the network uses."""

from datetime import date

import numpy as np

from wells.modelling.field.field import Field
from wells.store.catalogue import Producer
from wells.store.histories import Histories
from wells.store.measurements import PHASES


def read_recent_histories(field: Field, wells: list[Producer]) -> tuple[Histories, bool]:
    """Return the histories of wells of one cadence, and whether all of them are complete.

    A well is read completely if its recent periods lack one of its phases.
    """
    recent = [field.remembered_from(well, well.last_reported) for well in wells]
    histories, since = field.histories(wells, since=recent), [*recent]
    for phase in PHASES:
        is_absent = np.logical_and.reduceat(np.isnan(histories.series[phase]), histories.bounds[:-1])
        for row in np.flatnonzero(is_absent):
            if wells[row].total(phase):
                since[row] = date.min
    return histories if since == recent else field.histories(wells, since=since), max(since) == date.min
