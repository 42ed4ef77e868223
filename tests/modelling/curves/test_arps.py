"""The curves, and fitting them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from petbox import dca
from scipy.integrate import quad

from wells.modelling.curves import fitting
from wells.modelling.curves.arps import Arps, nominal
from wells.store.cadences import DAILY, YEAR
from wells.store.histories import Histories

DECLINES, EXPONENTS = st.floats(0.3, 4), st.sampled_from([0.0, 1.0, 2.0]) | st.floats(0.05, 2)


def curve(di, b, qi=1000.0, hold=0.0):
    return Arps(np.array(qi), np.array(di / YEAR), np.array(b), nominal(0.06), hold)


@given(DECLINES, EXPONENTS, st.floats(1, 20_000), st.sampled_from([0.0, 400.0]))
def test_cumulative_is_the_integral_and_time_to_the_inverse(di, b, days, hold):
    arps = curve(di, b, hold=hold)
    assert arps.cumulative(days) == pytest.approx(
        quad(arps.rate, 0, days, points=[min(hold, days)], limit=200)[0], rel=1e-5
    )
    assert arps.time_to(arps.rate(hold + days / 20)) == pytest.approx(hold + days / 20, rel=1e-5)


@given(DECLINES, st.floats(0.3, 2))
def test_the_formulas_agree_with_petbox(di, b):
    theirs, time = dca.MH(1000, 1 - (1 + b * di) ** (-1 / b), b, 0.06), np.geomspace(1, 18_000, 20)
    assert curve(di, b).rate(time) == pytest.approx(theirs.rate(time), rel=1e-6)
    assert curve(di, b).cumulative(time) == pytest.approx(theirs.cum(time), rel=1e-6)


@given(DECLINES, st.floats(0.1, 1.6), st.booleans())
def test_planted_parameters_are_recovered_on_producing_time(di, b, troubled):
    gas = curve(di, b).rate(np.arange(1100) + 0.5)
    if troubled:
        gas[::41] *= 0.3
        gas = np.insert(gas, 400, np.zeros(60))
    fit = fitting.fit(fitting.Points.of(Histories.of(DAILY, {"A": {"gas": gas, "water": gas}})))
    truth_at_peak = di / (1 + b * di * fit.start[0] / YEAR)
    assert fit.di[0] * YEAR == pytest.approx(truth_at_peak, rel=0.06 if troubled else 0.005)
    assert fit.b[0] == pytest.approx(b, abs=0.06 if troubled else 0.005)
