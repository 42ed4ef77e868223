"""When a well that pumps water will make its first gas, going by how long the field's other wells took."""

from collections.abc import Sequence
from datetime import date, timedelta
from typing import NamedTuple

import numpy as np

from wells.modelling.outlook.phases import is_dewatering
from wells.store.catalogue import Producer

_MIN_WAIT_DAYS = 30


class FirstGas(NamedTuple):
    day: date
    probability: float = 1.0


def _count_days_dewatering(well: Producer) -> int:
    return ((well.first_gas or well.next_day) - (well.first_flow or well.next_day)).days


class DewateringRecord:
    """The days that a field's wells pumped water before first gas, or have pumped without any."""

    def __init__(self, wells: Sequence[Producer]) -> None:
        self._succeeded = np.array([_count_days_dewatering(well) for well in wells if well.first_gas])
        self._unresolved = np.array([_count_days_dewatering(well) for well in wells if is_dewatering(well)])

    def estimate_first_gas(self, well: Producer) -> FirstGas | None:
        """Go by the wells that took at least half as long as `well` has. Return None if there is none.

        A well counts as a failure once it has taken twice their median.
        """
        elapsed = _count_days_dewatering(well)
        if not len(comparable := self._succeeded[2 * self._succeeded >= elapsed]):
            return None
        typical = float(np.median(comparable))
        failure_count = (self._unresolved > 2 * typical).sum()
        wait = timedelta(max(_MIN_WAIT_DAYS, round(typical - elapsed)))
        return FirstGas(well.next_day + wait, len(comparable) / (len(comparable) + failure_count))
