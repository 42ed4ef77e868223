"""Marks and sums depend on the stored data alone, however it arrived."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import structs

import wells
from wells.store import catalogue, suspects
from wells.store.database import reading
from wells.store.screening.review import look_back


def troubled(history, seed, freq):
    """Wells with spikes, sentinels, idle spells, rare water and gaps."""
    rng, frames = np.random.default_rng(seed), []
    for name in "ABCDEF":
        gas = rng.lognormal(5, rng.choice([0.02, 0.3]), 160).round()
        gas[rng.integers(0, 160, 12)] *= rng.choice([0, 2, 4, 50], 12)
        gas[rng.integers(0, 160, 3)] = 99999
        gas[rng.integers(0, 160) :][: rng.integers(0, 70)] = 0
        water = rng.lognormal(2, 1, 160).round() * (rng.random(160) < rng.choice([0.05, 1]))
        frame = history(name, gas, "2001-01-01", freq, water=water)
        frames.append(frame.drop(index=frame.index[rng.integers(1, 160) :][: rng.integers(0, 60)]))
    return pd.concat(frames)


def state(db=None, as_of=None):
    with reading(db) as connection:
        if as_of:
            look_back(connection, as_of)
        return sorted(suspects.marks(connection)), catalogue.wells(connection)


@settings(max_examples=8)
@given(st.integers(0, 999), st.sampled_from(["D", "MS"]), st.integers(60, 150), st.sampled_from([1, 9]))
def test_arriving_in_parts_undoing_and_looking_back_all_agree(history, new_database, seed, freq, cut, step):
    frame, periods = troubled(history, seed, freq), pd.date_range("2001-01-01", periods=161, freq=freq)
    options = {"cadence": "daily" if freq == "D" else "monthly", "confirm_jump": True}
    # No part may end on a day that ingest could take for unfinished.
    frame.loc[frame["date"].isin(periods[[cut - 1, cut + step - 1]]) & (frame["well"] < "C"), "gas"] = 1e4
    early, whole = (frame[frame["date"] < periods[end]] for end in (cut, cut + step))
    new_database()
    wells.ingest(whole, **options)
    at_once, looked_back = state(), state(as_of=(periods[cut] - pd.Timedelta(days=1)).date())
    new_database()
    wells.ingest(early, **options)
    before = state()
    wells.ingest(whole[whole["date"] >= periods[cut]], **options)
    assert state() == at_once and looked_back == before
    wells.undo(2)
    assert state() == before


@settings(max_examples=8)
@given(st.integers(0, 999), st.sampled_from([1, 5, 150]))
def test_restating_the_last_days_gives_the_sums_of_a_single_ingest(history, new_database, seed, days):
    rng, final = np.random.default_rng(seed), troubled(history, seed, "D").reset_index(drop=True)
    final["gas"] *= 1.1
    final["casing pressure"] = np.where(final["date"] >= "2001-06-07", 300, np.nan)
    final["tubing pressure"] = np.where(final["date"] >= "2001-06-06", 200, np.nan)
    final.loc[(final["date"] == "2001-06-09") & (final["well"] < "C"), "gas"] = 1e4  # or it looks unfinished
    is_restated = final["date"] > pd.Timestamp("2001-06-08") - pd.Timedelta(days=days)
    first = final.copy()
    first.loc[is_restated, "gas"] = rng.choice([0, 150.3, 9e14], is_restated.sum())
    first.loc[is_restated, "tubing pressure"] = np.nan
    states = []
    for parts in ([final], [first[first["date"] < "2001-06-09"], final[is_restated]]):
        new_database()
        for part in parts:
            wells.ingest(part, cadence="daily", confirm_jump=True)
        states.append(state())
    (marks, summed), (later_marks, revised) = states
    assert later_marks == marks
    for one, other in zip(summed, revised, strict=True):
        for name, value in structs.asdict(one).items():
            assert getattr(other, name) == (pytest.approx(value) if isinstance(value, float) else value), name
