"""One reading is not evidence."""

from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest

import wells


def marked():
    return wells.suspects().frame[["field", "reason"]].values.tolist()


def outlook(well="A"):
    ahead = wells.forecast(well).frame[["gas_p90", "gas_mean", "water_p50"]].sum()
    return [*ahead, *wells.eur(well).frame.loc[0, ["gas_remaining_p50", "gas_eur_p50"]]]


@pytest.mark.parametrize(("freq", "periods"), [("D", 300), ("MS", 60)])
@pytest.mark.parametrize(
    ("column", "rows", "value", "reason"),
    [
        ("gas", [-1], 8000, "spike"),
        ("gas", [-30, -26], 1e6, "spike"),
        ("gas", [-3, -2, -1], 9999999, "sentinel"),
        ("gas", [-20, -15, -10, -5], 99999.9, "sentinel"),
        ("water", [-1], 400, "spike"),
        ("tubing pressure", [-1], 5000, "wild pressure"),
        ("tubing pressure", [-1], 5, "wild pressure"),
        ("tubing pressure", range(-20, 0), 9999, "sentinel"),
    ],
)
def test_a_bad_reading_is_kept_named_and_left_out(
    history, declining, stored, freq, periods, column, rows, value, reason
):
    clean = history("clean", declining(periods), freq=freq, water=20.0, **{"tubing pressure": 500.0})
    bad = clean.assign(well="A")
    bad.loc[bad.index[list(rows)], column] = value
    notes = wells.ingest(pd.concat([clean, bad])).notes
    assert marked() == [[column.replace(" ", "_"), reason]] * len(rows)
    assert f"A, {bad['date'].iloc[rows[-1]].date()}, {column}" in notes[0]
    assert (stored()[column] == value).sum() == len(rows)
    assert outlook() == pytest.approx(outlook("clean"), rel=0.1 if freq == "D" else 0.25)
    assert wells.list_wells().frame["gas_last"].max() < 1000


def test_a_step_up_is_believed_from_its_second_reading(history, declining):
    wells.ingest(history("A", np.append(declining(200), 2500)))
    assert marked() == [["gas", "spike"]] and wells.forecast().frame["gas_p50"][0] < 600
    wells.ingest(history("A", [2450, 2480], "2020-07-20"))
    assert marked() == []


def test_a_forecast_follows_a_step_up_of_three_readings(history, declining):
    wells.ingest(history("A", np.append(declining(200), [2500, 2450, 2480])))
    assert wells.forecast().frame["gas_p50"][0] > 1200


def test_a_confirmed_reading_raises_the_high_case(history, declining, run):
    wells.ingest(history("A", np.append(declining(200), 2500)))
    doubted = wells.forecast().frame["gas_p10"][0]
    run("suspects", "A", "--on", "2020-07-19", "--confirm")
    assert wells.forecast().frame["gas_p10"][0] > 1.2 * doubted


@pytest.mark.parametrize("freq", ["D", "MS"])
@pytest.mark.parametrize(
    "gas",
    [[3, 60], [5, 20, 90, 400], 1.6 ** np.arange(20), np.linspace(10, 900, 8), [0] * 30 + [2, 15, 70, 300]],
)
def test_a_young_wells_build_up_is_believed(history, freq, gas):
    wells.ingest(history("A", gas, freq=freq, water=9.0))
    assert marked() == []


def test_nines_at_a_wells_own_level_and_a_flush_after_a_shut_in_are_readings(history, declining):
    gas = declining(100, fall=0)
    gas[[40, 41, 99]], gas[60:65] = 999, [0, 0, 0, 3500, 1100]
    wells.ingest(history("A", gas))
    assert marked() == []


def test_a_sentinel_does_not_bring_an_idle_well_to_life(history, declining):
    wells.ingest(
        history("A", [*declining(50), *[0] * 99, 999999]), history("B", [*[0] * 149, 999999], water=5)
    )
    assert wells.list_wells().table["status"] == ["shut in", "no gas yet"]
    assert wells.forecast().frame["gas_p50"].max() == 0


@pytest.mark.parametrize(
    "days", [["2021-04-10"], ["1920-04-10"], ["2020-08-20"], ["2002-04-10", "2021-04-11", "2021-04-12"]]
)
def test_a_mistyped_date_moves_nothing(history, declining, days):
    frame = history("A", declining(200), water=9.0)
    wells.ingest(frame, db="clean.duckdb")
    frame.loc[100 : 99 + len(days), "date"] = pd.to_datetime(days)
    assert "stray date" in wells.ingest(frame).notes[0]
    for report, options in ((wells.forecast, {"by": "field"}), (wells.eur, {"monthly": True})):
        got, right = (report(db=db, **options).frame for db in (None, "clean.duckdb"))
        assert got["date"][0] == right["date"][0]
        assert got["gas_mean"].sum() == pytest.approx(right["gas_mean"].sum(), rel=0.05)


def test_records_after_a_real_gap_are_believed_once_there_are_several(history, declining):
    wells.ingest(history("A", declining(100)), history("A", [700], "2021-01-01"), cadence="daily")
    assert marked() == [["record", "stray date"]]
    wells.ingest(history("A", [700] * 4, "2021-01-02"))
    assert marked() == [] and wells.forecast().table.values("date")[0] == date(2021, 1, 6)


def test_zeros_for_days_to_come_are_no_shut_in(history, declining):
    wells.ingest(history("A", [*declining(100), *[0] * 20], date.today() - timedelta(100)))
    assert marked() == [["record", "provisional"]] * 20
    (first, *_) = wells.forecast(by="field").table.records()
    assert first["date"] == date.today() and first["gas_mean"] > 600
    assert wells.list_wells().table["status"] == ["flowing"] and len(wells.watch().table) == 0


def test_a_provisional_day_stays_out_until_it_is_sent_again(history, tmp_path):
    (inbox := tmp_path / "inbox").mkdir()

    def send(name, gas, start):
        pd.concat(history(well, gas, start) for well in "ABC").to_csv(inbox / name, index=False)
        wells.ingest(inbox)
        return wells.suspects().frame["date"].astype(str).unique().tolist()

    assert send("1.csv", [*100 + np.sin(np.arange(60)), 35], "2020-01-01") == ["2020-03-01"]
    assert send("2.csv", [100], "2020-03-02") == ["2020-03-01"]
    assert np.isnan(wells.show("A").history.series["gas"][-2])
    assert send("3.csv", [35], "2020-03-01") == []
    wells.undo(3)
    assert len(marked()) == 3


def test_a_confirmed_reading_counts_until_it_is_restated_or_doubted(history, declining, run):
    wells.ingest(history("A", np.append(declining(200), 2500)))
    assert run("suspects", "--confirm").code == 2
    assert run("suspects", "A", "--on", "2020-01-01", "--confirm").code == 1
    assert run("suspects", "A", "--on", "2020-07-19", "--confirm", "-f", "csv").frame["confirmed"].all()
    assert wells.eur().frame["gas_suspect"][0] == 0
    wells.ingest(history("A", [500], "2020-07-20"))
    assert wells.suspects().table["confirmed"] == [True]
    run("suspects", "A", "--doubt")
    assert wells.eur().frame["gas_suspect"][0] == 2500
    run("suspects", "A", "--confirm")
    wells.ingest(history("A", [25000], "2020-07-19"))
    assert wells.suspects().table["confirmed"] == [False]


@pytest.mark.parametrize("factor", [10, 1000])
def test_bad_readings_do_not_vouch_for_each_other(history, declining, factor):
    gas = declining(300)
    gas[[-9, -5, -1, *([100, 101] if factor > 10 else [])]] *= factor
    wells.ingest(history("A", gas))
    assert marked() == [["gas", "spike"]] * (3 if factor == 10 else 5)


@pytest.mark.parametrize("gas", [[1000, 990, 9800], [1000, 9900, 980]])
def test_a_typo_in_a_young_well_is_caught(history, gas):
    wells.ingest(history("A", gas))
    assert marked() == [["gas", "spike"]] and wells.forecast().frame["gas_mean"].max() < 2000


def test_part_months_are_judged_by_their_days_on(history):
    days = [3] * 9 + [31]
    wells.ingest(history("A", 1000 * np.array(days), freq="MS", **{"days on": days}))
    assert marked() == []


@pytest.mark.parametrize(("water", "expected"), [(50, [["gas", "drop"]]), (5, [])])
def test_a_tenth_of_a_months_gas_is_doubted_unless_its_water_fell_too(history, declining, water, expected):
    wells.ingest(history("A", [*declining(24), 90], freq="MS", water=[50] * 24 + [water]))
    assert marked() == expected


@pytest.mark.parametrize(("last", "status"), [(0.01, "shut in"), (4000, "shut in"), (700, "flowing")])
def test_a_restart_must_look_like_the_well(history, declining, last, status):
    wells.ingest(history("A", [*declining(100), *[0] * 120, last]))
    assert wells.list_wells().table["status"] == [status]
    assert (wells.eur().frame["gas_remaining_p50"][0] > 10 * 700) == (status == "flowing")


def test_a_meter_that_is_stuck_on_a_sentinel_makes_a_well_late_not_dead(history, declining):
    wells.ingest(history("A", [*declining(200), *[9999] * 100]), history("B", declining(300)))
    frame = wells.eur().frame
    assert frame["status"].tolist() == ["late", "flowing"]
    assert frame["gas_remaining_p50"][0] == pytest.approx(frame["gas_remaining_p50"][1], rel=0.3)
    assert wells.watch().table["reason"] == ["missing data"]


def test_filled_in_zeros_begin_where_the_real_records_stop(history, declining):
    start = date.today() - timedelta(103)
    frames = [
        history(name, [*declining(flowing), *[0] * (130 - flowing)], start, water=5)
        for name, flowing in (("A", 100), ("B", 90))
    ]
    wells.ingest(pd.concat(frames))
    assert wells.list_wells().table["status"] == ["flowing", "shut in"] and len(marked()) == 60
    assert wells.forecast(by="field").table.values("date")[0] == start + timedelta(100)


@pytest.mark.parametrize("freq", ["D", "MS"])
def test_a_fall_of_the_whole_field_is_believed_from_its_second_period(history, declining, freq):
    frame = pd.concat(history(name, [*declining(40), 400, 410, 405], freq=freq) for name in "ABC")
    days = frame["date"].unique()
    for part in (days[:40], *days[40:, None]):
        wells.ingest(frame[frame["date"].isin(part)])
    assert wells.suspects().frame["date"].unique() == [days[40]]
    assert wells.show("A").history.series["gas"][-2:].tolist() == [410, 405]
