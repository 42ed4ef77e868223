"""Drops that a well has not recovered from, although the forecasts since have taken them for its level.

The history alone suggests a few origins after which the rate never came back. The forecast from each then
decides, so that a decline which was foreseen is no loss.
"""

from collections.abc import Iterator

import numpy as np

from wells.modelling.forecasting.features.array_math import divide
from wells.store.histories import Array

from .findings import Findings, Reason
from .window import Window, trailing_medians

# All of these were chosen on benchmarks/planted_drops.py.
_SMOOTH = 3  # spans of the shortest drop in the smooth level, which a few good days do not move
_STEPS = 3  # origins to try for each well, besides that of one slide
_STEP_KEEPS, _SLIDE_KEEPS = 0.96, 0.85  # the most of its level that a well regains after such an origin
_GOOD_READING = 0.93  # of the level, at an origin
_NEAR_P90 = 1.1
# Shares of the forecast at which a well has recovered: at once, and in the smooth median early and late.
_BACK, _BACK_EARLY, _BACK_LATE = 0.98, 0.96, 0.85
_STEP_UP = 1.2  # times the level just before, which is a recovery even if the forecast was a little high
_OPEN = (Reason.UNDER, Reason.COLLAPSE, Reason.RATIO)


def find(window: Window, findings: Findings) -> None:
    wells = np.flatnonzero((window.gas[:, -1] > 0) & np.isin(findings.reason, ("", *_OPEN)))
    recent = findings.periods * (findings.reason == Reason.UNDER)
    has_collapsed = findings.reason == Reason.COLLAPSE
    flowing = np.where(window.gas > 0, window.gas, np.nan)
    tries = [*_origins(window, wells, flowing[wells])]
    rows, back = (np.concatenate(each) for each in zip(*tries, strict=True))
    low, middle = window.expected(rows, back)
    periods = _lasted(window, flowing[rows], low, middle, back)
    for part in np.split(np.arange(len(rows)), np.cumsum([len(own) for own, _ in tries])[:-1]):
        found = part[periods[part] > 0]
        findings.offer(rows[found], Reason.UNDER, periods[found], middle[found], over=_OPEN)
    findings.reason[has_collapsed] = Reason.COLLAPSE
    findings.newest = np.where(findings.periods > recent + window.rules.looks_back[-2], recent, 0)


def _shifted(values: Array, by: int) -> Array:
    """Each cell takes the value `by` columns on, or that many back if it is negative."""
    padded = np.pad(values, ((0, 0), (abs(by), abs(by))), constant_values=np.nan)
    return padded[:, abs(by) + by :][:, : values.shape[1]]


def _levels(values: Array, short: int) -> tuple[Array, Array]:
    """Trailing medians of `short` cells, and the smooth level: the median of the last three such."""
    level = trailing_medians(values, short)
    one, other = _shifted(level, -short), _shifted(level, -2 * short)
    return level, np.fmax(np.fmin(one, other), np.fmin(level, np.fmax(one, other)))


def _origins(window: Window, wells: Array, flowing: Array) -> Iterator[tuple[Array, Array]]:
    """Rows, and how many periods back their origins lie: of the sharpest steps, then the steepest slide."""
    short = window.rules.looks_back[0]
    level, smooth = _levels(flowing, short)
    best_since = np.fmax.accumulate(smooth[:, ::-1], axis=1)[:, ::-1]
    allowed = window.positions[wells] >= window.first_origin[wells, None]
    allowed &= (flowing >= _GOOD_READING * level) & ~(level > window.rules.flush * smooth)
    allowed &= (window.back > short) & (window.back <= window.rules.longest)
    for wait, most, count in ((0, _STEP_KEEPS, _STEPS), (window.rules.looks_back[-2], _SLIDE_KEEPS, 1)):
        regained = np.fmax(_shifted(best_since, _SMOOTH * short + wait), level[:, -1:]) / level
        regained = np.where(allowed, np.nan_to_num(regained, nan=np.inf), np.inf)
        for _ in range(count):
            column, found = regained.argmin(axis=1), regained.min(axis=1) < most
            yield wells[found], window.back[column[found]]
            regained[np.abs(np.arange(window.width) - column[:, None]) <= _SMOOTH * short] = np.inf


def _lasted(window: Window, flowing: Array, low: Array, middle: Array, back: Array) -> Array:
    """(rows,) for how many periods each has been down; 0 if it never clearly was, or has recovered."""
    rules, short, periods = window.rules, window.rules.looks_back[0], np.zeros(len(back), int)
    # Most origins fail on their first weeks, which are quick to look at.
    first = (window.width - back[:, None] + np.arange(rules.opens_within)).clip(max=window.width)
    early, early_low, early_middle = (
        np.take_along_axis(np.pad(each, ((0, 0), (0, 1)), constant_values=np.nan), first, axis=1)
        for each in (flowing, low, middle)
    )
    deep = trailing_medians(divide(early, early_middle), short) < rules.gas_lasting
    deep &= (trailing_medians(early - _NEAR_P90 * early_low, short) < 0) & (first < window.width)
    deep[:, : short - 1] = False
    rows = np.flatnonzero(deep.any(axis=1))
    share, lead = divide(flowing[rows], middle[rows]), back[rows, None] - window.back
    since_deep = lead - 1 - deep[rows].argmax(axis=1)[:, None]
    level, smooth = _levels(share, short)
    is_back = smooth > np.interp(lead, [rules.longest // 6, rules.longest], [_BACK_EARLY, _BACK_LATE])
    stepped_up = (
        (level > rules.gas_short) & (level > _STEP_UP * _shifted(smooth, -short)) & (since_deep >= short)
    )
    recovered = (
        (is_back & (since_deep >= _SMOOTH * short)).any(axis=1)
        | stepped_up[:, -2 * short :].any(axis=1)
        | ~(level[:, -1] < _BACK)
    )
    was_well = (since_deep <= -(short // 2)) & ((share >= rules.gas_short) | (lead <= 0))
    periods[rows] = np.where(recovered, 0, was_well[:, ::-1].argmax(axis=1))
    return periods
