"""Random draws and random processes that the parts of the simulator share."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.signal import lfilter

Series = NDArray[np.float64]


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def smooth(values: Series, memory: float) -> Series:
    """Exponential smoothing from zero: y[t] = k y[t-1] + (1 - k) x[t], k = exp(-1 / memory)."""
    keep = np.exp(-1 / memory)
    return np.asarray(lfilter([1 - keep], [1, -keep], values))


def wander(rng: Generator, days: int, size: float, memory: float) -> Series:
    """An AR(1) process that settles at standard deviation `size`; `memory` is in days."""
    keep = np.exp(-1 / memory)
    return smooth(rng.normal(size=days), memory) * size * np.sqrt((1 + keep) / (1 - keep))


def event_days(rng: Generator, days: int, every: float) -> NDArray[np.int64]:
    """The days of a Poisson process with one event per `every` days."""
    return np.sort(rng.integers(0, days, rng.poisson(days / every)))


def regimes(rng: Generator, days: int, every: float) -> NDArray[np.int64]:
    """For each day, the number of the spell that it lies in."""
    return np.searchsorted(event_days(rng, days, every), np.arange(days), side="right")


def regime_levels(rng: Generator, days: int, every: float, size: float) -> Series:
    """A normal level that holds for a spell, then is drawn anew."""
    spell = regimes(rng, days, every)
    return rng.normal(0, size, spell[-1] + 1)[spell]
