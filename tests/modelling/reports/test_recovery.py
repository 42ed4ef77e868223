import numpy as np
import pandas as pd
import pytest

import wells
from wells.modelling.curves.arps import Arps, nominal
from wells.store.cadences import YEAR


def curve(di, b, qi=1000.0, hold=0.0):
    return Arps(np.array(qi), np.array(di / YEAR), np.array(b), nominal(0.06), hold)


@pytest.mark.parametrize(("freq", "period"), [("D", 1), ("MS", YEAR / 12)])
def test_eur_brackets_a_planted_well_and_its_months_add_up(history, freq, period):
    arps = curve(1.5, 0.7)
    frame = history("A", np.zeros(int(1500 / period)), freq=freq)
    edges = np.append((frame["date"] - frame["date"][0]).dt.days, len(frame) * period)
    wells.ingest(frame.assign(gas=np.diff(arps.cumulative(edges))))
    (row,) = wells.eur(limit=10).table.records()
    truth = arps.cumulative(arps.time_to(np.array(10.0)))
    assert row["gas_eur_p90"] < truth < row["gas_eur_p10"]
    assert row["gas_eur_p50"] == pytest.approx(truth, rel=0.12)
    assert wells.eur(limit=10, monthly=True).frame["gas_p50"].sum() == pytest.approx(
        row["gas_remaining_p50"], rel=1e-5
    )
    assert wells.eur(limit=10, max_life=2).frame["gas_remaining_p10"][0] == 0


@pytest.mark.parametrize("b", [0.0, 0.4, 0.9])
def test_the_tail_bends_as_the_wells_own_history_did(history, b):
    frame = history("A", np.zeros(49), freq="MS")
    edges = (frame["date"] - frame["date"][0]).dt.days.to_numpy()
    wells.ingest(frame[:-1].assign(gas=np.diff(curve(0.3, b).cumulative(edges))))
    (row,) = wells.eur().table.records()
    assert [row["tail_b"], row["fit_b"]] == pytest.approx([b, b], abs=0.005)


def test_a_ramping_well_is_not_declined_nor_ended_by_the_limit(history):
    days = np.arange(300)
    wells.ingest(history("A", (days - 100).clip(0) * 0.5, water=100 / (1 + days / 50)))
    assert wells.eur(limit=105).frame["basis"][0] == "ramping up"
    months = wells.eur(limit=105, monthly=True).frame[1:19]
    assert len(months) == 18 and (months["gas_p50"] / months["date"].dt.days_in_month >= 100).all()


def test_a_mid_life_start_is_flagged_and_takes_its_past_from_the_attributes(history):
    wells.ingest(history("A", curve(0.1, 0.5).rate(np.arange(700.0))), unit={"gas": "Mcf"})
    before = wells.eur().frame.iloc[0]
    wells.ingest(
        pd.DataFrame({"well": ["A"], "first gas date": ["1990-05-01"], "prior cumulative gas (MMcf)": [2.0]})
    )
    after = wells.eur().frame.iloc[0]
    assert (before["starts_mid_life"], after["starts_mid_life"]) == ("likely", "yes")
    assert after["gas_cumulative"] - before["gas_cumulative"] == pytest.approx(2000)
    assert after["years_left"] == pytest.approx(18.4, abs=0.1)


def test_as_of_equals_a_database_that_ended_then(field, simulated):
    wells.ingest(simulated[0][simulated[0]["date"] <= "2026-03-15"], simulated[1], db="then.duckdb")
    pd.testing.assert_frame_equal(wells.eur(as_of="2026-03-15").frame, wells.eur(db="then.duckdb").frame)


def test_prior_gas_counts_under_each_of_its_names(history, ingest):
    wells.ingest(*(history(name, np.full(100, 10.0)) for name in "AB"))
    ingest("well,prior cumulative gas\nA,500\n", "a.csv", kind="attributes")
    ingest("well,prior gas cum\nB,700\n", "b.csv", kind="attributes")
    assert wells.eur().frame["gas_cumulative"].tolist() == [1500, 1700]
