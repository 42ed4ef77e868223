"""What must not change a well's forecast, and what must. Each is a seeded property of the base models."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st

import wells
from wells.modelling.curves.arps import Arps, nominal
from wells.store.cadences import YEAR

LAST_DAY = pd.Timestamp("2024-12-31")
SEEDS = st.integers(0, 9999)
few_examples = settings(max_examples=4, phases=[Phase.generate])  # shrinking would take minutes
both_cadences = pytest.mark.parametrize("freq", ["D", "MS"])


def build_well(name, freq, years, di, b, noise=0.0, seed=0):
    """Return a history that ends on LAST_DAY and follows an Arps curve, and that curve from then on."""
    count = round(years * (YEAR if freq == "D" else 12))
    edges = pd.date_range(end=LAST_DAY + pd.Timedelta(days=1), periods=count + 1, freq=freq)
    days = (edges - edges[0]).days.to_numpy()
    curve = Arps(np.array(1000.0), np.array(di / YEAR), np.array(b), nominal(0.06))
    gas = np.diff(curve.cumulative(days)) * np.random.default_rng(seed).lognormal(0, noise, count)
    return pd.DataFrame({"well": name, "date": edges[:-1], "gas": gas}), curve.after(days[-1])


def build_random_well(name, freq, seed):
    rng = np.random.default_rng(seed)
    shape = (rng.uniform(1.5, 4), rng.uniform(0.3, 1.5), rng.uniform(0.4, 1.3))
    return build_well(name, freq, *shape, noise=rng.uniform(0.03, 0.08), seed=seed)[0]


@pytest.fixture
def compute_remaining(new_database):
    """Return a function that loads frames into an empty database, and returns the P50 and mean by well."""

    def compute_remaining(*frames, **options):
        new_database()
        wells.ingest(pd.concat(frames))
        return wells.eur(**options).frame.set_index("well")[["gas_remaining_p50", "gas_remaining_mean"]]

    return compute_remaining


@both_cadences
@few_examples
@given(SEEDS)
def test_gas_does_not_depend_on_how_liquids_are_reported(compute_remaining, freq, seed):
    rng, well = np.random.default_rng(seed), build_random_well("none", freq, seed)
    count, gas = len(well), well["gas"]
    dewatering = well[:3].assign(gas=0.0, date=pd.date_range(end=well["date"][0], periods=4, freq=freq)[:3])
    remaining = compute_remaining(
        well,
        well.assign(well="allocated", water=gas / 30, oil=gas / 200),
        well.assign(well="traces", water=0.0, oil=1.5 * (rng.random(count) < 0.1)),
        well.assign(well="truckloads", water=80.0 * rng.poisson(0.4, count)),
        pd.concat([dewatering, well]).assign(well="water first", water=5.0),
        limit=1,
    )
    np.testing.assert_allclose(remaining / remaining.loc["none"], 1, rtol=0.005)


@both_cadences
@few_examples
@given(SEEDS, st.floats(0.001, 10))
def test_a_liquid_with_a_constant_yield_keeps_it(new_database, freq, seed, ratio):
    new_database()
    well = build_random_well("A", freq, seed)
    wells.ingest(well.assign(water=well["gas"] * ratio))
    years = wells.forecast(per="year", horizon=5).frame
    np.testing.assert_allclose(years["water_p50"] / years["gas_p50"], ratio, rtol=0.15)


@both_cadences
@pytest.mark.parametrize("count", [1, 2])
@few_examples
@given(SEEDS, st.sampled_from([10, 1e4]), st.integers(0, 6))
@example(seed=2100, factor=10, periods_back=1)
def test_outliers_hardly_change_reserves(compute_remaining, freq, count, seed, factor, periods_back):
    well = build_random_well("clean", freq, seed)
    is_outlier = np.isin(np.arange(len(well))[::-1] - periods_back, range(count))
    remaining = compute_remaining(
        well, well.assign(well="odd", gas=well["gas"] * np.where(is_outlier, factor, 1))
    )
    np.testing.assert_allclose(remaining.loc["odd"], remaining.loc["clean"], rtol=0.15)


@both_cadences
@few_examples
@given(SEEDS, st.floats(0.1, 0.8), st.sampled_from([1, 2, 30, 10_000]))
def test_a_wrong_time_on_hardly_changes_reserves(compute_remaining, freq, seed, share, wrong_days):
    well = build_random_well("right", freq, seed)
    well["hours on"] = 24.0 * (1 if freq == "D" else well["date"].dt.days_in_month)
    is_wrong = np.arange(len(well))[::-1] < wrong_days / (1 if freq == "D" else 30)
    wrong = well.assign(well="wrong", **{"hours on": well["hours on"] * np.where(is_wrong, share, 1)})
    remaining = compute_remaining(well, wrong)
    np.testing.assert_allclose(remaining.loc["wrong"], remaining.loc["right"], rtol=0.15)


@pytest.mark.parametrize(("freq", "idle_count"), [("D", 14), ("D", 30), ("MS", 1)])
@few_examples
@given(SEEDS)
def test_a_short_outage_keeps_the_reserves_of_the_well_and_its_neighbours(
    compute_remaining, freq, idle_count, seed
):
    frames = [build_random_well(f"W{index}", freq, seed + index) for index in range(9)]
    flowing = compute_remaining(*frames)
    for frame in frames[:3]:
        frame.loc[frame.index[-idle_count:], "gas"] = 0
    ratio = compute_remaining(*frames) / flowing
    assert ratio[:3].stack().between(0.8, 1.12).all(), ratio
    np.testing.assert_allclose(ratio[3:], 1, rtol=0.04)


@both_cadences
@few_examples
@given(SEEDS, st.integers(1, 200), st.integers(1, 60))
def test_planned_downtime_delays_gas(new_database, freq, seed, first_day, day_count):
    new_database()
    wells.ingest(build_random_well("A", freq, seed))
    first, last = (
        f"{LAST_DAY + pd.Timedelta(days=days):%F}" for days in (first_day, first_day + day_count - 1)
    )
    usual, delayed = (
        wells.forecast(per="day", horizon=500, shut_in=closures).frame["gas_p50"].to_numpy()
        for closures in ([], [f"A={first}..{last}"])
    )
    np.testing.assert_allclose(delayed, np.insert(usual, first_day - 1, np.zeros(day_count))[:500], rtol=1e-4)


@both_cadences
@settings(few_examples, max_examples=8)
@given(st.floats(3, 7), st.floats(0.15, 0.6), st.floats(0, 1.3), st.sampled_from([0, 0.005]))
def test_a_clean_arps_curve_is_continued(compute_remaining, freq, years, di, b, noise):
    well, future = build_well("A", freq, years, di * (1 + 2 * b), b, noise)
    remaining = compute_remaining(well, limit=0, max_life=years + 20).loc["A", "gas_remaining_p50"]
    assert remaining == pytest.approx(future.cumulative(np.array(20 * YEAR)), rel=0.08)


@few_examples
@given(SEEDS, st.integers(120, 300), st.floats(0.1, 0.2))
def test_falling_pressure_ends_a_plateau(compute_remaining, history, seed, days, final_share):
    gas = 20_000 * np.random.default_rng(seed).lognormal(0, 0.01, days)
    frames = [
        history(name, gas, **{"bottomhole pressure (psi)": np.linspace(8000, 8000 * share, days)})
        for name, share in (("depleted", final_share), ("strong", 0.8))
    ]
    remaining = compute_remaining(*frames)["gas_remaining_p50"]
    rate = wells.forecast(horizon=90).frame.groupby("well")["gas_p50"].last()
    assert rate["depleted"] < 16_000 < rate["strong"]
    assert remaining["depleted"] < min(6 * gas.sum(), 0.7 * remaining["strong"])


@both_cadences
@few_examples
@given(SEEDS)
def test_p50_and_mean_are_one_smooth_curve_in_every_report(compute_remaining, freq, seed):
    compute_remaining(*(build_random_well(f"W{index}", freq, seed + index) for index in range(4)))
    months = wells.forecast(per="month", horizon=84).frame
    reports = [
        months,
        wells.forecast(per="day", horizon=2556).frame,
        wells.forecast(per="year", horizon=7).frame,
        wells.eur(monthly=True, limit=0).frame.query("date < '2032'"),
    ]
    first, *others = (
        frame.groupby(["well", frame["date"].dt.year])[["gas_p50", "gas_mean"]].sum() for frame in reports
    )
    for sums in others:
        np.testing.assert_allclose(sums, first, rtol=1e-4)
    log_rates = np.log(months["gas_p50"] / months["days"]).to_numpy().reshape(4, -1)
    assert np.abs(np.diff(log_rates[:, 2:], 2)).max() < 0.03


@both_cadences
@few_examples
@given(SEEDS)
def test_one_more_ordinary_month_hardly_revises_reserves(compute_remaining, freq, seed):
    compute_remaining(*(build_random_well(f"W{index}", freq, seed + index) for index in range(12)))
    current, previous = (
        wells.eur(monthly=True, limit=0, as_of=day)
        .frame.query("date >= '2025'")
        .groupby("well")["gas_p50"]
        .sum()
        for day in (None, "2024-11-30")
    )
    assert (current - previous).abs().sum() < 0.07 * previous.sum()
