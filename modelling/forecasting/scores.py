"""Measures of forecast error. Actuals have shape (origins, leads), with NaN for no record."""

import numpy as np

from wells.store.histories import Array, Histories
from wells.store.measurements import PHASES

from .features.array_math import gather


def share_by_well(values: Array, actual: Array, well: Array) -> Array:
    """sum(values) / sum(actual) for each well that produced something."""
    seen = ~np.isnan(actual) & ~np.isnan(values)
    top, bottom = (np.bincount(well, np.where(seen, x, 0).sum(axis=1)) for x in (values, actual))
    return np.asarray(top[bottom > 0] / bottom[bottom > 0])


def typical(shares: Array) -> float:
    """The mean over wells, without the tenth at each end: a dying well's share has no bound."""
    cut = len(shares) // 10
    return float(np.sort(shares)[cut : len(shares) - cut].mean()) if len(shares) else np.nan


def wape(point: Array, actual: Array, well: Array) -> float:
    """100 sum|actual - point| / sum(actual), for the typical well."""
    return 100 * typical(share_by_well(np.abs(actual - point), actual, well))


def bias(mean: Array, actual: Array, well: Array) -> float:
    return 100 * typical(share_by_well(mean - actual, actual, well))


def coverage(low: Array, high: Array, actual: Array) -> float:
    seen = ~np.isnan(actual) & ~np.isnan(low)
    return float(((low <= actual) & (actual <= high)).sum() / seen.sum()) if seen.any() else np.nan


def get_future_rates(histories: Histories, origins: Array, period_count: int) -> Array:
    """Return the rates after each origin, shape (origins, phase, lead); NaN where there is no record."""
    positions = origins[:, None] + np.arange(1, period_count + 1)
    is_recorded = positions < histories.bounds[histories.owner(origins) + 1, None]
    return np.stack([gather(histories.rates[phase], positions, is_recorded) for phase in PHASES], axis=1)


def last_value(histories: Histories, origins: Array) -> Array:
    """The baseline: the last reported rate, shape (origins, phase)."""
    start = histories.bounds[histories.owner(origins)]
    values = []
    for phase in PHASES:
        rates = histories.rates[phase]
        latest = np.maximum.accumulate(np.where(np.isnan(rates), -1, np.arange(len(rates))))[origins]
        values.append(np.where(latest >= start, rates[latest], np.nan))
    return np.stack(values, axis=1)
