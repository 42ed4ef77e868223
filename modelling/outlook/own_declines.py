"""An engineer's own decline, as the curve that it stands for."""

from datetime import date
from typing import NamedTuple

import numpy as np
from msgspec import structs

from wells.modelling.curves import fitting
from wells.modelling.curves.arps import SMALLEST_B, TERMINAL, Arps, nominal
from wells.modelling.curves.statistics import MIDDLE
from wells.modelling.records.declines import OwnDecline
from wells.modelling.records.limits import Limits
from wells.store.cadences import MONTHLY, YEAR
from wells.store.histories import Array, Histories, days_in

from .downtime import recent_uptime

# An engineer's curve has no band, so it gets one by convention: by STATISTICS, these multiply its
# decline and divide its plateau.
_CASE_DECLINE = np.array([1.7, 1.0, 0.55, 1.0])
_NO_FLOOR = 1e-12  # a terminal decline that no life reaches


def terminal_of(own: OwnDecline, limits: Limits) -> float:
    """In percent: its own, else its well's. Parameters that were all typed have none by default."""
    if own.terminal is not None:
        return own.terminal
    return limits.terminal or (100 * TERMINAL if own.usual_terminal else 0)


def typed(declines: list[OwnDecline], start: Array, terminals: list[float]) -> Arps:
    """The curves as parameters (wells, STATISTICS, 1), from `start` (wells,) or their own if it is later.

    They stay hyperbolic for life, unless they start above their terminal decline, in percent a year.
    """
    values = [[own.qi, own.di / YEAR, own.b, own.plateau * MONTHLY.days] for own in declines]
    qi, di, b, plateau = np.array(values).T[..., None, None]
    terminal = nominal(np.array(terminals) / 100)[:, None, None]
    floor = np.where((di >= terminal * (1 - 1e-6)) & (terminal > 0), terminal, _NO_FLOOR)
    elapsed = (start - np.array([own.start for own in declines], "datetime64[D]")).astype(float)
    return _in_cases(Arps(qi, di, b, floor, plateau).after(elapsed.clip(0)[:, None, None]))


class _Windows(NamedTuple):
    inside: Array  # the positions to fit
    from_peak: Array  # the wells that have no window with gas

    def fit(self, histories: Histories, held: fitting.Held | None = None) -> fitting.Fit:
        points = fitting.Points.of(histories, allowed=self.inside)
        return fitting.fit(points, self.from_peak, held)


def _windows(declines: list[OwnDecline], histories: Histories) -> _Windows:
    inside, from_peak = np.ones(histories.bounds[-1], bool), np.ones(len(declines), bool)
    for well, own in enumerate(declines):
        first, last = np.array([own.fit_from, own.fit_to], histories.cadence.dtype)
        window = (histories.periods(well) >= first) & (histories.periods(well) <= last)
        if own.fit_from > date.min and (histories.series["gas"][histories.span(well)][window] > 0).any():
            inside[histories.span(well)], from_peak[well] = window, False
    return _Windows(inside, from_peak)


def fit(declines: list[OwnDecline], histories: Histories) -> fitting.Fit:
    """Through each well's window, or else from its peak, on producing time."""
    return _windows(declines, histories).fit(histories)


def usual_share(histories: Histories, allowed: Array | bool = True) -> Array:
    """(wells,) of the time for which each is taken to be on."""
    return np.asarray(np.nan_to_num(recent_uptime(histories, allowed), nan=1).clip(0.1, 1))


def onward(
    declines: list[OwnDecline],
    histories: Histories,
    terminal: Array | float,
    held: fitting.Held | None = None,
) -> Arps:
    """The fits (wells, 1) from each last record on, in calendar time, as `held` is.

    A well is taken to stay on for as much of the time as at the end of its window.
    """
    windows = _windows(declines, histories)
    share = usual_share(histories, windows.inside)
    held = held and fitting.Held(held.rate / share, held.decline / share, held.b)
    curve = windows.fit(histories, held).onward(terminal)
    return structs.replace(curve, qi=curve.qi * share[:, None], di=curve.di * share[:, None])


def fitted(declines: list[OwnDecline], histories: Histories, terminal: Array) -> Arps:
    """The same in cases, as parameters (wells, STATISTICS, 1)."""
    curve = onward(declines, histories, terminal)
    return _in_cases(Arps(*(each[:, None] for each in (curve.qi, curve.di, curve.b, curve.terminal))))


def in_periods(own: OwnDecline, periods: Array) -> Array:
    """A typed curve's rates (STATISTICS, period) in the middle of days or months; NaN before it starts."""
    start = np.array([own.start], "datetime64[D]")
    middle = (periods.astype("datetime64[D]") - start).astype(float) + days_in(periods) / 2
    return np.where(middle > 0, typed([own], start, [own.terminal or 0]).rate(middle)[0], np.nan)


def drawn_back(own: OwnDecline, histories: Histories) -> Array:
    """A typed curve's rates in one well's periods, to be compared with them. NaN where the well was idle.

    At t producing days before its start it is qi (1 - b Di t)^(-1/b), for as long as that has a value.
    """
    periods, (_, on), usual = histories.periods(0), fitting.time_on(histories), usual_share(histories)
    since = in_periods(own, periods)[MIDDLE]
    back = on[np.isnan(since)].sum() - (np.cumsum(on) - on / 2)
    b = max(own.b, SMALLEST_B)
    base = 1 - b * own.di / YEAR / usual * back * (not own.plateau)
    growth = np.exp((-np.log(np.where(base > 0, base, np.nan)) / b).clip(max=50))
    return np.where(on > 0, np.where(np.isnan(since), own.qi * growth, since), np.nan)


def along(histories: Histories, declines: list[OwnDecline | None]) -> Array | None:
    """The typed curves' rates at each position, NaN before they start; None if there is none."""
    rows = {row: own for row, own in enumerate(declines) if own and own.start}
    if not rows:
        return None
    rates = np.full(histories.bounds[-1], np.nan)
    for row, own in rows.items():
        rates[histories.span(row)] = in_periods(own, histories.periods(row))[MIDDLE]
    return rates


def _in_cases(curve: Arps) -> Arps:
    return structs.replace(
        curve, di=curve.di * _CASE_DECLINE[:, None], hold=curve.hold / _CASE_DECLINE[:, None]
    )
