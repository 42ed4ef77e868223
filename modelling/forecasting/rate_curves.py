"""Forecast rates on a grid of days, which is what every forecaster returns."""

import numpy as np
from msgspec import Struct

from wells.store.cadences import Cadence
from wells.store.histories import Array


class RateCurves(Struct, frozen=True):
    """The rates are linear between neighbouring `days`."""

    days: Array  # (points,) after each well's origin, from 0
    rates: Array  # (wells, phase, OUTPUT_COUNT, points) per calendar day

    def sample_periods(self, cadence: Cadence, period_count: int) -> Array:
        """Return the rates in the middle of the first periods: (wells, phase, OUTPUT_COUNT, period)."""
        middles = (np.arange(period_count) + 0.5) * cadence.days
        matrix = np.array([np.interp(middles, self.days, row) for row in np.eye(len(self.days))], np.float32)
        flat = self.rates.reshape(-1, len(self.days)) @ matrix
        return np.asarray(flat.reshape(*self.rates.shape[:-1], period_count))
