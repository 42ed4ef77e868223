"""The Arps tail, which continues a model's curve from the same rate and decline."""

import numpy as np

from wells.modelling.curves.arps import SMALLEST_B, Arps, nominal
from wells.modelling.curves.statistics import HIGH, LOW, MEAN, MIDDLE
from wells.store.cadences import YEAR
from wells.store.histories import Array

_FIT_DAYS = 3 * YEAR  # the slope of a single year would make the reserves unsteady


def build_tail(days: Array, rates: Array, b: Array, terminal: Array) -> Arps:
    """Continue `rates` (wells, STATISTICS, days) with `b` and `terminal`, which are (wells,).

    The decline is that of the Arps curve through the rates at both ends of the last `_FIT_DAYS`:
    D = (1 - (q_last / q_first)^b) / (b span).
    """
    floor, b = nominal(terminal)[:, None, None], b[:, None, None]
    start = np.searchsorted(days, days[-1] - _FIT_DAYS)
    first, last, span = rates[..., [start]], rates[..., -1:], days[-1] - days[start]
    ratio = np.divide(last, first, out=np.ones(first.shape), where=(first > 0) & (last > 0))
    exponent = b.clip(SMALLEST_B)
    decline = np.maximum((1 - ratio.astype(float) ** exponent) / (exponent * span), floor)
    # The cases never cross. The mean declines as P50 does, unless a well only has a chance of a restart.
    decline[:, MEAN] = np.where(last[:, MIDDLE] > 0, decline[:, MIDDLE], decline[:, MEAN])
    decline[:, LOW] = np.maximum(decline[:, LOW], decline[:, MIDDLE])
    decline[:, HIGH] = np.minimum(decline[:, HIGH], decline[:, MEAN])
    return Arps(last, decline, b, floor)
