"""The parametric form of a forecast: smooth curves over time, from a few coefficients each.

Each component is a quadratic spline, f(t) = c_0 + sum_k c_k H_k(t). H_k is the integral of the hat function
at knot k, scaled to end at 1. So c_k is the change of f around that knot, and the slope of f is continuous.
Time is in days after the origin. With q = exp(f_rate) and a = sigmoid(f_availability):

    flowing rate = q            P90 = P50 sigmoid(f_low)
    P50 = a q                   P10 = P50 + q exp(f_high)
    mean = q exp(f_mean)
"""

from itertools import pairwise
from typing import Any

import numpy as np

from wells.store.cadences import DAILY, MONTHLY, Cadence
from wells.store.histories import Array

COMPONENT_COUNT = 11  # rate, availability, mean, then a low and a high component for each band
RATE_COMPONENT = 0
MODEL_DAYS = 1826  # an Arps tail continues the curve from here
# As a share of the flowing rate. P90 reaches this far below zero, so that clipping gives an exact zero.
UNDERSHOOT = 0.01
_MAX_LOG = 7.0
# The last knot lies beyond MODEL_DAYS, so that training determines the decline at which the tail starts.
_KNOT_DAYS = {
    DAILY: (0, 2, 5, 12, 25, 50, 90, 170, 366, 730, 1400, 2557),
    MONTHLY: (0, 45, 110, 220, 366, 490, 800, 1450, 2557),
}
RESTART_DAYS = 220  # by which a well is back from a short outage
_EARLY_DAYS = (0, 1, 2, 3, 5, 7, 10, 14, 20, 30, 45, 60, 75, 90)
# A served curve is linear between these days. They include the end of each cadence's near term.
GRID_DAYS = np.concatenate([_EARLY_DAYS, np.linspace(120.7, 366, 9), np.linspace(366, MODEL_DAYS, 49)[1:]])


def get_near_term_days(cadence: Cadence) -> int:
    """Return the days of the longest near term. Peers have no effect on a curve before they end."""
    return int(np.ceil(cadence.learning.near_term * cadence.days))


def get_near_term_grid(cadence: Cadence) -> Array:
    return np.asarray(GRID_DAYS[get_near_term_days(cadence) >= GRID_DAYS])


def count_coefficients(cadence: Cadence) -> int:
    return len(_KNOT_DAYS[cadence]) + 1


def count_long_term_coefficients(cadence: Cadence) -> int:
    """Count the last coefficients, whose basis functions are zero throughout the near term."""
    return sum(knot > get_near_term_days(cadence) for knot in _KNOT_DAYS[cadence])


def count_restart_coefficients(cadence: Cadence) -> int:
    """Count the first coefficients, whose basis functions are constant after `RESTART_DAYS`."""
    return sum(knot <= RESTART_DAYS for knot in _KNOT_DAYS[cadence])


def build_basis(cadence: Cadence, days: Array) -> Array:
    """Evaluate the constant and each H_k at `days`. Return shape (coefficients, days)."""
    knots = _KNOT_DAYS[cadence]
    integrals = np.zeros((len(knots), len(days)))
    for index, (start, stop) in enumerate(pairwise(knots)):
        progress = ((days - start) / (stop - start)).clip(0, 1)
        integrals[index] += (stop - start) * (progress - progress**2 / 2)
        integrals[index + 1] += (stop - start) * progress**2 / 2
    padded = np.pad(knots, 1, "edge")
    areas = (padded[2:] - padded[:-2]) / 2
    return np.vstack([np.ones(len(days)), integrals / areas[:, None]]).astype(np.float32)


def evaluate_outputs(components: Any, cadence: Cadence, xp: Any = np) -> list[Any]:
    """Convert `components` (..., COMPONENT_COUNT, time) to OUTPUT_COUNT rates (..., time), in levels.

    `xp` is NumPy for serving and `keras.ops` for training. Zero coefficients give a flat curve at the level.
    """

    def exponentiate(values: Any) -> Any:
        return xp.exp(xp.minimum(values, _MAX_LOG))

    def compute_sigmoid(logits: Any) -> Any:
        return 1 / (1 + xp.exp(xp.minimum(-logits, 30.0)))

    rate, availability, mean, *bands = (components[..., row, :] for row in range(COMPONENT_COUNT))
    flowing = exponentiate(rate)
    p50 = flowing * compute_sigmoid(availability + 3)
    sides = []
    for day, month, year, cumulative in (bands[:4], bands[4:]):
        # Each of these is the logarithm of a distance from P50, so a shorter span is never narrower.
        month = year + exponentiate(month - 1.5)
        day = month + exponentiate(day - 1.5) if cadence is DAILY else month
        sides.append([day - 1, month - 1, year - 1, cumulative - 1])
    lows = [(1 + UNDERSHOOT) * p50 * compute_sigmoid(-side) - UNDERSHOOT * flowing for side in sides[0]]
    highs = [p50 + exponentiate(rate + side) for side in sides[1]]
    return [p50, exponentiate(rate + mean), *lows, *highs, flowing]
