"""Every hand-set change to a producing well's curves. docs/accuracy.md has their effect on real fields."""

from collections.abc import Sequence

import numpy as np

from wells.modelling.curves.arps import TERMINAL, Arps, nominal
from wells.modelling.curves.fitting import Fit
from wells.modelling.curves.statistics import FLOWING_ROW, LOW, MEAN_ROW, P50_ROW, Band
from wells.modelling.field.status import days_idle, is_watered_out
from wells.modelling.forecasting.features.array_math import RunningSums, divide, gather, medians, quantiles
from wells.modelling.forecasting.features.well import LASTING_OUTAGE_DAYS
from wells.modelling.forecasting.rate_curves import RateCurves
from wells.modelling.forecasting.spline import RESTART_DAYS
from wells.store.cadences import MONTHLY, YEAR
from wells.store.catalogue import Producer
from wells.store.histories import Array, Histories
from wells.store.measurements import PHASES

from .phases import has_phase

_GAS = PHASES.index("gas")
# The weight of a well's own Arps fit goes from 0 to 1 over these ranges. They were set on synthetic Arps
# wells with noise, and are wide so that one reading moves the weight little.
_FIT_SCATTER = (0.05, 0.01)  # see `Fit.scatter`
_FIT_DAYS = (YEAR, 2 * YEAR)  # since the peak
_FULL_FIT_DAYS = 4 * YEAR  # a shorter decline determines b less, so it must be cleaner in proportion
_FIT_RAMP_DAYS = 3 * MONTHLY.days  # after the near term
# The fit's prior. On real fields, years six to ten do not tell 0.3 from 1.3.
_TAIL_B = 0.8
# The weight of a choked well's bound goes from 0 to 1 over these ranges, and back over the first one's end.
# They are not fitted: they keep out a well in linear flow at line pressure, and one that is ramping up.
_PLATEAU_RATE = (0.55, 0.85, 1.1, 1.3)  # the present rate over the mean so far: 0.5 in linear flow
_USED_PRESSURE = (0.5, 0.75)  # the drawdown over the peak pressure
_RECENT_DRAWDOWN = (0.15, 0.3)  # its share from the later half of the history: 0.29 in linear flow
# A liquid follows the gas with a weight from 0 to 1 over this range: the spread of the log of their ratio,
# from its 10th to its 90th percentile. It is not fitted: a metered liquid varies far more.
_YIELD_SPREAD = (0.06, 0.02)
_YIELD_DAYS = YEAR  # over which the ratio is taken. It needs readings in half of them


def compute_fit_weight(fit: Fit) -> Array:
    """Return shape (wells,): 1 for a history that follows an Arps curve closely and for long, 0 for most."""
    scatter = fit.scatter * _FULL_FIT_DAYS / fit.elapsed.clip(1, _FULL_FIT_DAYS)
    is_clean = np.interp(np.log(scatter + 1e-9), np.log(_FIT_SCATTER[::-1]), (1, 0))
    return np.asarray(is_clean * np.interp(fit.elapsed, _FIT_DAYS, (0, 1)))


def continue_clean_declines(
    curves: RateCurves, wells: Sequence[Producer], fit: Fit, terminal: Array, near_term_days: float
) -> RateCurves:
    """After the near term, move the decline of the gas to the fit's, by `compute_fit_weight`.

    The level stays the network's, so the curve has no step. The bands and the liquids move with the gas,
    and a shut-in well keeps its restart.
    """
    days, gas = curves.days, curves.rates[:, _GAS]
    has_lasting_outage = np.array([days_idle(well) > LASTING_OUTAGE_DAYS[0] for well in wells])
    may_restart = has_lasting_outage[:, None] | (days[1:] <= RESTART_DAYS)
    fitted, flowing, p50, mean = (
        np.diff(np.log(rates + 1e-30))
        for rates in (fit.onward(terminal).rate(days), gas[:, FLOWING_ROW], gas[:, P50_ROW], gas[:, MEAN_ROW])
    )
    weight = compute_fit_weight(fit)[:, None] * ((days[1:] - near_term_days) / _FIT_RAMP_DAYS).clip(0, 1)
    p50_factor, mean_factor = (
        np.exp(np.cumsum(weight * (fitted - np.where(may_restart, flowing, slope)), axis=1))
        for slope in (p50, mean)
    )
    rates = curves.rates.copy()
    rates[..., 1:] *= p50_factor[:, None, None]
    rates[:, :, MEAN_ROW, 1:] = curves.rates[:, :, MEAN_ROW, 1:] * mean_factor[:, None]
    return RateCurves(days, rates)


def limit_choked_wells(curves: RateCurves, histories: Histories, near_term_days: float) -> RateCurves:
    """After the near term, bound the gas of a well that has held its rate by using up its pressure.

    Its productivity index, q / (p_peak - p), has been falling at about D = q / cumulative. The bound is that
    index on an Arps decline from D, at a flowing pressure of zero. The liquids move with the gas.
    """
    if "pressure" not in histories.series:
        return curves
    start, stop, width = histories.bounds[:-1], histories.bounds[1:], histories.cadence.learning.level
    gas, gauge = histories.rates["gas"], histories.series["pressure"]
    rates, pressures = RunningSums(gas, gas > 0), RunningSums(gauge, (gauge > 0) & (gas > 0))
    rate, pressure = (medians(series.latest(start, stop, width)) for series in (rates, pressures))
    mean_rate, count = (values[:, 0] for values in rates.mean_between(np.column_stack([start, stop])))
    drawdown = pressures.peak(start, stop, width)[0] - pressure
    recent_drawdown = medians(pressures.latest(start, (start + stop) // 2, width)) - pressure
    weight = np.nan_to_num(
        np.interp(rate / mean_rate, _PLATEAU_RATE, (0, 1, 1, 0))
        * np.interp(divide(drawdown, drawdown + pressure), _USED_PRESSURE, (0, 1))
        * np.interp(divide(recent_drawdown, drawdown), _RECENT_DRAWDOWN, (0, 1))
    )
    if not len(rows := np.flatnonzero(weight)):
        return curves
    capacity = (rate * (1 + divide(pressure, drawdown)))[rows, None]
    decline = (rate / mean_rate / count / histories.cadence.days)[rows, None]
    bound = Arps(capacity, decline, np.array(_TAIL_B), nominal(TERMINAL)).rate(curves.days)
    smooth_minimum = (1 + (curves.rates[rows, _GAS, P50_ROW] / bound) ** 4) ** -0.25
    progress = ((curves.days - near_term_days) / YEAR).clip(0, 1)
    factors = smooth_minimum ** (weight[rows, None] * progress**2 * (3 - 2 * progress))
    limited = curves.rates.copy()
    limited[rows] *= factors[:, None, None]
    return RateCurves(curves.days, limited)


def continue_constant_yields(curves: RateCurves, histories: Histories) -> RateCurves:
    """Scale a liquid that has been allocated from the gas at a constant ratio, so that it keeps it."""
    period_count = round(_YIELD_DAYS / histories.cadence.days)
    positions = histories.ends[:, None] - np.arange(period_count)
    is_recorded = positions >= histories.bounds[:-1, None]
    gas, rates = gather(histories.series["gas"], positions, is_recorded), curves.rates.copy()
    for index, phase in enumerate(PHASES):
        if index == _GAS:
            continue
        ratios = divide(gather(histories.series[phase], positions, is_recorded), gas)
        low, ratio, high = quantiles(ratios, (0.1, 0.5, 0.9)).T
        weight = np.interp(np.log(divide(high, low)), _YIELD_SPREAD[::-1], (1, 0))
        rows = np.flatnonzero((weight > 0) & (2 * np.isfinite(ratios).sum(axis=1) >= period_count))
        flowing = rates[rows, :, FLOWING_ROW]
        factors = np.nan_to_num(divide(ratio[rows, None] * flowing[:, _GAS], flowing[:, index]), nan=1)
        rates[rows, index] *= (factors ** weight[rows, None])[:, None]
    return RateCurves(curves.days, rates)


def choose_tail_exponent(fit: Fit) -> Array:
    """Return each well's Arps b beyond the model's last day."""
    weight = compute_fit_weight(fit)
    return np.asarray(weight * fit.b + (1 - weight) * _TAIL_B)


def remove_restart_from_p50(
    curves: RateCurves, wells: Sequence[Producer], is_long_shut_in: Array
) -> RateCurves:
    """Set P50 and P90 of a long shut-in well to 0. Its mean and P10 keep the chance of a restart.

    It has no constants, and is neutral on real fields. A curve of positive rates cannot reach 0 by itself.
    """
    is_long_shut_in = is_long_shut_in & ~np.array([*map(is_watered_out, wells)])  # their water goes on
    factors = np.ones((len(is_long_shut_in), 1, curves.rates.shape[2], 1), curves.rates.dtype)
    factors[np.ix_(is_long_shut_in, [0], [P50_ROW, *(band.value[LOW] for band in Band)])] = 0
    return RateCurves(curves.days, curves.rates * factors) if is_long_shut_in.any() else curves


def mask_absent_phases(curves: RateCurves, wells: Sequence[Producer]) -> RateCurves:
    """Set a phase that a well never reported to NaN, and all but the water of a watered-out well to 0.

    These are definitions, and have no constants.
    """
    factors = np.ones((len(wells), len(PHASES)), curves.rates.dtype)
    factors[np.array([*map(is_watered_out, wells)])[:, None] & [phase != "water" for phase in PHASES]] = 0
    factors[np.array([[not has_phase(well, phase) for phase in PHASES] for well in wells])] = np.nan
    return RateCurves(curves.days, curves.rates * factors[..., None, None])
