"""Training examples: a field's wells at earlier origins, with what they produced afterwards."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from wells.modelling.curves.statistics import Band
from wells.modelling.forecasting.features.array_math import divide, running
from wells.modelling.forecasting.features.monthly_history import MonthlyHistory, count_silent_months
from wells.modelling.forecasting.features.peers import PeerWells, build_peer_features
from wells.modelling.forecasting.features.readings import mark_flowing
from wells.modelling.forecasting.features.well import IS_IDLE, FeatureExtractor
from wells.store.cadences import DAILY, Cadence
from wells.store.histories import Array, Histories

_MIN_KNOWN_SHARE = 0.7  # of a window's periods, for its mean to count as known
_MAX_TARGET = 100.0  # in levels
_IDLE_SAMPLING_RATE = 0.2  # of the wells that have not flowed for a year
_LEVEL_EXPONENT = 0.7  # an example's weight is its relative level to this power


class TargetWindow(NamedTuple):
    """The periods start:stop after an origin, whose mean rate is one target."""

    band: Band
    start: int
    stop: int


@cache
def list_target_windows(cadence: Cadence) -> tuple[TargetWindow, ...]:
    def convert(band: Band, *month_ranges: tuple[float, float]) -> list[TargetWindow]:
        ranges = (np.array(month_ranges) * cadence.periods_per_month).round().astype(int).tolist()
        return [TargetWindow(band, start, stop) for start, stop in ranges]

    days = (1, 2, 3, 5, 8, 12, 18, 25, 35, 50, 70, 90, 365, 1200) if cadence is DAILY else ()
    months = (1, 2, 3, 6, 12, 24, 48) if cadence is DAILY else (1, 2, 3, 4, 6, 8, 10, 12, 18, 30, 48)
    sums = (0.33, 1, 3, 6, 12, 24, 36, 60) if cadence is DAILY else (1, 3, 6, 12, 24, 36, 48, 60)
    return (
        *(TargetWindow(Band.DAY, day - 1, day) for day in days),
        *convert(Band.MONTH, *((month - 1, month) for month in months)),
        *convert(Band.YEAR, (0, 12), (12, 24), (24, 36), (36, 48), (48, 60), (60, 84)),
        *convert(Band.CUMULATIVE, *((0, month) for month in sums)),
    )


class NetworkInputs(NamedTuple):
    """The first two axes of each array are (examples, phase). See `WellFeatures`."""

    sequence: Array
    summary: Array
    idle: Array
    peers: Array


class Targets(NamedTuple):
    """Arrays are (examples, phase, window) and in levels, unless noted."""

    rate: Array  # the mean per calendar day
    flowing_share: Array  # of the reported periods
    weight: Array  # 0 where too little of the window is known
    previous_level: Array  # (examples,) of gas one month before; 0 unless it flowed then and flows now


class TrainingDataset(NamedTuple):
    inputs: NetworkInputs
    previous_inputs: NetworkInputs  # of gas alone, one month before
    targets: Targets

    @classmethod
    def from_arrays(cls, arrays: Sequence[Array]) -> TrainingDataset:
        count = len(NetworkInputs._fields)
        current, previous, targets = arrays[:count], arrays[count : 2 * count], arrays[2 * count :]
        return cls(NetworkInputs(*current), NetworkInputs(*previous), Targets(*targets))

    @classmethod
    def concatenate(cls, parts: Sequence[TrainingDataset]) -> TrainingDataset:
        return cls.from_arrays([*map(np.concatenate, zip(*(part.arrays for part in parts), strict=True))])

    @property
    def arrays(self) -> list[Array]:
        return [array for group in self for array in group]

    @property
    def example_count(self) -> int:
        return len(self.targets.rate)


class Origins(NamedTuple):
    """Arrays are (examples,)."""

    position: Array
    months_back: Array  # from the field's date to the cutoff at which the peers are described


def draw_origins(
    histories: Histories, cutoffs: Array, max_wells: int, repeats: int, rng: np.random.Generator
) -> Origins:
    """Draw up to `max_wells` wells at each of `cutoffs`, which are months before the field's date.

    A daily well gets `repeats` origins in the month after a cutoff, which share their peer features.
    """
    periods_per_month = histories.cadence.periods_per_month
    active_count, silent = running(histories.is_flowing), count_silent_months(histories)
    # A well's record ends with a report. Only a suspect reading leaves a period or two unreported there.
    is_origin = histories.is_reported | np.roll(histories.is_reported, -1)
    positions, months_back = [], []
    for cutoff in cutoffs:
        at_cutoff = histories.ends - ((cutoff - silent) * periods_per_month).round().astype(int)
        drawn = at_cutoff[:, None] + rng.integers(0, round(periods_per_month), (len(histories), repeats))
        is_recorded = (drawn >= histories.bounds[:-1, None]) & (drawn < histories.ends[:, None])
        is_recorded &= is_origin.take(drawn, mode="clip")
        stop = (drawn[:, -1] + 1).clip(0, histories.bounds[-1])
        was_active = active_count[stop] > active_count[(stop - round(12 * periods_per_month)).clip(0)]
        is_kept = is_recorded.any(axis=1) & (was_active | (rng.random(len(stop)) < _IDLE_SAMPLING_RATE))
        wells = rng.permutation(np.flatnonzero(is_kept))[:max_wells]
        positions.append(drawn[wells][is_recorded[wells]])
        months_back.append(np.full(len(positions[-1]), cutoff))
    return Origins(np.concatenate(positions), np.concatenate(months_back))


def build_dataset(
    extractor: FeatureExtractor, origins: Origins, peers: Array, previous_peers: Array
) -> TrainingDataset:
    """Build the examples of one field, given `describe_peers` at the origins and one month before them."""
    histories = extractor.histories
    well_index = histories.owner(origins.position)
    earlier = origins.position - round(histories.cadence.periods_per_month)
    current = extractor.extract(origins.position)
    previous = extractor.extract(np.maximum(earlier, histories.bounds[well_index]), phase_count=1)
    rate, flowing_share = _compute_targets(histories, origins.position, current.level.shape[1])
    level = np.where(current.level > 0, current.level, np.nan)
    rate = (rate / level[..., None]).clip(0, _MAX_TARGET)
    mean_level = divide(current.level.sum(axis=0), (current.level > 0).sum(axis=0))
    weight = (level / mean_level).clip(0.02, 5)[..., None] ** _LEVEL_EXPONENT * np.isfinite(rate)
    is_idle = current.idle[:, 0, IS_IDLE] + previous.idle[:, 0, IS_IDLE] > 0
    is_comparable = (earlier >= histories.bounds[well_index]) & ~is_idle
    previous_level = (previous.level[:, 0] / level[:, 0]).clip(max=_MAX_TARGET) * is_comparable
    return TrainingDataset(
        NetworkInputs(current.sequence, current.summary, current.idle, peers),
        NetworkInputs(previous.sequence, previous.summary, previous.idle, previous_peers),
        Targets(*map(np.nan_to_num, (rate, flowing_share, weight, previous_level))),
    )


def describe_peers(
    history: MonthlyHistory, well_index: Array, months_back: Array, peers: PeerWells | None = None
) -> Array:
    """Return the peer features of each well as it was `months_back` ago. Both arrays are (examples,).

    By default the peers are as they were then too.
    """
    parts, order = [], []
    for cutoff in np.unique(months_back):
        rows = np.flatnonzero(months_back == cutoff)
        wells, inverse = np.unique(well_index[rows], return_inverse=True)
        known_peers = peers or PeerWells.from_history(history.select(slice(None), cutoff))
        parts.append(build_peer_features(history.select(wells, cutoff), known_peers)[inverse])
        order.append(rows)
    return np.concatenate(parts)[np.argsort(np.concatenate(order))]


def _compute_targets(histories: Histories, origins: Array, phase_count: int) -> tuple[Array, Array]:
    """Return the mean rate and the flowing share in each target window; NaN where too little is known.

    An ended well counts as idle up to the field's date, except in the near term: there the end of a record
    is more often the end of an export.
    """
    cadence, well_index = histories.cadence, histories.owner(origins)
    edges = np.array([window[1:] for window in list_target_windows(cadence)])
    positions, stop = origins[:, None, None] + 1 + edges, histories.bounds[well_index + 1, None, None]
    silent = (histories.days_ended[well_index, None, None] / cadence.days).round()
    ended_count = np.diff((positions - stop).clip(0, silent))[..., 0] * (
        edges[:, 1] > cadence.learning.near_term
    )

    def sum_windows(values: Array) -> Array:
        return np.diff(running(values)[np.minimum(positions, stop)])[..., 0]

    means, shares = [], []
    for phase, rates in [*histories.rates.items()][:phase_count]:
        count = sum_windows(~np.isnan(rates)) + ended_count
        count = np.where(count >= _MIN_KNOWN_SHARE * np.diff(edges)[:, 0], count, np.nan)
        means.append(sum_windows(np.fmax(rates, 0)) / count)
        shares.append(sum_windows(mark_flowing(histories, phase)) / count)
    return np.stack(means, axis=1), np.stack(shares, axis=1)
