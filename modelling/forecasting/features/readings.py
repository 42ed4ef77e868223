"""The readings that features are computed from: rates while flowing, without implausible values.

A value depends only on its own period and earlier ones, and gas on no other phase.
"""

from dataclasses import replace

import numpy as np

from wells.store.histories import Array, Histories

from .array_math import gather

_MIN_UPTIME = 0.1  # a shorter test says little about the rate
_FULL_UPTIME = 0.9
_START_UP_PERIODS = 3
# A gas reading is an outlier if, for each of these counts of previous readings, it exceeds their second
# highest by the factor. So two adjacent outliers do not support each other, a real step is accepted from its
# third reading, and a return to a recent level is accepted at once.
_OUTLIER_FACTORS = {6: 5.0, 24: 1.5}


def mark_flowing(histories: Histories, phase: str) -> Array:
    """Return, by position, whether `phase` was on. A flowing well's zero of a liquid is not downtime."""
    values = histories.series[phase]
    return values > 0 if phase == "gas" else histories.is_flowing & (values >= 0)


def estimate_uptime(histories: Histories) -> Array:
    """Return each period's share of time on, as far as its gas confirms it; 1 where it is unreported.

    A short time on counts only as far as the gas fell from the last full period, so a wrong count of days
    has little effect. After start-up, full means the well's own longest time on so far.
    """
    gas, reported = histories.rates["gas"], histories.series["uptime"]
    uptime = np.ones(len(gas))
    positions = np.flatnonzero(gas > 0)
    reading_bounds = np.searchsorted(positions, histories.bounds)
    well_index, first_reading = (
        np.repeat(by_well, np.diff(reading_bounds))
        for by_well in (np.arange(len(histories)), reading_bounds[:-1])
    )
    reading, share = np.arange(len(positions)), reported[positions]
    share = np.where(share > 0, share, 1).clip(_MIN_UPTIME, 1)
    longest = np.maximum.accumulate(share + well_index) - well_index
    share = (share / np.where(reading - first_reading < _START_UP_PERIODS, 1, longest)).clip(max=1)
    last_full = np.maximum.accumulate(np.where(share >= _FULL_UPTIME, reading, -1))
    rates = gas[positions]
    confirmed = np.where(last_full >= first_reading, rates / rates[last_full], 0)
    uptime[positions] = confirmed.clip(share, 1)
    return uptime


def _find_outliers(histories: Histories) -> Array:
    """Return the positions of the outliers of gas."""
    rates = histories.rates["gas"]
    positions = np.flatnonzero(rates > 0)
    readings = rates[positions]
    min_count, max_factor = min(_OUTLIER_FACTORS), max(_OUTLIER_FACTORS.values())
    # An outlier exceeds at least one of its two predecessors by `max_factor`, which is quick to test.
    candidates = 2 + np.flatnonzero(readings[2:] > max_factor * np.minimum(readings[1:-1], readings[:-2]))
    first_reading = np.searchsorted(positions, histories.bounds[histories.owner(positions[candidates])])
    is_outlier = candidates - first_reading >= min_count
    for count, factor in _OUTLIER_FACTORS.items():
        previous = candidates[:, None] - np.arange(1, count + 1)
        window = np.nan_to_num(gather(readings, previous, previous >= first_reading[:, None]))
        is_outlier &= readings[candidates] > factor * np.sort(window)[:, -2]
    return np.asarray(positions[candidates[is_outlier]])


def clean_gas(histories: Histories) -> Histories:
    """Return `histories` with the outliers of gas as unreported."""
    if not len(outliers := _find_outliers(histories)):
        return histories
    gas = histories.series["gas"].copy()
    gas[outliers] = np.nan
    return replace(histories, series=histories.series | {"gas": gas})


def trim_unreported_end(histories: Histories) -> Histories:
    """Keep at most one of the unreported periods that end a history.

    They are suspect, excluded or logged as downtime, and say nothing about the well.
    """
    is_reported = histories.is_reported
    if is_reported[histories.ends].all():
        return histories
    last_reported = np.maximum.accumulate(np.where(is_reported, np.arange(len(is_reported)), -1))
    lengths = (last_reported[histories.ends] + 2 - histories.bounds[:-1]).clip(1)
    return histories.select(np.arange(len(histories)), lengths)
