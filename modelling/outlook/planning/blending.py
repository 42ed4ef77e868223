"""Blending plans into the model's curves: fully until first gas, and less as a well's own records come in."""

from dataclasses import dataclass

import numpy as np

from wells.modelling.curves.statistics import HIGH, LEVELS, LOW, MEAN_ROW, MIDDLE, P50_ROW, Band
from wells.modelling.forecasting.rate_curves import RateCurves
from wells.store.cadences import MONTHLY
from wells.store.histories import Array

from .plans import Plans

# So many days of records that lie half a band outside the plan's halve its weight. Chosen on
# benchmarks/planned_wells.py.
_CONVINCING_DAYS = 240
_SMOOTHING = 0.3  # a plan's rate is its mean over this share of the lead, and over at least a month


@dataclass(frozen=True)
class PlannedRates:
    """The plans of the wells of a batch that have one."""

    rows: list[int]
    plans: Plans
    ages: Array  # (rows,) days from first gas to the start of the forecast; negative before first gas
    weights: Array  # (rows, phase) of the plan, far ahead, if the well's records agree with it
    probabilities: Array  # (rows,) that gas comes at all; under 1 only for a dewatering well
    has_records: Array  # (rows,) without any, a well has no phase that its plan lacks


def blend_plans(curves: RateCurves, planned: PlannedRates) -> RateCurves:
    days, modelled = curves.days.clip(0.5), curves.rates[planned.rows]
    ages, days_flowed = planned.ages[:, None] + days, planned.ages.clip(0)[:, None]
    half_width = np.minimum(np.abs(ages), np.maximum(_SMOOTHING * days, MONTHLY.days) / 2).clip(0.5)
    plan = _apply_probabilities(
        planned.plans.rates(ages - half_width, ages + half_width), planned.probabilities
    )

    expected = Band.MONTH.select_statistics(planned.plans.rates(days_flowed, days_flowed + MONTHLY.days))
    disagreement = (
        _measure_distance(modelled[:, :, P50_ROW, 0], expected[..., 0]) * days_flowed / _CONVINCING_DAYS
    )
    # The next days follow the records. The plan counts further ahead than the records reach back.
    by_lead = days / (days + days_flowed)
    weight = (planned.weights / (1 + disagreement**2))[..., None, None] * by_lead[:, None, None]
    rates = curves.rates.copy()
    blended = weight * plan + (1 - weight) * modelled
    rates[planned.rows] = np.where(
        np.isnan(plan) & planned.has_records[:, None, None, None], modelled, blended
    )
    return RateCurves(curves.days, rates)


def _apply_probabilities(rates: Array, probabilities: Array) -> Array:
    """Scale the mean of `rates` (rows, phase, output, day), and zero each case that is too unlikely."""
    factors = np.ones((len(rates), rates.shape[2]))
    for band in Band:
        factors[:, band.value[: len(LEVELS)]] = probabilities[:, None] >= 1 - LEVELS
    factors[:, MEAN_ROW] = probabilities
    return np.asarray(rates * factors[:, None, :, None])


def _measure_distance(rates: Array, cases: Array) -> Array:
    """Return how far `rates` (...) lie outside the band of `cases` (..., STATISTICS), in half log widths."""
    rate, low, high = (
        np.log(values + 0.01 * cases[..., MIDDLE] + 1e-12)
        for values in (rates, cases[..., LOW], cases[..., HIGH])
    )
    return np.nan_to_num(2 * np.maximum(low - rate, rate - high).clip(0) / (high - low + 0.1))
