"""The modified hyperbolic decline. Time is in days and declines are nominal, per day."""

import numpy as np
from msgspec import Struct

from wells.store.cadences import YEAR
from wells.store.histories import Array

TERMINAL = 0.06  # tangent effective, per year
SMALLEST_B = 1e-6  # indistinguishable from the exponential


def effective(nominal: Array) -> Array:
    """The inverse of `nominal`."""
    return np.asarray(-np.expm1(-nominal * YEAR))


def nominal(effective: Array | float) -> Array:
    """Nominal decline per day, from tangent effective decline per year: D = -ln(1 - De) / 365.25."""
    return np.asarray(-np.log1p(-np.asarray(effective)) / YEAR)


class Arps(Struct, frozen=True):
    """q(t) = qi (1 + b Di t)^(-1/b) until the decline falls to `terminal`, then exponential.

    The curve first holds qi for `hold` days. Parameters are arrays that broadcast against time.
    """

    qi: Array
    di: Array
    b: Array
    terminal: Array
    hold: Array | float = 0.0

    def _parts(self) -> tuple[Array, Array, Array, Array]:
        """b, Di, the days of hyperbolic decline, and the rate after them."""
        b, di = np.maximum(self.b, SMALLEST_B), np.maximum(self.di, self.terminal)
        return b, di, (1 / self.terminal - 1 / di) / b, self.qi * (self.terminal / di) ** (1 / b)

    def rate(self, time: Array) -> Array:
        b, di, switch, _ = self._parts()
        time = np.maximum(time - self.hold, 0)
        early = np.minimum(time, switch)
        return np.asarray(self.qi * np.exp(-np.log1p(b * di * early) / b - self.terminal * (time - early)))

    def after(self, time: Array) -> Arps:
        """The same curve, with its clock set to 0 at `time`."""
        b, di, _, _ = self._parts()
        falling = np.maximum(time - self.hold, 0)
        hold = np.maximum(self.hold - time, 0)
        return Arps(self.rate(time), di / (1 + b * di * falling), self.b, self.terminal, hold)

    def cumulative(self, time: Array) -> Array:
        """The integral of the rate. Hyperbolic part: qi / Di (1 - x^(1 - 1/b)) / (1 - b), x = 1 + b Di t."""
        b, di, switch, rate_at_switch = self._parts()
        held = np.minimum(time, self.hold)
        early = np.minimum(time - held, switch)
        gap = np.where(np.abs(1 - b) < 1e-9, 1e-9, 1 - b)
        volume = np.expm1(np.log1p(b * di * early) * (-gap / b)) * (-self.qi / di / gap) + self.qi * held
        if np.any(time - held > switch):
            volume -= rate_at_switch / self.terminal * np.expm1(self.terminal * (early - (time - held)))
        return np.asarray(volume)

    def time_to(self, rate: Array) -> Array:
        """When the curve falls to `rate`; 0 if it starts below."""
        b, di, switch, _ = self._parts()
        fall = np.log(np.maximum(self.qi, 1e-300)) - np.log(np.maximum(rate, 1e-300))
        early = np.clip(fall, 0, np.log1p(b * di * switch) / b)
        time = np.expm1(b * early) / (b * di) + (fall - early) / self.terminal
        return np.where(fall > 0, self.hold + time, 0)
