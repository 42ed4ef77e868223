"""Signs of trouble, found by comparing recent periods with forecasts made before them."""

import numpy as np

from wells.modelling.curves.statistics import HIGH, LOW, MIDDLE
from wells.modelling.forecasting.features.array_math import divide, medians, quantiles
from wells.modelling.forecasting.model import Forecaster
from wells.store.cadences import Watching
from wells.store.histories import Array, Histories

from . import lasting, time_off
from .findings import Findings, Reason
from .window import GAS, WATER, Known, Window, run_length, trailing_medians

# Shares of the forecast's P50.
_WATER_COLLAPSE, _GAS_SAG = 0.35, 0.93
_RATIO_CHANGE = 2.5  # times the forecast's water-gas ratio, either way
_BEYOND_RANGE = 2.0  # times the ends of the range that the ratio had before


def examine(model: Forecaster, histories: Histories, ends: Array, known: Known | None = None) -> Findings:
    """As each well stood at the positions `ends`."""
    window = Window(model, histories, ends, known or Known())
    findings = Findings(window)
    _find_shut_in(window, findings)
    _find_frozen(window, findings)
    _find_departures(window, findings)
    lasting.find(window, findings)
    time_off.find(window, findings)
    is_mostly_time_off = (findings.reason == Reason.UNDER) & (2 * findings.downtime > findings.lost)
    findings.reason[is_mostly_time_off] = Reason.DOWNTIME
    return findings


def _find_shut_in(window: Window, findings: Findings) -> None:
    idle = run_length(~(window.gas > 0))
    # It begins with its first zero, which may follow logged downtime.
    periods = (window.back * ((window.gas == 0) & (window.back < idle[:, None]))).max(axis=1) + 1
    has_flowed = (idle <= window.rules.longest) & (idle <= window.ends - window.start)
    is_unexplained = window.ends - periods >= window.known.explained
    rows = np.flatnonzero((window.gas[:, -1] == 0) & has_flowed & is_unexplained)
    # The period before the first zero is mostly a part of one.
    findings.offer(rows, Reason.SHUT_IN, periods[rows], window.expected(rows, idle[rows] + 1)[1])


def _find_frozen(window: Window, findings: Findings) -> None:
    volume = window.of(window.histories.series["gas"])
    same = run_length((volume == volume[:, -1:]) & (volume > 0))
    # A coarse meter on a small well repeats itself often, and is not frozen.
    steps = np.diff(volume)
    lively = (np.abs(steps) > 0).sum(axis=1) >= 0.8 * (np.isfinite(steps).sum(axis=1) - same + 1).clip(3)
    rows = np.flatnonzero(
        (same >= window.rules.frozen) & lively & (window.ends - same >= window.known.explained)
    )
    findings.offer(rows, Reason.FROZEN, same[rows], window.expected(rows, same[rows] + 1)[1])


def _signs(gas: Array, water: Array, forecast: Array, rules: Watching, fresh: Array) -> dict[Reason, Array]:
    """For each reason, the periods (ends, window) that show it against one forecast."""
    middle = np.where(forecast[:, :, MIDDLE] > 0, forecast[:, :, MIDDLE], np.nan)
    gas_share, water_share = np.where(gas > 0, gas, np.nan) / middle[:, GAS], water / middle[:, WATER]
    ratio, little_water = water_share / gas_share, water < forecast[:, WATER, LOW]
    short = gas_share < rules.gas_short
    # An older forecast is less sure, so most of the periods must also be far under it.
    deep = (gas_share < rules.gas_drop) & (gas < forecast[:, GAS, LOW])
    run = np.cumprod(short[:, ::-1], axis=1)[:, ::-1]
    clear = medians(gas_share[:, -rules.looks_back[0] :]) < rules.gas_drop
    convincing = (fresh & clear) | ((deep * run).sum(axis=1) >= 0.75 * run.sum(axis=1))
    surge = (ratio > _RATIO_CHANGE) & (water > forecast[:, WATER, HIGH])
    sags = gas_share[:, -1:] < _GAS_SAG
    return {
        Reason.COLLAPSE: (water_share < _WATER_COLLAPSE) & (ratio < 0.5) & little_water & sags,
        Reason.UNDER: short & convincing[:, None],
        Reason.RATIO: surge | ((ratio < 1 / _RATIO_CHANGE) & little_water),
    }


def _is_unheard_of(window: Window, rows: Array, periods: Array | int, rare: float) -> Array:
    """Whether the water-gas ratio is well outside its range before the last `periods`.

    Hauled water jumps about. The range leaves out the `rare` share of the levels at each end.
    """
    short, columns = window.rules.looks_back[0], slice(-3 * window.rules.shown, None)
    ratio = divide(window.water[rows, columns], window.gas[rows, columns])
    blocks = ratio.shape[1] // short
    levels = medians(ratio[:, -blocks * short :].reshape(len(rows), blocks, short))
    is_earlier = short * np.arange(blocks)[::-1] >= np.reshape(periods, (-1, 1))
    low, high = quantiles(np.where(is_earlier, levels, np.nan), (rare, 1 - rare)).T
    now = levels[:, -1]
    return np.asarray(~np.isnan(now) & ~((now >= low / _BEYOND_RANGE) & (now <= high * _BEYOND_RANGE)))


def _has_fallen(window: Window, back: Array) -> Array:
    """(ends, back) whether each of the last readings is under the gas at that origin, or the engineer's."""
    short = window.rules.looks_back[0]
    gas = window.gas[:, -back[-1] - short :]
    then = trailing_medians(np.where(gas > 0, gas, np.nan), short)[:, -back - 1]
    if window.known.own is not None:
        then = np.fmax(then, window.known.own[window.ends, None])
    return np.asarray(window.gas[:, -short:].max(axis=1, keepdims=True) < _GAS_SAG * then)


def _find_departures(window: Window, findings: Findings) -> None:
    """Departures that have lasted since one of the last month's forecasts. The oldest is reported."""
    rules, back = window.rules, np.array(window.rules.looks_back)
    odd_water = _is_unheard_of(window, np.arange(len(window.ends)), back[-1], rare=0.05)
    has_fallen = _has_fallen(window, back)
    usable = (window.ends[:, None] - back >= window.first_origin[:, None]) & (window.gas[:, -1:] > 0)
    rows, look = np.nonzero(usable & (has_fallen | odd_water[:, None]))
    if not len(rows):
        return
    forecasts = window.forecasts(rows, back[look])
    gas, water = (series[rows, -forecasts.shape[-1] :] for series in (window.gas, window.water))
    # A long run may have begun some periods after its forecast; the shortest may not.
    shortest = np.append(back[0], back[:-1] + 1)[look]
    fresh = (look == 0) & rules.trusts_newest_forecast
    for reason, signs in _signs(gas, water, forecasts, rules, fresh).items():
        run = run_length(signs)
        holds = (run >= shortest) & (has_fallen[rows, look] if reason == Reason.UNDER else odd_water[rows])
        if reason == Reason.RATIO:
            holds &= run >= back[1]
            holds[holds] = _is_unheard_of(window, rows[holds], run[holds], rare=0)
        for index in reversed(range(len(back))):
            found = holds & (look == index)
            findings.offer(rows[found], reason, run[found], forecasts[found, GAS, MIDDLE])
