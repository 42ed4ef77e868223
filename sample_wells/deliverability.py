"""The relation between rate and flowing pressure. Pressures are shares of the initial pressure."""

from dataclasses import dataclass

import numpy as np

from .draws import Series

# Between 1 for gas at high pressure, where pseudo-pressure is linear in p, and 2 at low pressure.
_PRESSURE_EXPONENT = 1.15
_MIN_PRESSURE_SHARE = 0.4  # of the line pressure, which compression can reach


@dataclass(frozen=True)
class Deliverability:
    """The back-pressure equation, q = C (p_reservoir^n - p_flowing^n). Arrays broadcast to (wells, time)."""

    reservoir_pressure: Series | float
    line_pressure: Series | float  # the flowing pressure with the choke fully open
    utilisation: Series | float = 1.0  # the well's rate over its capacity at line pressure

    def compute_flowing_pressure(self, rate_factor: Series | float = 1.0) -> Series:
        """Solve for p_flowing when the choke or a compressor multiplies the rate by `rate_factor`."""
        reservoir, line = (
            np.power(p, _PRESSURE_EXPONENT) for p in (self.reservoir_pressure, self.line_pressure)
        )
        flowing = reservoir - (reservoir - line) * self.utilisation * rate_factor
        return np.asarray(np.maximum(flowing, _MIN_PRESSURE_SHARE * line) ** (1 / _PRESSURE_EXPONENT))
