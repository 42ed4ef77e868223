"""Forecasts from the shipped base models."""

import numpy as np
import pandas as pd
import pytest

import wells

CASES = ["p90", "p50", "p10", "mean"]


def test_every_awkward_well_gets_ordered_numbers(history, declining):
    gaps = history("gaps", declining(300), water=5.0).drop(index=range(200, 290))
    awkward = [
        history("one day", [5.0], "2020-10-26", water=1.0),
        history("a week", declining(7), "2020-10-20", water=1.0),
        history("no water", declining(300)),
        history("dewatering", np.zeros(300), water=declining(300)),
        history("shut in", np.append(declining(297), [0, 0, 0]), water=0.0),
        history("ended", declining(50), water=1.0),
        history("monthly", declining(30), "2018-01-01", "MS", water=3.0),
    ]
    wells.ingest(pd.concat([gaps, *awkward]))
    frame = wells.forecast(horizon=100).frame
    assert frame.groupby("well")["step"].max().eq(100).all() and frame["well"].nunique() == 8
    for phase, rows in (("gas", frame), ("water", frame[frame["well"] != "no water"])):
        low, middle, high, mean = (rows[f"{phase}_{case}"] for case in CASES)
        assert ((low >= 0) & (low <= middle) & (middle <= high) & (mean >= 0)).all()
    first = frame[frame["step"] == 1].set_index("well")
    assert np.isnan(first.loc["no water", "water_p50"])
    assert first.loc[["shut in", "ended", "gaps"], "status"].tolist() == ["shut in", "ended", "flowing"]
    assert first.loc[["monthly", "gaps"], "date"].astype(str).tolist() == ["2020-07-01", "2020-10-27"]
    assert "no gas yet" in first.loc["dewatering", "method"]


def test_a_forecast_follows_a_decline_and_joins_its_tail_without_a_step(history, declining):
    wells.ingest(history("A", declining(400)))
    frame = wells.forecast(horizon=2000).frame
    assert frame["gas_p50"].values[:90] == pytest.approx(declining(490)[400:], rel=0.1)
    assert frame["gas_p50"].pct_change().abs().max() < 0.01
    assert frame["method"][[1825, 1826]].tolist() == ["base model", "base model + Arps"]


def test_a_forecast_depends_on_no_other_well_and_no_unit(history, declining):
    wells.ingest(history("A", declining(200), water=3.0))
    alone = wells.forecast().frame
    wells.ingest(history("B", 1e6 * declining(200), water=3e-3), history("0", declining(900, 1), water=8.0))
    together = wells.forecast().frame.set_index("well")
    assert together.loc["A", "gas_p50"].values == pytest.approx(alone["gas_p50"].values, rel=1e-5)
    assert together.loc["B", "gas_p10"].values == pytest.approx(1e6 * alone["gas_p10"].values, rel=1e-4)


def test_as_of_equals_a_database_that_ended_then(field, simulated):
    production = simulated[0]
    wells.ingest(production[production["date"] <= "2026-03-15"], simulated[1], db="then.duckdb")
    pd.testing.assert_frame_equal(
        wells.forecast(as_of="2026-03-15").frame, wells.forecast(db="then.duckdb").frame
    )


def test_planned_shut_ins_delay_the_forecast_by_their_days(history, declining):
    wells.ingest(history("A", declining(31)), history("M", declining(24), "2018-04-01", "MS"))
    usual = wells.forecast(per="day", horizon=45).frame.set_index("well")["gas_mean"]
    planned = wells.forecast(horizon=3, shut_in=["A=2020-02-02", "M=2020-04-16..2020-05-31"]).frame
    daily, monthly = usual["A"].tolist(), usual["M"].tolist()
    expected = [daily[0], 0, daily[1], sum(monthly[:15]), 0, sum(monthly[15:])]
    assert planned["gas_mean"].tolist() == pytest.approx(expected, rel=1e-4)


def test_totals_add_means_on_the_same_dates_and_name_who_is_left_out(history, declining):
    lengths = {"A": 200, "B": 200, "C": 197, "old": 100}
    wells.ingest(pd.concat(history(name, declining(days, days)) for name, days in lengths.items()))
    result = wells.forecast(by="field", horizon=10)
    total = result.frame.set_index("date")
    added = (
        wells.forecast(["A", "B", "C"], horizon=13)
        .frame.groupby("date")
        .sum(numeric_only=True)
        .loc[total.index]
    )
    assert total["gas_mean"].values == pytest.approx(added["gas_mean"].values, rel=1e-4)
    assert ((total["gas_p90"] < total["gas_mean"]) & (total["gas_mean"] < total["gas_p10"])).all()
    assert "1 ended, with nothing to come (old)" in " ".join(result.notes) and total["wells"].eq(3).all()


def test_totals_by_attribute_and_month_hold_both_cadences(field, history, declining):
    wells.ingest(history("M", declining(24), "2024-10-01", "MS"), unit={"gas": "m3"})
    frame = wells.forecast(by="Reservoir", horizon=2).frame
    assert frame["group"].unique().tolist() == ["(none)", "coalbed", "tight"]
    assert frame["gas_mean"][:2].tolist() == pytest.approx(
        wells.forecast("M", horizon=2).frame["gas_mean"].tolist(), rel=1e-4
    )


def test_a_total_that_starts_in_mid_month_can_hold_the_months_actuals(history, declining):
    frame = pd.concat([history("A", declining(45)), history("B", declining(45, 1))])
    wells.ingest(frame)
    made = frame.query("date >= '2020-02-01'")["gas"].sum()
    for options in ({"by": "field"}, {}):
        part, whole = (wells.forecast(per="month", actuals=each, **options).frame for each in (False, True))
        assert [(str(each["date"][0].date()), each["days"][0]) for each in (part, whole)] == [
            ("2020-02-15", 15),
            ("2020-02-01", 29),
        ]
        for column in ("gas_p90", "gas_mean"):
            assert whole[column].sum() - part[column].sum() == pytest.approx(made, rel=1e-4)


def test_overlapping_shut_ins_take_a_day_out_once(history, declining):
    wells.ingest(history("A", declining(31)))
    twice = wells.forecast(per="month", shut_in=["A=2020-02-01..2020-02-10", "*=2020-02-05..2020-02-15"])
    pd.testing.assert_frame_equal(
        twice.frame, wells.forecast(per="month", shut_in="A=2020-02-01..2020-02-15").frame
    )


def test_notes_count_wells_and_name_only_a_few(history, declining):
    old = [history(f"old {k}", declining(20), "2010-01-01") for k in range(200)]
    wells.ingest(pd.concat([*old, history("A", declining(31))]))
    for result in (wells.forecast(by="field"), wells.eur()):
        assert "200 ended" in " ".join(result.notes) and max(map(len, result.notes)) < 150


def test_actuals_count_a_suspect_day_like_the_day_before(history):
    wells.ingest(history("A", [100.0] * 40 + [99999] + [100.0] * 4))
    for options in ({"by": "field"}, {}):
        part, whole = (wells.forecast(per="month", actuals=each, **options).frame for each in (False, True))
        assert whole["gas_mean"][0] - part["gas_mean"][0] == pytest.approx(1400, rel=1e-4)


def test_the_near_term_of_an_old_well_rests_on_its_last_three_years(history, declining):
    gas = declining(3000, fall=0.001)
    old, young = history("old", gas, "2012-01-01"), history("young", gas, "2012-01-01")[-1095:]
    ended = history("ended", gas[:2000], "2012-01-01")
    same = history("same", gas[:2000], "2012-01-01")[-1095:]
    others = [history(f"W{k}", gas, "2012-01-01") for k in range(6)]
    wells.ingest(pd.concat([old, young, ended, same, *others]))
    near, far = (
        wells.forecast(horizon=days).frame.pivot(index="step", columns="well", values="gas_p50")
        for days in (90, 200)
    )
    assert near["old"].tolist() == pytest.approx(near["young"].tolist(), rel=1e-4)
    assert near["ended"].tolist() == pytest.approx(near["same"].tolist(), rel=1e-4)
    assert near.values == pytest.approx(far[:90].values, rel=1e-4)


def test_a_well_that_was_logged_down_for_years_comes_back_as_it_was(history, declining):
    gas = np.append(declining(1500, fall=0), np.zeros(1300))
    wells.ingest(frame := history("A", gas, "2012-01-01"))
    wells.event("A", add="downtime", on=f"{frame['date'][1500]:%F}", to=f"{frame['date'].max():%F}")
    assert wells.forecast(horizon=1).frame["gas_p50"].item() == pytest.approx(1000, rel=0.25)


def test_what_was_last_seen_years_ago_is_not_forgotten(history, declining):
    gas, water = declining(2800, fall=0), np.where(np.arange(2800) < 1500, 8, np.nan)
    faulty = np.concatenate([gas[:1500], gas[1500:-5] / 2, np.zeros(5)])
    frame = pd.concat([history("A", gas, "2012-01-01", water=water), history("B", faulty, "2012-01-01")])
    wells.ingest(frame)
    days = frame["date"].unique()
    wells.event("B", add="exclude", on=f"{days[1500]:%F}", to=f"{days[-1]:%F}")
    first = wells.forecast(horizon=1).frame.set_index("well")
    assert first.loc["A", "water_p50"] == pytest.approx(8, rel=0.3) and first.loc["B", "gas_p50"] > 750


@pytest.mark.parametrize("by", [None, "field"])
def test_actuals_have_stand_ins_through_a_long_run_of_suspect_readings(history, declining, by):
    gas = np.append(np.full(340, 1000.0), np.append(np.full(46, 99999), np.full(340, 1000.0)))
    wells.ingest(history("A", gas, "2022-01-01"))
    year = wells.forecast(by=by, per="year", horizon=1, actuals=True).frame
    assert year["gas_mean"].item() == pytest.approx(365_000, rel=0.005)
