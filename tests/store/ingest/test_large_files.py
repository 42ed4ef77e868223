"""The ways in which a large file is read and stored give what a small one does."""

from pathlib import Path

import pandas as pd
import pytest

import wells
from wells.store import arranging
from wells.store.database import column, reading
from wells.store.ingest.reading import sheets
from wells.store.ingest.validating import staging

DAYS = pd.date_range("2020-01-01", periods=400)
PLAIN = "well,date,gas,water\n" + "".join(f"A,{day:%F},900,5\n" for day in DAYS)


@pytest.mark.parametrize("in_memory", [True, False])
def test_faults_far_down_a_file_keep_their_line_and_text(ingest, stored, monkeypatch, in_memory):
    if not in_memory:
        monkeypatch.setattr(staging, "_MOST_LINES_IN_MEMORY", 10)
    ingest(PLAIN + "B,2020-01-01,n/a,7\nB,2020-01-02,12.50,-3\nB,soon,8.25,1\nB,2020-01-04,lots,1\n\n\n")
    assert wells.set_aside(1).frame[["line", "text"]].values.tolist() == [
        [403, "B | 2020-01-02 | 12.50 | -3"],
        [404, "B | soon | 8.25 | 1"],
        [405, "B | 2020-01-04 | lots | 1"],
    ]
    assert stored().query("well == 'B'")[["gas", "water"]].fillna(-1).values.tolist() == [[-1, 7], [12.5, -1]]


def test_a_measurement_may_be_the_first_column_or_serve_two_fields(ingest, stored):
    ingest(
        "Qg,date,Qx\n900,2025-01-13,1\n890,2025-01-14,2\n", "W-1.psv", map={"gas": 1, "oil": 3, "water": 3}
    )
    assert stored()[["well", "gas", "water", "oil"]].values.tolist() == [
        ["W-1", 900, 1, 1],
        ["W-1", 890, 2, 2],
    ]


def test_a_thousands_separator_that_first_comes_late_is_read(ingest, totals):
    ingest(PLAIN + 'B,2020-01-01,"1,234.5",1\n')
    assert totals() == {"A": 360_000, "B": 1234.5}


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_the_encoding_is_told_from_where_it_first_shows(ingest, totals, monkeypatch, encoding):
    monkeypatch.setattr(sheets, "_BLOCK_BYTES", 512)
    monkeypatch.setattr(sheets, "_SAMPLE_BYTES", 2048)
    ingest(
        PLAIN.replace("water", "t (°C)") + "".join(f"Poço São João,{day:%F},2,1\n" for day in DAYS),
        saved_as=encoding,
    )
    assert totals() == {"A": 360_000, "Poço São João": 800}


@pytest.mark.parametrize("name", ["a[1]*.csv", "a\\b[1].csv", "plain.gz", "well=B/it's.csv"])
def test_a_files_name_is_no_pattern(ingest, totals, name):
    Path("well=B").mkdir()
    Path("a1.csv").write_text(PLAIN.replace("A,", "Z,"))
    ingest(PLAIN, name)
    assert totals() == {"A": 360_000}


def test_rows_that_are_put_in_order_stay_whole_and_can_be_undone(history, declining, stored, monkeypatch):
    monkeypatch.setattr(arranging, "MOST_LOOSE_ROWS", 700)
    monkeypatch.setattr(arranging, "_RUN", 500)
    frame = pd.concat([history(name, declining(400, seed).round()) for seed, name in enumerate("AB")])
    frame = frame.sort_values("date", kind="stable")
    wells.ingest(frame[:600])
    before = stored()
    wells.ingest(frame[598:])
    with reading(None) as connection:
        assert column(connection, "SELECT well_id FROM production LIMIT 250") == [1] * 250
    assert stored()["gas"].tolist() == frame.sort_values(["well", "date"])["gas"].tolist()
    wells.undo(2)
    pd.testing.assert_frame_equal(stored(), before)
