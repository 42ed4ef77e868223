"""Forecasts for years learn from the rest of the field, and their bands are for what is asked."""

import numpy as np
import pandas as pd
import pytest

import wells

LAST = pd.Timestamp("2024-12-01")


@pytest.fixture
def monthly(history):
    """A well whose record ends in LAST, from a shape over its age in months."""

    def monthly(name, shape, months, size=1000, **others):
        noise = np.random.default_rng([months, *name.encode()]).lognormal(0, 0.05, months)
        age, start = np.arange(months), LAST - pd.DateOffset(months=months - 1)
        others = {phase: own(age) * noise for phase, own in others.items()}
        return history(name, size * shape(age) * noise, start, "MS", **others)

    return monthly


def holds(age):
    return np.exp(-age / 400)


def collapses(age):
    return np.exp(-(age - 18).clip(0) / 10)


def ramps(age):
    return ((age - 8) / 24).clip(0, 1)


def dewaters(age):
    return 300 / (1 + age / 10)


def years(well, phase="gas", **options):
    frame = wells.forecast(well, per="month", horizon=60, **options).frame
    return frame[f"{phase}_p50"].to_numpy().reshape(5, 12).mean(axis=1)


def test_the_same_young_well_has_the_future_of_its_field_and_the_same_first_year(monthly):
    for shape in (holds, collapses):
        older = [monthly(f"W{k}", shape, 30 + 3 * k) for k in range(20)]
        wells.ingest(pd.concat([*older, monthly("young", holds, 12)]), db=f"{shape.__name__}.duckdb")
    lasting, short = (years("young", db=f"{name}.duckdb") for name in ("holds", "collapses"))
    assert lasting[0] == pytest.approx(short[0], rel=1e-5)
    assert lasting[3] > 700 and short[3] < lasting[3] / 2.5


def declines_steeply(age):
    return 1 / (1 + 0.4 * age)


@pytest.fixture
def mixed_field(monthly):
    kinds = {"coal": ramps, "shale": declines_steeply}
    frames = [monthly(f"{name} {k}", shape, 14 + 4 * k) for name, shape in kinds.items() for k in range(20)]
    wells.ingest(pd.concat(frames))


def test_in_a_mixed_database_a_coalbed_well_follows_its_own_kind(mixed_field):
    assert years("coal 0")[3] > 2 * 1000 * ramps(np.array(13))


def test_in_a_mixed_database_a_shale_well_follows_its_own_kind(mixed_field):
    later = 14 + 42  # the middle of the fourth year
    assert years("shale 0")[3] == pytest.approx(1000 * declines_steeply(later), rel=0.5)


def test_a_well_that_is_ramping_up_keeps_rising(monthly):
    wells.ingest(pd.concat(monthly(f"W{k}", ramps, 14 + 4 * k) for k in range(20)))
    first, second, *_, last = years("W0")
    assert 1000 * ramps(np.array(13)) < first < second and 2 * 1000 * ramps(np.array(13)) < last < 1200


def test_a_dewatering_well_gets_gas_as_its_neighbours_did(monthly):
    wells.ingest(pd.concat(monthly(f"W{k}", ramps, 4 + 4 * k, water=dewaters) for k in range(20)))
    frame = wells.forecast("W0", horizon=48).frame
    assert frame["gas_p50"][0] < 100 and 600 < frame["gas_p50"][40] < 1100
    assert "no gas yet" in frame["method"][0]
    (row,) = wells.eur("W0").table.records()
    assert row["basis"] == "the field" and row["gas_remaining_p50"] > 30_000
    assert row["gas_eur_mean"] < 1.1 * wells.eur().frame["gas_eur_mean"][1:].max()


def test_a_well_gets_no_gas_if_no_neighbour_dewatered_for_half_as_long(monthly):
    frames = [monthly(f"W{k}", ramps, 30 + k, water=dewaters) for k in range(12)]
    wells.ingest(pd.concat([*frames, monthly("wet", ramps, 25, size=0, water=dewaters)]))
    (row,) = wells.eur("wet").table.records()
    assert row["gas_remaining_p10"] == row["gas_remaining_mean"] == 0


def test_a_well_that_has_never_flowed_has_no_reserves_and_is_not_producing(monthly):
    wells.ingest(pd.concat(monthly(f"W{k}", ramps, 4 + 4 * k) for k in range(20)))
    (row,) = wells.eur("W0").table.records()
    assert row["gas_remaining_p10"] == row["gas_remaining_mean"] == 0 and row["category"] == "not producing"


def test_a_daily_well_that_has_no_gas_yet_gets_it_too(history):
    def well(name, days):
        age = np.arange(days) / 30.4
        return history(name, 1000 * ramps(age), LAST - pd.Timedelta(days=days), water=dewaters(age))

    wells.ingest(pd.concat(well(f"W{k}", 200 + 120 * k) for k in range(12)))
    gas = wells.forecast("W0", horizon=1200).frame["gas_p50"]
    assert gas[0] < 100 and gas[1199] == pytest.approx(1000, rel=0.4) and gas.diff().abs().max() < 5


def test_a_well_that_never_starts_in_a_field_that_did_is_promised_nothing(monthly):
    frames = [monthly(f"W{k}", holds, 40 + k) for k in range(15)]
    wells.ingest(pd.concat([*frames, monthly("dry", holds, 55, size=0)]))
    left = wells.eur().frame.set_index("well")
    assert left.loc["dry", "gas_remaining_p50"] == 0
    assert left.loc["dry", "gas_remaining_mean"] < 0.1 * left.loc["W0", "gas_remaining_mean"]


def test_one_idle_month_does_not_raise_the_expected_reserves(monthly):
    frames = [monthly(f"W{k}", lambda age: 1 / (1 + age / 25), 40 + 2 * k) for k in range(15)]
    idle = frames[7].assign(well="idle", gas=[*frames[7]["gas"][:-1], 0])
    wells.ingest(pd.concat([*frames, idle]))
    left = wells.eur().frame.set_index("well")["gas_remaining_mean"]
    assert 0.5 < left["idle"] / left["W7"] < 1.2


def test_the_longer_the_sum_the_narrower_its_band_and_the_mean_stays(field):
    def second_year(**options):
        frame = wells.forecast(where="status=flowing", **options).frame
        return frame[frame["date"].dt.year == 2028][["gas_p90", "gas_mean", "gas_p10"]].sum()

    days, months, year = (
        second_year(per=per, horizon=horizon) for per, horizon in (("day", 830), ("month", 28), ("year", 3))
    )
    assert days["gas_mean"] == pytest.approx(year["gas_mean"], rel=1e-4)
    assert days["gas_p90"] < months["gas_p90"] < year["gas_p90"]
    assert days["gas_p10"] > months["gas_p10"] > year["gas_p10"]


def test_a_cumulative_forecast_is_the_running_sum_of_the_reserves(field, run):
    summed = run(
        "forecast", "TG-001", "--per", "month", "--horizon", 80, "--cumulative", "--format", "csv"
    ).frame
    months = wells.eur("TG-001", monthly=True, limit=0).frame[:80]
    for case in ("gas_p90", "gas_p50", "water_p10", "water_mean"):
        assert summed[case].values == pytest.approx(months[case].cumsum().values, rel=1e-4)
    each, total = (wells.forecast(by="field", per="year", cumulative=flag).frame for flag in (False, True))
    assert total["gas_mean"].values == pytest.approx(each["gas_mean"].cumsum().values, rel=1e-4)
    for line in (["TG-001"], [], ["--by", "pad"]):
        assert "P90" in run("forecast", *line, "--cumulative").out


def test_the_band_of_a_total_does_not_vanish_with_many_wells(monthly):
    wells.ingest(pd.concat(monthly(f"W{k}", holds, 20 + k % 30) for k in range(400)))
    last = wells.forecast(by="field", per="year", cumulative=True).frame.iloc[-1]
    assert last["gas_p90"] < 0.95 * last["gas_mean"] < 0.9 * last["gas_p10"]
