"""An engineer's decline is that well's forecast everywhere."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.integrate import quad

import wells
from wells.modelling.curves.arps import Arps, nominal
from wells.store.cadences import YEAR


def curve(di, b, qi=1000.0, hold=0.0):
    return Arps(np.array(qi), np.array(di / YEAR), np.array(b), nominal(0.06), hold)


def test_an_engineers_parameters_and_window_survive_new_data(history):
    gas = np.append(curve(1.0, 0.5).rate(np.arange(600.0)), np.full(100, 100.0))
    wells.ingest(history("A", gas))
    automatic = wells.eur().frame["gas_eur_p50"][0]
    wells.set_decline("A", fit_to="2021-08-01")
    (row,) = wells.eur().table.records()
    assert (row["basis"], row["tail_b"]) == ("own fit window", pytest.approx(0.5, abs=0.02))
    wells.set_decline("A", remove=True)
    assert wells.eur().frame["gas_eur_p50"][0] == automatic
    wells.set_decline("A", qi=100, di=0.5, b=0)
    assert wells.eur(limit=10).frame["gas_remaining_p50"][0] == pytest.approx(90 / 0.5 * YEAR, rel=1e-3)
    wells.ingest(history("A", np.full(365, 80.0), "2021-12-01"))
    left = (100 * np.exp(-0.5) - 10) / 0.5 * YEAR
    assert wells.eur(limit=10).frame["gas_remaining_p50"][0] == pytest.approx(left, rel=2e-3)


@pytest.mark.parametrize("freq", ["D", "MS"])
@pytest.mark.parametrize(("di", "b"), [(0, 0), (0.02, 0), (0.05, 1.5), (0.8, 0.7)])
def test_typed_parameters_are_the_forecast_everywhere_exactly(history, declining, freq, di, b):
    wells.ingest(history("A", declining(60), freq=freq, water=5.0))
    water = wells.forecast().frame["water_p50"]
    wells.set_decline("A", qi=100, di=di, b=b)

    def volume(days):
        return quad(
            lambda t: 100 * ((1 + b * di * t / YEAR) ** (-1 / b) if b else np.exp(-di * t / YEAR)), 0, days
        )[0]

    for options in ({}, {"per": "day"}, {"per": "year", "horizon": 40}, {"by": "field", "per": "month"}):
        frame = wells.forecast(**options).frame
        for column in ("gas_p50", "gas_mean"):
            assert frame[column].sum() == pytest.approx(volume(frame["days"].sum()), rel=1e-5)
    assert set(wells.forecast().frame["method"]) == {"own parameters"}
    assert wells.forecast().frame["water_p50"].equals(water)
    (row,) = wells.eur(limit=0).table.records()
    assert row["gas_remaining_p50"] == pytest.approx(volume(row["years_left"] * YEAR), rel=1e-3)


def test_a_terminal_decline_bends_a_typed_one_only_if_it_is_asked_for(history, declining):
    wells.ingest(history("A", declining(60)))
    wells.set_decline("A", qi=100, di=0.5, b=1.5)
    plain, bent = (wells.eur(terminal=each).frame.iloc[0] for each in (None, 6))
    assert bent["gas_remaining_p50"] < 0.9 * plain["gas_remaining_p50"]
    assert [each["terminal_effective_percent_per_year"] for each in (plain, bent)] == [0, 6]


def test_decline_shows_removes_and_questions(history, declining, run):
    wells.ingest(history("A", declining(60)), unit={"gas": "Mcf"})
    assert run("decline", "A", "-f", "csv").frame["basis"][0] == "base model + Arps"
    ran = run("decline", "A", "--qi", 100, "--di", 35, "--b", 0)
    assert ran.code == 1 and "--di 0.35" in ran.err and "No well has" in run("decline").err
    run("decline", "A", "--qi", 2831.68, "--di", 6, "--b", 1.2, "--confirm-di", "--units", "metric")
    for _ in range(2):
        shown = run("decline", "A", "-f", "csv").frame.iloc[0]
        assert shown[["qi", "di", "b", "start"]].tolist() == [
            pytest.approx(100, rel=1e-5),
            6,
            1.2,
            "2020-03-01",
        ]
    assert run("decline", "A", "--remove").code == 0
    assert run("decline", "A", "-f", "csv").frame["basis"][0] == "base model + Arps"


def test_a_decline_rests_in_a_long_shut_in_unless_it_was_typed_for_it(history, declining):
    wells.ingest(history("A", declining(60)))
    wells.set_decline("A", qi=100, di=0.3, b=0)
    wells.ingest(history("A", [0] * 100, "2020-03-01"))
    assert wells.forecast().frame["gas_p50"].max() == 0 and "Not in use" in wells.set_decline("A").notes[1]
    wells.set_decline("A", qi=100, di=0.3, b=0)
    assert wells.forecast().frame["gas_p50"][0] == pytest.approx(100, rel=1e-3)
    assert wells.forecast(as_of="2020-02-01").frame["method"][0] == "base model"
    wells.ingest(history("A", [0] * 70, "2020-06-09"))
    assert wells.forecast().frame["gas_p50"].max() == 0


def test_watch_expects_the_typed_decline(history, declining):
    gas = declining(120)
    wells.ingest(history("A", gas[:100]))
    wells.set_decline("A", qi=1000, di=0.1, b=0)
    wells.ingest(history("A", gas[100:], "2020-04-10"))
    (row,) = wells.watch().table.records()
    assert (row["reason"], row["gas_expected"]) == ("under-performing", pytest.approx(995, rel=0.01))


@pytest.mark.parametrize("fixed", ["qi", "di", "b", "qi b"])
def test_the_parameters_that_are_left_out_are_fitted(history, fixed):
    wells.ingest(history("A", curve(1.0, 0.5).rate(np.arange(600.0) + 0.5)))
    now = curve(1.0, 0.5).after(np.array(600.0))
    true = {"qi": now.qi.item(), "di": now.di.item() * YEAR, "b": 0.5}
    (row,) = wells.set_decline("A", **{name: true[name] for name in fixed.split()}).table.records()
    assert {name: row[name] for name in true} == pytest.approx(true, rel=0.01)
    given = {name: 1.3 * true[name] for name in fixed.split()}
    (row,) = wells.set_decline("A", **given).table.records()
    assert {name: row[name] for name in given} == pytest.approx(given)
    assert all(row[name] != pytest.approx(true[name], rel=1e-3) for name in true)


def test_a_plateau_holds_and_then_declines(history, declining):
    wells.ingest(history("A", declining(60)))
    wells.set_decline("A", qi=100, di=0.5, b=0, plateau=12)
    wells.ingest(history("A", np.full(100, 100.0), "2020-03-01"))
    ahead = wells.forecast(horizon=300).frame["gas_p50"]
    assert (ahead[:265] == 100).all() and ahead[299] == pytest.approx(
        100 * np.exp(-0.5 * 34.25 / YEAR), rel=1e-4
    )
    left = 100 * (YEAR - 100) + 90 / 0.5 * YEAR
    assert wells.eur(limit=10).frame["gas_remaining_p50"][0] == pytest.approx(left, rel=1e-3)


def by_year():
    sums = wells.forecast(per="year", horizon=8, cumulative=True).frame.set_index("well")["gas_p50"]
    return sums.groupby("well").diff().dropna()


@pytest.mark.parametrize("file", ["eur.csv", "eur.xlsx"])
def test_only_the_edited_rows_of_an_export_are_loaded(history, declining, run, file):
    wells.ingest(*(history(name, declining(200)) for name in "ABCDE"), unit={"gas": "Mcf"})
    wells.set_decline("D", fit_from="2020-03-01")
    wells.set_decline("E", qi=400, di=0.2, b=1, plateau=3)
    before = by_year()
    run("eur", "--units", "metric", "-o", file)
    assert "Stored 0 declines" in run("decline", "--load", file).err
    frame = pd.read_csv(file) if file.endswith("csv") else pd.read_excel(file, engine="openpyxl")
    frame.loc[0, ["tail_start_date", "tail_qi_per_day", "tail_di_nominal_per_year"]] = [None, 28316.8466, 0]
    frame.loc[1, "tail_qi_per_day"] *= 2
    assert wells.set_decline(load=frame).table["well"] == ["A", "B"]
    after = by_year()
    assert after["A"].iloc[0] == pytest.approx(365_000) and after["C":].equals(before["C":])
    assert (after["B"] / before["B"]).iloc[[0, 3, 6]].tolist() == pytest.approx([1, 1, 2], rel=1e-3)
    wells.limits(terminal=9, where="well=B")
    assert wells.eur("B").frame["terminal_effective_percent_per_year"][0] == 9
    wells.limits(remove=True, where="well=B")
    run("decline", "-o", file)
    wells.set_decline(remove=True, where="well=A,B,E")
    wells.set_decline(load=file)
    assert by_year().tolist() == pytest.approx(after.tolist())


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("well;qi;di;b\nA;1.250,5;0,3;1\n", None),
        ('Well,Qi,Di,B,gas_unit\nA,"1,250.5",0.3,1,mcf\n', None),
        ("well;qi;di;b\nA;1.250;1;1\n", "for decimals or for thousands"),
        ("well,qi,di,b\nA,900,35,1\n", "--confirm-di"),
        ("well,qi,di,b\nA,900,35%,1\n", "line 2: di is '35%'"),
        ("well,qi,di,b\nA,900,0.3,3\n", "b from 0 to 2"),
        ("well,qi (m3/d),di,b\nA,900,0.3,1\n", "'qi (m3/d)' is not understood"),
    ],
)
def test_a_file_of_declines_is_read_right_or_refused(history, declining, run, text, words):
    wells.ingest(history("A", declining(60)), unit={"gas": "Mcf"})
    Path("own.csv").write_text(text)
    ran = run("decline", "--load", "own.csv")
    assert (words or "Stored 1") in ran.err and wells.set_decline().table["qi"] == ([] if words else [1250.5])


@pytest.mark.parametrize("given", [{"fit_from": "2020-05-01"}, {"b": 0}])
def test_a_fit_keeps_the_wells_hours_on(history, given):
    hours = np.repeat([24, 12], [100, 100])
    wells.ingest(history("A", 1000 * np.exp(-np.cumsum(hours / 24) / 1000) * hours / 24, hours=hours))
    wells.set_decline("A", **given)
    assert wells.forecast(horizon=100).frame["gas_p50"][99] == pytest.approx(500 * np.exp(-0.2), rel=0.01)
