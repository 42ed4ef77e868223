"""Wells that flow, but for short hours or with one stop after another. This needs no forecast."""

import numpy as np

from wells.modelling.forecasting.features.array_math import divide, medians
from wells.store.histories import Array

from .findings import Findings, Reason
from .window import Window, run_length

_SHORT = 0.8  # of the usual time on


def _trailing_sums(values: Array, count: int) -> Array:
    """Of each cell and those before it, skipping NaN."""
    total = np.pad(np.nancumsum(values, axis=1), ((0, 0), (count, 0)))
    return np.asarray(total[:, count:] - total[:, :-count])


def find(window: Window, findings: Findings) -> None:
    """The usual time on is the well's best stretch, or the field's if that is more and unexplained."""
    rules, flowing = window.rules, window.gas > 0
    spell, stretch = rules.looks_back[0], rules.looks_back[-1]
    hours = (
        np.full(flowing.shape, np.nan)
        if window.uptime is None
        else np.where(window.uptime > 0, window.uptime, np.nan)
    )
    counts = ~np.isnan(window.gas) & (window.positions >= window.first_origin[:, None])
    on = np.where(counts, flowing * np.nan_to_num(hours.clip(max=1), nan=1), np.nan)
    enough = _trailing_sums(counts, stretch) > stretch / 2
    usual = np.fmax.reduce(
        np.where(enough, divide(_trailing_sums(on, stretch), _trailing_sums(counts, stretch)), np.nan), axis=1
    )
    by_hours = ~np.isnan(hours[:, -spell:]).all(axis=1) & (window.known.explained < window.start)
    usual = np.fmax(usual, np.where(by_hours, window.known.field_uptime, np.nan))[:, None]
    is_off = on < _SHORT * usual
    # The trouble goes back to the last spell without any.
    within = window.back < run_length(_trailing_sums(is_off, spell + 1) > 0)[:, None]
    cut_short = within & flowing & (is_off | np.roll(on == 0, 1, axis=1))
    lately = slice(-2 * spell, None)
    rows = np.flatnonzero(
        (cut_short.sum(axis=1) >= spell)
        & flowing[:, -(spell // 2 + 1) :].any(axis=1)
        & is_off[:, -(spell // 2 + 1) :].any(axis=1)
        & (np.nansum(on[:, lately] - _SHORT * usual, axis=1) < 0)
    )
    periods = (window.back * (within & is_off)[rows]).max(axis=1).clip(max=rules.longest - 1) + 1
    # What it makes while it is on, carried over the periods in which it is not.
    full = divide(window.gas[rows], on[rows])
    full = np.where(np.isnan(full), medians(np.where(within[rows], full, np.nan))[:, None], full)
    over = (Reason.UNDER, Reason.RATIO, Reason.SHUT_IN)
    findings.offer(rows, Reason.DOWNTIME, periods, full * usual[rows], over, on[rows] / usual[rows])
