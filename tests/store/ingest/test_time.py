"""A row replaces only a period of its own length, and parts of a day add up."""

import os
import subprocess
import sys

import duckdb
import pandas as pd
import pytest

import wells
from wells import WellsError


@pytest.mark.parametrize(
    "rows", ["A,2024-09-30,900", "A,2024-09-01,900", "A,2024-09-01,900\nA,2024-09-30,900"]
)
def test_a_day_never_overwrites_a_month(ingest, history, totals, rows):
    wells.ingest(history("A", [27300] * 9, "2024-01-01", "MS"))
    try:
        assert ingest(f"well,date,gas\n{rows}\n").frame["added"][0] == 0
    except WellsError as refusal:
        assert "--cadence daily" in str(refusal)
    assert totals() == {"A": 9 * 27300}


def test_a_month_never_overwrites_a_day_and_one_period_of_the_right_size_needs_no_option(
    ingest, history, totals
):
    wells.ingest(history("D", [900] * 40, "2024-01-01"), history("M", [27000] * 3, "2024-01-01", "MS"))
    with pytest.raises(WellsError, match="a whole month"):
        ingest("well,date,gas\nD,2024-02-01,26000\n")
    with pytest.raises(WellsError, match="one day"):
        ingest("well,date,gas rate\nM,2024-03-31,900\n")
    with pytest.raises(WellsError, match="a whole month"):
        ingest(
            "well,date,gas\nD,2024-01-01,27000\nD,2024-02-01,26000\n"
            + "".join(f"E,2024-01-0{k},9\n" for k in (1, 2, 3))
        )
    ingest("well,date,gas\nD,2024-02-01,800\nM,2024-04-01,26000\n")
    assert totals() == {"D": 35900, "M": 107000}


@pytest.mark.parametrize("cuts", [[54], [1], [48, 49, 50], [3, 30, 95]])
@pytest.mark.parametrize("header", ["gas", "gas (Mcf/d)"])
def test_hours_add_up_across_files(history, stored, cuts, header):
    hours = history("A", [100.0 + hour for hour in range(96)], "2020-01-05", "h").rename(
        columns={"gas": header}
    )
    for start, stop in zip([0, *cuts], [*cuts, 96], strict=True):
        wells.ingest(hours[start:stop])
    days = hours[header].groupby(hours.index // 24)
    assert stored()["gas"].tolist() == pytest.approx(
        (days.sum() if header == "gas" else days.mean()).tolist()
    )
    assert not stored()["provisional"].any()


def test_a_rate_holds_until_the_next_reading(ingest, totals):
    result = ingest(
        "well,time,gas rate\nA,2024-01-05 00:00,240\nA,2024-01-05 23:00,0\nA,2024-01-05 23:10,0\n"
    )
    assert totals() == {"A": 230} and result.frame["gas_total"][0] <= 240


def test_an_hour_that_is_sent_again_replaces_that_hour_and_can_be_undone(history, totals):
    wells.ingest(history("A", [10] * 30, freq="h"))
    assert wells.list_wells().frame["provisional"][0]
    wells.ingest(history("A", [10] * 21, "2020-01-02 03:00", "h"))
    wells.ingest(history("A", [40], "2020-01-01 05:00"))
    assert totals() == {"A": 510}
    wells.undo(3)
    wells.ingest(history("A", [20], "2020-01-01 06:00"))
    assert totals() == {"A": 490}


def test_part_of_a_day_never_replaces_a_whole_one_but_a_whole_day_replaces_parts(history, totals):
    wells.ingest(history("A", [240] * 3))
    assert wells.ingest(history("A", [11] * 6, "2020-01-02 06:00", "h")).frame["set_aside"][0] == 6
    wells.ingest(history("A", [11] * 24, "2020-01-02", "h"))
    assert totals() == {"A": 744}
    wells.ingest(history("A", [250], "2020-01-02"))
    assert totals() == {"A": 730}


@pytest.mark.parametrize(("rule", "gas"), [("sum", 31), ("last", 21)])
def test_a_days_one_reading_at_another_time_is_a_question(history, totals, rule, gas):
    wells.ingest(history("A", [10, 10], "2020-01-05 06:00"))
    with pytest.raises(WellsError, match="another time of day"):
        wells.ingest(later := history("A", [11], "2020-01-06 18:00"))
    wells.ingest(later, repeats=rule)
    assert totals() == {"A": gas}


@pytest.mark.parametrize(("column", "parts"), [("shift", ["Day", "Night"]), ("hour", [6, 18])])
def test_shifts_and_numbered_hours_add_up_across_files(ingest, totals, column, parts):
    ingest(f"well,date,{column},gas\n" + "".join(f"A,2024-01-04,{part},5\n" for part in parts))
    for part, gas in zip([*parts, parts[0]], (5, 6, 7), strict=True):
        ingest(f"well,date,{column},gas\nA,2024-01-05,{part},{gas}\n")
    assert totals() == {"A": 23}


def test_dates_are_as_written_whatever_the_machines_zone(stored):
    starts = """
        SELECT 'A' AS well, make_timestamptz(2024, m, 1, 0, 0, 0, 'UTC') AS date, 9 AS gas
        FROM range(1, 4) t(m)
    """
    duckdb.sql(starts).write_parquet("zoned.parquet")
    command = [sys.executable, "-m", "wells.cli", "ingest", "zoned.parquet"]
    subprocess.run(command, check=True, capture_output=True, env=os.environ | {"TZ": "America/Chicago"})
    days = pd.date_range("2024-01-05", periods=2, tz="Asia/Shanghai")
    wells.ingest(pd.DataFrame({"well": "B", "date": days, "gas": 1}))
    assert stored().groupby("well")["date"].min().tolist() == ["2024-01-01", "2024-01-05"]


def test_rates_at_irregular_dates_are_refused_unless_they_correct_days(ingest, history, totals):
    tests = "well,date,gas rate\n" + "".join(
        f"A,2020-{day},90\n" for day in ("01-09", "02-01", "02-25", "03-01")
    )
    with pytest.raises(WellsError, match="irregular dates"):
        ingest(tests)
    wells.ingest(history("A", [100] * 70))
    ingest(tests)
    assert totals() == {"A": 6960}


def test_a_periods_own_end_shows_its_length_and_its_date_order(ingest, stored):
    header = "well,gas,period start date,period end date\n"
    with pytest.raises(WellsError, match="periods of 182 days"):
        ingest(header + "A,9,01/01/2020,06/30/2020\n")
    ingest(header + "A,9,04/01/2020,04/30/2020\n")
    assert stored().iloc[0].tolist()[1:3] == ["2020-04-01", "monthly"]


def test_dates_in_both_orders_are_refused_however_evenly_they_split(ingest):
    with pytest.raises(wells.WellsError, match="mixes date orders"):
        ingest("well,date,gas\nA,13/01/2024,1\nA,01/14/2024,1\n")
