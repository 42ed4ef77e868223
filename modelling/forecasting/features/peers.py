"""Features of a well's peers: how they declined from its age on, and how they have performed recently.

Each is computed twice, with the peers weighted by their similarity to the well under a broad and a narrow
kernel. Wells of another kind in the same database count under neither. A phase's features read that
phase alone.
"""

from itertools import pairwise

import numpy as np
from msgspec import Struct

from wells.store.histories import Array

from .array_math import divide, medians
from .monthly_history import MonthlyHistory

PEER_FEATURE_COUNT = 71
_COMPARED_AGES = np.array([1, 2, 4, 6, 9, 12, 18, 24, 36, 48, 72, 96, 144])  # months
_WINDOW_EDGES = np.array([-12, -3, 0, 12, 24, 36, 60])  # months from a well's age
_EARLY_AGES = np.array([2, 6, 12, 24, 48])  # the decline between them tells the kind of reservoir
_LAGS = np.array([6, 18, 42])  # months
_FILTER_MONTHS = 5  # a running median of so many removes outages and outliers of up to two months
_EPSILON = 0.01  # in typical rates. It is added to rates, so that a rise from zero has a ratio


class _PhaseTable(Struct, frozen=True):
    """Some wells' smoothed monthly rates of one phase."""

    rates: Array  # (wells, month); NaN before the first flow
    age: Array  # (wells,) months since the first flow

    @classmethod
    def from_rates(cls, rates: Array) -> _PhaseTable:
        has_flowed = np.maximum.accumulate(rates > 0, axis=1)
        margin = _FILTER_MONTHS // 2
        padded = np.pad(
            np.where(has_flowed, rates, np.nan), [(0, 0), (margin, margin)], constant_values=np.nan
        )
        smoothed = medians(np.lib.stride_tricks.sliding_window_view(padded, _FILTER_MONTHS, axis=1))
        return cls(np.where(has_flowed, smoothed, np.nan), (has_flowed.sum(axis=1) - 1).clip(0))

    def get_rates_at(self, ages: Array) -> Array:
        """Return shape (wells, ages), with NaN beyond each well's present."""
        return _take_columns(self.rates, self.rates.shape[1] - 1 - self.age[:, None] + ages)


class _PhasePeers(Struct, frozen=True):
    table: _PhaseTable  # in typical rates
    typical_rate: float  # per day: the median over wells of the volume-weighted mean rate


class PeerWells(Struct, frozen=True):
    phases: list[_PhasePeers | None]  # None for a phase that no well has produced

    @classmethod
    def from_history(cls, history: MonthlyHistory) -> PeerWells:
        return cls([_build_phase_peers(rates) for rates in history.rates.swapaxes(0, 1)])


def _build_phase_peers(rates: Array) -> _PhasePeers | None:
    if not (has_flowed := (rates > 0).any(axis=1)).any():
        return None
    table = _PhaseTable.from_rates(rates[has_flowed])
    known = np.nan_to_num(table.rates).astype(float)
    usual = divide((known**2).sum(axis=1), known.sum(axis=1))
    if np.isnan(usual).all():
        return None
    typical_rate = float(medians(usual))
    return _PhasePeers(_PhaseTable(table.rates / typical_rate, table.age), typical_rate)


def build_peer_features(history: MonthlyHistory, peers: PeerWells) -> Array:
    """Return shape (wells, phase, PEER_FEATURE_COUNT), at each well's last month."""
    features = np.zeros((len(history.rates), len(peers.phases), PEER_FEATURE_COUNT), np.float32)
    for index, phase in enumerate(peers.phases):
        if phase:
            wells = _PhaseTable.from_rates(history.rates[:, index] / phase.typical_rate)
            features[:, index] = _build_phase_features(wells, phase.table)
    return np.nan_to_num(features, copy=False).clip(-4, 4)


def _build_phase_features(wells: _PhaseTable, peers: _PhaseTable) -> Array:
    last_flowing = wells.rates.shape[1] - 1 - (wells.rates[:, ::-1] > 0).argmax(axis=1)
    log_rate = np.log(_take_columns(wells.rates, last_flowing[:, None]) + _EPSILON)
    log_mean = np.log(np.nansum(wells.rates, axis=1) / (wells.age + 1) + _EPSILON)
    by_age = peers.get_rates_at(np.arange(wells.age.max() + _WINDOW_EDGES[-1] + 1))
    columns = [np.log1p(wells.age) / 2 - 1, log_rate / 2, log_mean / 2]
    for weights in _compute_similarities(wells, peers):
        columns += _describe_decline(weights, by_age, wells.age, log_rate)
        columns += _describe_recent_change(weights, peers)
    return np.column_stack(columns)


def _take_columns(values: Array, columns: Array) -> Array:
    """Select each row's `columns` from `values`. Return NaN for a column outside the table."""
    is_inside = (columns >= 0) & (columns < values.shape[1])
    return np.where(is_inside, np.take_along_axis(values, columns.clip(0, values.shape[1] - 1), 1), np.nan)


def _sum_weighted(weights: Array, values: Array) -> Array:
    """Multiply `weights` (wells, peers) by `values` (peers, any). NaN counts as 0."""
    return np.asarray(weights @ np.where(np.isnan(values), 0, values).astype(np.float32))


def _average_weighted(weights: Array, values: Array) -> Array:
    return divide(_sum_weighted(weights, values), _sum_weighted(weights, ~np.isnan(values)))


def _compute_similarities(wells: _PhaseTable, peers: _PhaseTable) -> list[Array]:
    """Return broad and narrow weights (wells, peers), from the distance between log rates at equal ages.

    Shape counts fully and size less. So does the difference in age, since completion practice changes.
    The kernel falls steeply, because an unlike peer may have many times the rate of a like one.
    """
    own, other = (np.log(table.get_rates_at(_COMPARED_AGES) + 3 * _EPSILON) for table in (wells, peers))
    x, y = np.nan_to_num(own), np.nan_to_num(other)
    has_x, has_y = np.isfinite(own).astype(np.float32), np.isfinite(other).astype(np.float32)
    shared_count = has_x @ has_y.T
    mean = (x @ has_y.T - has_x @ y.T) / shared_count.clip(1)
    mean_square = (x**2 @ has_y.T - 2 * x @ y.T + has_x @ (y**2).T) / shared_count.clip(1)
    age_gap = (np.log(wells.age + 7)[:, None] - np.log(peers.age + 7)).astype(np.float32)
    distance = np.where(shared_count > 0, (mean_square - 0.7 * mean**2).clip(0), 10) + 0.1 * age_gap**2
    rank = len(other) // 8
    narrow = np.partition(distance, rank, axis=1)[:, rank, None] + 0.03
    return [
        np.asarray((1 + (distance / bandwidth) ** 2 / 4) ** -7, np.float32)
        for bandwidth in (4 * narrow + 0.3, narrow)
    ]


def compute_age_profile(weights: Array, by_age: Array) -> tuple[Array, Array]:
    """Return the peers' log change from first flow to each age, and the weight of the peers at each age.

    A monthly step counts only the wells that have both of its months, so young and old wells can be chained.
    """
    if_both = 0 * (by_age[:, 1:] + by_age[:, :-1])
    earlier, later = (
        _sum_weighted(weights, rates + if_both + _EPSILON) for rates in (by_age[:, :-1], by_age[:, 1:])
    )
    steps = np.nan_to_num(np.log(divide(later, earlier)))
    padding = [(0, 0), (1, 0)]
    return np.pad(steps.cumsum(axis=1), padding), np.pad(_sum_weighted(weights, if_both == 0), padding)


def _describe_decline(weights: Array, by_age: Array, age: Array, log_rate: Array) -> list[Array]:
    profile, support = compute_age_profile(weights, by_age)
    peer_log_rate = np.log(_take_columns(_average_weighted(weights, by_age), age[:, None]) + _EPSILON)
    months = np.arange(_WINDOW_EDGES[0], _WINDOW_EDGES[-1]) + 1
    around = _take_columns(profile, (age[:, None] + months).clip(0))
    ratio = np.exp(around - around[:, months == 0])
    windows = [
        ratio[:, start:stop].mean(axis=1) for start, stop in pairwise(_WINDOW_EDGES - _WINDOW_EDGES[0])
    ]
    return [
        peer_log_rate / 2,
        peer_log_rate - log_rate,
        np.log(np.column_stack(windows)),
        np.diff(profile[:, _EARLY_AGES]),
        np.log1p(_take_columns(support, age[:, None] + _WINDOW_EDGES[3:])) / 3,
    ]


def _describe_recent_change(weights: Array, peers: _PhaseTable) -> list[Array]:
    """Describe the peers that flowed `_LAGS` months ago, by what they have done since."""
    then = peers.get_rates_at(peers.age[:, None] - _LAGS)
    now = peers.rates[:, -1:]
    if_flowed = np.where(then > 0, 1, np.nan) + 0 * now
    change = np.log(now / (then * if_flowed) + 0.1)
    mean_change = _average_weighted(weights, change)
    total_now, total_then = (_sum_weighted(weights, rates * if_flowed) for rates in (now, then))
    return [
        np.log(divide(total_now, total_then) + 0.02),
        mean_change,
        np.sqrt((_average_weighted(weights, change**2) - mean_change**2).clip(0)),
        2 * _average_weighted(weights, (now == 0) * if_flowed),
        _average_weighted(weights, np.log((peers.age[:, None] - _LAGS).clip(1)) * if_flowed) / 3,
        np.log1p(_sum_weighted(weights, if_flowed)) / 3,
    ]


def forecast_field_decline(history: MonthlyHistory, peers: PeerWells, month_count: int) -> Array:
    """Continue the last three months along the field's decline by age. Return (wells, phase, month)."""
    forecast = np.zeros((len(history.rates), len(peers.phases), month_count))
    for index, phase in enumerate(peers.phases):
        if phase:
            rates = history.rates[:, index]
            age = _PhaseTable.from_rates(rates).age
            by_age = phase.table.get_rates_at(np.arange(age.max() + month_count + 1))
            profile, _ = compute_age_profile(np.ones((1, len(by_age)), np.float32), by_age)
            ratio = np.exp(profile[0, (age[:, None] + np.arange(-2, month_count + 1)).clip(0)])
            recent = divide(np.nansum(rates[:, -3:], axis=1), np.isfinite(rates[:, -3:]).sum(axis=1))
            forecast[:, index] = np.nan_to_num(recent / ratio[:, :3].mean(axis=1))[:, None] * ratio[:, 3:]
    return forecast
