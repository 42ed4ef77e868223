"""The look-back on the user's own field."""

import pandas as pd
import pytest

import wells


def test_it_scores_the_forecast_that_would_have_been_made_and_metrics_shows_it(field, simulated, run):
    scores = run("backtest", "--look-back", 12, "--no-train", "--format", "csv").frame
    assert set(scores["method"]) == {"model", "Arps", "the field's own decline"}
    assert set(scores["cut_date"]) == {"2025-09-30"} and set(scores["phase"]) == {"gas", "water"}
    then = wells.forecast(as_of="2025-09-30", per="month", horizon=12, cumulative=True).frame
    then = then.groupby("well").last()
    made = simulated[0].query("date > '2025-09-30'").groupby("well")["gas (m3)"].sum()[then.index]
    model = scores.query("phase == 'gas' and method == 'model'").iloc[0]
    assert model["error"] == pytest.approx(100 * (then["gas_p50"] - made).abs().sum() / made.sum(), abs=1)
    assert model["total"] == pytest.approx(100 * (then["gas_mean"].sum() / made.sum() - 1), abs=1)
    assert "Look-back: the 12 months after 2025-09-30" in run("metrics").out
    assert model["error"] in wells.metrics().frame["value"].tolist()


def test_nothing_after_the_cut_reaches_its_forecast_nor_its_training(history, declining):
    totals = []
    for later in (1, 2):
        frames = [history(f"W{k}", declining(60, k, 0.03), freq="MS") for k in range(6)]
        table = pd.concat(frames)
        table.loc[table["date"] >= "2023-01-01", "gas"] *= later
        wells.ingest(table, db=f"{later}.duckdb")
        totals.append(
            later * (100 + wells.look_back(24, steps=5, db=f"{later}.duckdb").frame["total"].values)
        )
    assert totals[0] == pytest.approx(totals[1], abs=0.2)
    assert wells.models(db="1.duckdb").frame.empty


def test_a_cut_before_the_records_and_options_that_do_not_apply_are_refused(field, run):
    assert "Look back fewer months" in run("backtest", "--look-back", 100).err
    assert run("backtest", "--look-back", 12, "--group", "pad").code == 2
