"""The shipped base models."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import wells
from wells.modelling.curves.statistics import Band
from wells.modelling.forecasting.model import BASE_DIRECTORY, CurveForecaster
from wells.store.cadences import DAILY, MONTHLY
from wells.store.histories import Histories

VOLUMES = st.lists(st.sampled_from([0.0, np.nan]) | st.floats(1e-3, 1e9), min_size=1, max_size=60)


@given(VOLUMES, VOLUMES, st.sampled_from([DAILY, MONTHLY]))
def test_what_comes_after_an_origin_changes_no_forecast_made_at_it(past, future, cadence):
    model = CurveForecaster.load_base(cadence)

    def at_origin(values):
        series = dict.fromkeys(("gas", "water", "pressure", "uptime"), np.array(values))
        outputs = model.predict_periods(Histories.of(cadence, {"A": series}), np.array([len(past) - 1]), 12)
        return np.concatenate([band.select_statistics(outputs) for band in Band])

    forecast = at_origin(past)
    assert np.isfinite(forecast).all() and (np.diff(forecast[:, :, :3], axis=2) >= 0).all()
    np.testing.assert_array_equal(at_origin(past + future), forecast)


def test_the_base_model_beats_the_last_value_on_simulated_wells(field):
    scores = wells.backtest(train=False).frame.query("horizon == 30").set_index(["method", "split", "phase"])
    scores = scores.sort_index()
    assert (scores.loc["base model", "wape"] < scores.loc["last value", "wape"]).all()
    assert scores.loc["base model", "coverage"].between(0.7, 0.9).all()


def test_the_base_models_are_small():
    assert 100_000 < sum(path.stat().st_size for path in BASE_DIRECTORY.glob("*/*")) < 5_000_000
