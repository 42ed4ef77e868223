"""Backtests learn from nothing that they are judged on."""

import numpy as np

import wells
from wells.modelling.field.opening import open_field
from wells.modelling.forecasting.backtesting import backtest
from wells.modelling.forecasting.training import train
from wells.modelling.records.settings import Settings


def test_changing_data_after_the_cutoff_changes_no_forecast_made_at_it(field):
    with open_field(field) as opened:
        histories = opened.histories(opened.producers)
    cutoff = backtest.later_fold(histories).learning.last.max()
    periods = histories.period_at(np.arange(histories.bounds[-1]))
    origins = np.flatnonzero(periods == cutoff)
    changed = histories.select(np.arange(len(histories)))
    for values in changed.series.values():
        values[periods > cutoff] *= 7

    def forecasts(each):
        model = train.fit(backtest.later_fold(each).learning, Settings(steps=10))
        return [model.predict_periods(each, origins, 30), *backtest.baselines(each, origins, 30).values()]

    for usual, other in zip(forecasts(histories), forecasts(changed), strict=True):
        np.testing.assert_allclose(usual, other, rtol=1e-4, atol=1e-6)


def test_a_backtest_keeps_groups_together_and_is_stored(field, run):
    result = wells.backtest(folds=2, group="pad", learning_curve=True, by="age", steps=3)
    assert set(result.frame["method"]) == {"model", "last value", "Arps"}
    assert len({row["training_wells"] for row in result.details["daily"].learning_curve}) == 5
    assert "WAPE by training wells" in run("metrics", "--detail").out
    with open_field(field) as opened:
        histories = opened.histories(opened.producers)
    for fold in backtest.well_folds(histories, [name[:2] for name in histories.names], 2, seed=0):
        judged = {histories.names[well][:2] for well in histories.owner(fold.origins)}
        assert judged.isdisjoint(name[:2] for name in fold.learning.names)
