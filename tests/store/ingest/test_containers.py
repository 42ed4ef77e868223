"""What workbooks, archives, Parquet files and DataFrames hide or encode."""

import json
import zipfile
from datetime import date, timedelta
from pathlib import Path

import duckdb
import openpyxl
import pandas as pd
import pytest

import wells
from wells import WellsError


def test_a_hidden_sheet_is_read_only_by_name(workbook, totals):
    sheets = {
        name: [["well", "date", "gas"], ["A", date(2024, 1, 5), gas]]
        for name, gas in (("now", 9), ("old", 7))
    }
    book = openpyxl.load_workbook(workbook("book.xlsx", **sheets))
    book["old"].sheet_state = "hidden"
    book.save("book.xlsx")
    assert "it is hidden" in wells.ingest("book.xlsx").notes[0] and totals() == {"A": 9}
    wells.ingest("book.xlsx", sheet="old")
    assert totals() == {"A": 7}


def test_error_cells_are_set_aside_and_durations_are_hours(workbook, stored):
    rows = [["A", date(2024, month, 1), 9, timedelta(hours=600, minutes=30)] for month in range(1, 6)]
    rows[1][2], rows[2][0] = "#REF!", "#VALUE!"
    wells.ingest(workbook("book.xlsx", Sheet1=[["well", "date", "gas", "days on"], *rows]))
    assert stored()[["well", "hours on"]].values.tolist() == [["A", 600.5]] * 3
    assert wells.set_aside(1).table["reason"] == [
        'gas "#REF!" is not a number',
        "no well id, or a summary row",
    ]


def test_a_zip_members_name_is_in_its_writers_encoding(totals):
    with zipfile.ZipFile("wells.zip", "w") as archive:
        archive.writestr("XXXX.csv", "date,gas\n2024-03-14,1\n")
    Path("wells.zip").write_bytes(Path("wells.zip").read_bytes().replace(b"XXXX", "苏井".encode("gbk")))
    with pytest.raises(WellsError, match="--encoding"):
        wells.ingest("wells.zip")
    wells.ingest("wells.zip", encoding="gb18030")
    assert totals() == {"苏井": 1}


def test_partitioned_parquet_has_its_folders_as_columns(totals):
    rows = (
        "SELECT well, 2024 AS year, month, 9 AS gas FROM unnest(['A/1', '007']) t(well), range(1, 3) u(month)"
    )
    duckdb.sql(f"COPY ({rows}) TO 'lake' (FORMAT parquet, PARTITION_BY (well, year))")
    wells.ingest("lake")
    assert totals() == {"007": 18, "A/1": 18}


def test_pandas_periods_and_timedeltas(stored):
    months = pd.period_range("2024-01", periods=2, freq="M")
    wells.ingest(pd.DataFrame({"well": "A", "gas": 9, "time on": pd.Timedelta(hours=30)}, index=months))
    kinds = {"month": "period[M]", "time on": "timedelta64[ns]"}
    noted = json.dumps(
        {"columns": [{"field_name": name, "numpy_type": kind} for name, kind in kinds.items()]}
    )
    row = f"SELECT 'B' AS well, {months[0].ordinal}::BIGINT AS month, 9 AS gas, 108e12::BIGINT AS \"time on\""
    duckdb.sql(f"COPY ({row}) TO 'pandas.parquet' (FORMAT parquet, KV_METADATA {{pandas: '{noted}'}})")
    wells.ingest("pandas.parquet")
    assert stored()[["date", "hours on"]].values.tolist() == [
        ["2024-01-01", 30],
        ["2024-02-01", 30],
        ["2024-01-01", 30],
    ]


def test_a_parquet_file_that_is_written_anew_is_read_anew(history, totals):
    for name in ("A", "B"):
        wells.ingest(history(name, [1.0, 2.0]), db=f"{name}.duckdb")
        wells.export("daily.parquet", db=f"{name}.duckdb")
        assert wells.ingest("daily.parquet").frame["added"].sum() == 2
    assert totals() == {"A": 3, "B": 3}
