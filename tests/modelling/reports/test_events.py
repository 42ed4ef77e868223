"""Events reach every forecast that they should, and no other."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import wells


@pytest.fixture
def pair(history, declining, built_once, db):
    """Two wells alike, with data up to 2020-07-18."""

    def build():
        wells.ingest(*(history(name, declining(200), water=5.0) for name in "AB"))

    built_once(build, db)


def gas(name, **options):
    return wells.forecast(name, **options).frame.set_index("date")["gas_mean"]


def test_downtime_delays_forecasts_totals_reserves_and_snapshots(pair):
    wells.event("A", add="downtime", on="2020-08-01", to="2020-08-10")
    lost = gas("B")[-10:].sum()  # delayed beyond the horizon
    assert gas("A")["2020-08-01":"2020-08-10"].sum() == 0
    assert (gas("B") - gas("A")).sum() == pytest.approx(lost)
    assert wells.forecast(by="field").frame["gas_mean"].sum() == pytest.approx(
        2 * gas("B").sum() - lost, rel=1e-5
    )
    delayed, usual = wells.eur().frame["gas_remaining_mean"]
    assert usual - 0.1 * lost < delayed <= usual * (1 + np.finfo(np.float32).eps)
    wells.snapshot("now", months=2)
    frozen = wells.snapshot("now", show="months").frame.groupby("well")["gas_mean"].sum()
    assert frozen["B"] - frozen["A"] == pytest.approx(
        gas("B", horizon=45)["2020-08-22":"2020-08-31"].sum(), rel=1e-3
    )
    assert gas("A", as_of="2020-07-17").equals(gas("B", as_of="2020-07-17"))


def test_what_is_planned_for_a_well_is_no_part_of_type_curves(pair, history, declining):
    wells.ingest(history("C", declining(200)))
    curve = wells.type_curves(by="field", months=24).frame
    wells.event("A", add="downtime", on="2020-09")
    wells.event("B", add="abandon", on="2021-01-01")
    assert wells.type_curves(by="field", months=24).frame.equals(curve)


@pytest.mark.parametrize("reports", [True, False])
def test_a_well_in_logged_downtime_comes_back_as_it_was(pair, history, declining, reports):
    wells.set_decline("B", qi=500, di=0.1, b=0)
    idle = [history(name, [0.0] * 100, "2020-07-19", water=0.0) for name in "AB" * reports]
    wells.ingest(history("other", declining(300)), *idle)
    wells.event(["A", "B"], add="downtime", on="2020-07-19", to="2020-10-31")
    assert set(wells.list_wells(where="well=A,B").table["status"]) == {"shut in"} and not len(
        wells.watch().table
    )
    back = gas("A", horizon=120)
    assert back[:"2020-10-31"].sum() == 0 and 350 < back["2020-11-01"] < 560
    assert gas("B", horizon=120)["2020-11-01"] == pytest.approx(486, rel=0.01)


@pytest.mark.parametrize(("freq", "periods", "bad"), [("D", 200, 20), ("MS", 40, 3)])
def test_a_halved_rate_lowers_the_forecast(history, declining, freq, periods, bad):
    clean = declining(periods)
    halved = clean * np.repeat([1, 0.5], [periods - bad, bad])
    wells.ingest(history("A", halved, freq=freq), history("B", clean, freq=freq))
    assert gas("A").sum() < 0.8 * gas("B").sum()


@pytest.mark.parametrize(("freq", "periods", "bad"), [("D", 200, 20), ("MS", 40, 3)])
def test_an_excluded_period_is_in_no_forecast_or_fit_but_still_counts(history, declining, freq, periods, bad):
    clean = declining(periods)
    spoiled = history("A", clean * np.repeat([1, 0.5], [periods - bad, bad]), freq=freq)
    wells.ingest(spoiled, history("B", clean, freq=freq))
    wells.event("A", add="exclude", on=spoiled["date"].iloc[-bad], to=spoiled["date"].iloc[-1])
    assert gas("A").sum() == pytest.approx(gas("B").sum(), rel=0.1)
    one, other = wells.eur().table.records()
    assert one["fit_qi_per_day"] == pytest.approx(other["fit_qi_per_day"], rel=0.03)
    assert one["gas_cumulative"] == pytest.approx(spoiled["gas"].sum())
    assert "nothing is left out" in wells.event("B", add="exclude", on="2019-01", to="2030-01").notes[1]
    assert gas("B").sum() > 0


def test_abandonment_ends_the_life_unless_the_well_goes_on(pair, history):
    wells.event("A", add="abandon", on="2021-07-19")
    row = wells.eur("A").table.records()[0]
    assert (row["status"], row["years_left"], row["life_ends_by"]) == ("flowing", 1, "abandonment")
    assert row["gas_remaining_mean"] == pytest.approx(gas("B", horizon=365).sum(), rel=1e-4)
    wells.event("B", add="abandon", on="2020-07-19")
    wells.ingest(history("A", [550.0], "2020-07-19"))
    assert wells.eur("B").frame[["status", "gas_remaining_mean"]].values.tolist() == [["ended", 0]]
    wells.ingest(history("B", [550.0] * 2, "2020-07-19"))
    assert wells.eur("B").frame["status"][0] == "flowing"


@pytest.mark.parametrize(("freq", "before", "after"), [("D", 200, 60), ("MS", 40, 6)])
def test_a_workover_shows_what_it_gained(history, declining, run, freq, before, after):
    usual = declining(before + 1 + after)
    worked = history("A", usual * np.repeat([1, 1.4], [before + 1, after]), freq=freq)
    wells.ingest(worked, history("B", usual, freq=freq))
    wells.event(where="well=*", add="workover", on=worked["date"][before], note="[red]acid")
    gained, nothing = wells.event().table.records()
    assert gained["gas_uplift_p50"] - nothing["gas_uplift_p50"] == pytest.approx(0.4 * usual[-after:].sum())
    assert gained["gas_uplift_p50"] == pytest.approx(0.4 * usual[-after:].sum(), rel=0.15)
    assert nothing["gas_uplift_p90"] < 0 < nothing["gas_uplift_p10"] and gained["gas_uplift_p90"] > 0
    shown = run("show", "A").out
    assert "W workover" in shown and "[red]acid" in shown and "gain P90" in shown and "per day, log" in shown
    assert "W workover" in run("forecast", "A").out


@pytest.mark.parametrize("file", ["events.csv", "events.xlsx"])
def test_events_are_exported_loaded_and_removed(pair, run, file):
    wells.event("A", add="note", note='=SUM(A1), "quoted"')
    wells.event(where="well=*", add="Shut-in", on="2020-09")
    logged = wells.event().frame
    assert logged["end_date"].max() == pd.Timestamp("2020-09-30") and run("event", "-o", file).code == 0
    assert "0 added, 0 changed, 3 already" in run("event", "--load", file).err
    assert "event --load" in run("ingest", file).err
    assert "Removed 3" in run("event", "--load", file, "--remove").err and not len(wells.event().table)
    wells.event(load=file)
    assert wells.event().frame.equals(logged)
    wells.event("B", kind="downtime", remove=True)
    assert wells.event().table["well"] == ["A", "A"]


def test_a_file_as_people_save_it_gives_the_same_events(pair):
    text = "Rig log\n\nWell Name;Start;Until;Event;Comments;Crew\n"
    text += "a ;03.08.2020;14.08.2020;WORKOVER;pump;2\n;;;;;\n"
    Path("log.csv").write_text(text, "utf-16")
    assert "Crew" in wells.event(load="log.csv").notes[-1]
    (row,) = wells.event().table.records()
    assert [*map(str, row.values())][:5] == ["A", "2020-08-03", "2020-08-14", "workover", "pump"]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("C,2020-08-01,,note,x", "no well 'C'"),
        ("B,03/04/2020,,note,x", "--date-order"),
        ("B,soon,,note,x", "'soon'"),
        ("B,,,note,x", "no date"),
        ("B,2020-08-01,,party,", "no kind of event 'party'"),
        ("B,2020-08-02,2020-08-01,downtime,", "before it begins"),
        ("B,2020-08-01,,note,one, two", "more cells"),
        ("A,2020-08-01,2020-08-09,workover,", "earlier line"),
    ],
)
def test_one_bad_line_refuses_the_file(pair, run, line, words):
    Path("log.csv").write_text(f"well,date,end_date,kind,note\nA,2020-08-01,,workover,\n{line}\n")
    ran = run("event", "--load", "log.csv")
    assert ran.code == 1 and "line 3" in ran.err and words in ran.err and not len(wells.event().table)


def test_merged_wells_have_an_event_once(pair, run):
    wells.event("A", add="downtime", on="2020-09-01", to="2020-09-02")
    wells.event("B", add="downtime", on="2020-09-01", to="2020-09-05")
    wells.merge_wells("A", "B")
    run("event", "-o", "events.csv")
    assert "1 already logged" in run("event", "--load", "events.csv").err


def test_events_follow_their_well(pair):
    wells.event("A", add="note", note="mine")
    for edit, name in [
        (lambda: wells.rename_well("A", "C"), ["C"]),
        (lambda: wells.merge_wells("A", "B"), ["B"]),
        (lambda: wells.delete_wells("A"), []),
    ]:
        number = edit().number
        assert wells.event().table["well"] == name
        wells.undo(number)
        assert wells.event().table["well"] == ["A"]
