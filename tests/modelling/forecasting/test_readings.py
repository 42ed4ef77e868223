import numpy as np
import pytest

from wells.modelling.forecasting.features.readings import clean_gas, estimate_uptime
from wells.store.cadences import DAILY
from wells.store.histories import Histories


@pytest.mark.parametrize(
    ("gas", "reported", "expected"),
    [
        ([100, 100, 50], [1, 1, 0.5], [1, 1, 0.5]),
        ([100, 100, 100], [1, 1, 0.5], [1, 1, 1]),
        ([100, 100, 80], [1, 1, 0.5], [1, 1, 0.8]),
        ([100, 100, 10], [1, 1, 0.5], [1, 1, 0.5]),
        ([20, 100, 100], [0.2, 1, np.nan], [0.2, 1, 1]),
        ([50] * 5, [0.5] * 5, [0.5, 0.5, 0.5, 1, 1]),
    ],
)
def test_time_on_counts_as_far_as_the_gas_confirms_it(gas, reported, expected):
    other = {"gas": np.full(4, 9000.0), "uptime": np.ones(4)}
    well = {"gas": np.array(gas, float), "uptime": np.array(reported, float)}
    assert estimate_uptime(Histories.of(DAILY, {"other": other, "A": well}))[4:] == pytest.approx(expected)


def test_outliers_are_dropped_and_a_lasting_step_is_accepted():
    gas = {"outliers": [10] * 6 + [900, 900, 0, 10], "step": [10] * 6 + [900] * 5, "young": [10, 900]}
    histories = Histories.of(DAILY, {name: {"gas": np.array(rates, float)} for name, rates in gas.items()})
    expected = [10] * 6 + [np.nan, np.nan, 0, 10] + [10] * 6 + [np.nan] * 2 + [900] * 3 + [10, 900]
    np.testing.assert_array_equal(clean_gas(histories).series["gas"], expected)


def test_a_return_to_a_recent_level_is_no_outlier():
    gas = np.array([900.0] * 4 + [10] * 8 + [800])
    np.testing.assert_array_equal(clean_gas(Histories.of(DAILY, {"A": {"gas": gas}})).series["gas"], gas)
