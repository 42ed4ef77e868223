"""The reports agree with each other, and no one reading moves them far."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wells


def any_field(history, seed):
    """Daily and monthly wells in every status, with a pad each and some declines of their own."""
    rng, frames = np.random.default_rng(seed), []
    today = pd.Timestamp("2023-01-01") + pd.Timedelta(days=int(rng.integers(365)))
    for k in range(8):
        freq, scale = ("D", 15) if k < 3 or rng.random() < 0.5 else ("MS", 1)
        periods = int(rng.integers(8, 50)) * scale
        idle, silent = (0, 0) if k < 2 else rng.choice([0, 0, 1, 3, 9], 2) * scale
        gas = (
            rng.lognormal(0, 0.05, periods) * 900 / (1 + rng.uniform(-0.01, 0.2) / scale * np.arange(periods))
        )
        gas = np.append(gas, np.zeros(idle))
        start = pd.date_range(end=today, periods=len(gas) + silent + (freq == "MS"), freq=freq)[0]
        frames.append(history(f"W{k}", gas, start, freq, water=gas / 20))
    wells.ingest(pd.concat(frames))
    wells.ingest(pd.DataFrame({"well": [f"W{k}" for k in range(8)], "pad": list("ABABABAB")}))
    wells.set_decline("W0", qi=500, di=rng.uniform(0.01, 2), b=rng.uniform(0, 1.5))
    wells.set_decline("W1", fit_from=str((today - pd.Timedelta(days=90)).date()))


def near(got, right):
    assert np.asarray(got) == pytest.approx(np.asarray(right), rel=1e-4, abs=1e-3)


@settings(max_examples=8)
@given(st.integers(0, 999))
def test_all_reports_are_views_of_one_outlook(history, new_database, seed):
    new_database()
    any_field(history, seed)
    budget = wells.forecast(by="field", per="month", horizon=48).frame
    months = wells.eur(monthly=True, limit=0).frame
    near(months.groupby("date")["gas_mean"].sum()[:48], budget["gas_mean"])
    near(wells.eur(monthly=True, limit=0, by="field").frame["gas_mean"][:48], budget["gas_mean"])
    pads = wells.forecast(by="pad", per="month", horizon=48).frame
    near(pads.groupby("date")[["gas_mean", "water_mean"]].sum(), budget[["gas_mean", "water_mean"]])
    alone = wells.forecast(by="field", where="pad=A", per="month", horizon=48).frame
    near(alone["gas_p90"], pads.query("group == 'A'")["gas_p90"])

    own = wells.forecast(per="month", horizon=60, where="status!=ended").frame
    near(own.groupby("date")["gas_mean"].sum()[budget["date"][1:]], budget["gas_mean"][1:])
    years = wells.forecast(by="field", per="year", horizon=3).frame
    near(years["gas_mean"], budget.groupby(budget["date"].dt.year)["gas_mean"].sum()[:3])
    days = wells.forecast(per="day", horizon=400).frame
    first_year = wells.forecast(per="year", horizon=1).frame.set_index("well")["gas_mean"]
    within = days[days["date"].dt.year == days.groupby("well")["date"].transform("min").dt.year]
    near(within.groupby("well")["gas_mean"].sum()[first_year.index], first_year)

    reserves = wells.eur(limit=0).frame.set_index("well")
    for case in ("p90", "p50", "p10", "mean"):
        summed = months.groupby("well")[f"gas_{case}"].sum().reindex(reserves.index, fill_value=0)
        near(summed, reserves[f"gas_remaining_{case}"])
    near(wells.eur(limit=0, by="pad").frame["gas_eur_mean"].sum(), reserves["gas_eur_mean"].sum())
    near(wells.eur("W2", limit=0).frame["gas_eur_p50"], [reserves.loc["W2", "gas_eur_p50"]])
    for frame in (budget, months, own, days):
        assert (frame["gas_p90"] <= frame["gas_p50"] * 1.0001).all()
        assert (frame["gas_p50"] <= frame["gas_p10"] * 1.0001).all()


@settings(max_examples=12)
@given(st.integers(0, 999), st.sampled_from([("D", 400, 0.003), ("MS", 60, 0.04)]), st.data())
def test_no_one_reading_moves_a_forecast_far(history, declining, new_database, seed, shape, data):
    """Only the newest reading has any real say: a little above the others, or low as in downtime."""
    freq, periods, fall = shape
    clean = history(
        "clean", declining(periods, seed, fall), freq=freq, water=declining(periods, seed + 1) / 9
    )
    clean["casing pressure"] = declining(periods, seed + 2, fall / 4)
    frames = [clean]
    for row in (*range(periods - 3, periods), *data.draw(st.sets(st.integers(0, periods - 4), max_size=4))):
        for column in ("gas", "water", "casing pressure"):
            for factor in (0, 1e-3, 0.1, 0.5, 1.4, 2, 4, 10, 1e3, 1e9):
                frames.append(clean.assign(well=f"{row} {column} {factor}"))
                frames[-1].loc[row, column] *= factor
    new_database()
    wells.ingest(pd.concat(frames))
    figures = wells.forecast().frame.groupby("well")[["gas_p50", "gas_mean"]].sum()
    figures["left"] = wells.eur().frame.set_index("well")["gas_remaining_p50"]
    moved = np.log(figures / figures.loc["clean"]).abs().max(axis=1)
    newest = moved.index.str.startswith(f"{periods - 1} gas")
    assert moved[newest].max() < np.log(1.6) and moved[~newest].max() < np.log(1.3)


def test_clustering_changes_no_reserves(field):
    before = wells.eur().frame
    wells.cluster()
    pd.testing.assert_frame_equal(wells.eur().frame, before)


@pytest.mark.parametrize("freq", ["D", "MS"])
def test_zeros_before_first_gas_change_nothing(history, declining, freq):
    padded = history("B", [*[0] * 30, *declining(40)], freq=freq)
    wells.ingest(pd.concat([padded, padded[30:].assign(well="A")]))
    first, second = wells.eur().frame["gas_remaining_p50"]
    assert first == pytest.approx(second, rel=1e-4)
