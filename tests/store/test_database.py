"""The file stays whole: formats, locks and failures."""

import resource
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait

import duckdb
import numpy as np
import pandas as pd
import pytest

import wells
from wells import WellsError
from wells.store import database, schema

FIRST = "well,date,gas (Mcf),water (bbl)\nA,2024-01-05,100,10\nA,2024-01-06,90,9\n"
WELLS = [sys.executable, "-m", "wells.cli"]


@pytest.mark.parametrize("kind", ["text", "foreign", "newer"])
def test_other_files_are_refused_untouched(ingest, db, kind):
    if kind == "text":
        db.write_text(FIRST)
    else:
        if kind == "newer":
            ingest(FIRST)
        with duckdb.connect(db) as connection:
            connection.execute(
                "UPDATE wells_format SET version = 99" if kind == "newer" else "CREATE TABLE t (x INT)"
            )
    before = db.read_bytes()
    with pytest.raises(WellsError, match="Upgrade" if kind == "newer" else "wells database"):
        ingest(FIRST)
    assert db.read_bytes() == before


def test_an_older_file_is_migrated_whole_or_not_at_all(ingest, monkeypatch):
    ingest(FIRST)
    released = list(schema.MIGRATIONS)
    monkeypatch.setattr(schema, "MIGRATIONS", [*released, "DELETE FROM wells; SELECT missing"])
    with pytest.raises(duckdb.Error):
        wells.list_wells()
    monkeypatch.setattr(schema, "MIGRATIONS", [*released, "CREATE TABLE added (x INT)"])
    assert wells.list_wells().table["gas_total"] == [190]
    with database.reading(None) as connection:
        assert database.rows(connection, "FROM added") == []


def test_a_damaged_file_is_named(field, run):
    with open(field, "r+b") as file:
        file.seek(20_000)
        file.write(b"\xff" * 600_000)
    for line in (["list"], ["forecast"], ["models", "--pin", 1]):
        ran = run(*line)
        assert ran.code == 1 and "restore a copy" in ran.err


def test_a_swallowed_failure_does_not_pass_for_a_commit(ingest):
    ingest(FIRST)
    with pytest.raises((WellsError, duckdb.Error)), database.writing(None) as connection:
        connection.execute("DELETE FROM wells")
        with pytest.raises(duckdb.Error):
            connection.execute("INSERT INTO units VALUES (NULL, NULL)")
    assert len(wells.list_wells().table) == 1


def test_two_ingests_and_a_reader_at_once(tmp_path):
    for name in "AB":
        (tmp_path / f"{name}.csv").write_text(FIRST.replace("A,", f"{name},"))
    lines = [["ingest", "A.csv"], ["ingest", "B.csv"], ["list"]]
    assert [each.wait() for each in [subprocess.Popen(WELLS + line) for line in lines]] == [0, 0, 0]
    assert wells.list_wells().table["well"] == ["A", "B"]


def test_a_held_file_names_its_holder(ingest, db, monkeypatch):
    ingest(FIRST)
    monkeypatch.setenv("WELLS_WAIT", "0.1")
    with duckdb.connect(db):
        ran = subprocess.run([*WELLS, "list"], capture_output=True, text=True)
    assert ran.returncode == 1 and "PID" in ran.stderr


def test_a_write_that_runs_out_of_room_stores_all_or_nothing(ingest, history, db):
    ingest(FIRST)
    gas = np.random.default_rng(0).random((40, 5000))
    pd.concat(history(f"W{k}", own, "2000-01-01") for k, own in enumerate(gas)).to_csv("big.csv", index=False)
    wells.ingest("big.csv", unit={"gas": "Mcf"}, db="big.duckdb")
    wells.export("big.parquet", db="big.duckdb")
    room = db.stat().st_size
    ran = subprocess.run(
        [*WELLS, "ingest", "big.parquet"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        capture_output=True,
        text=True,
    )
    assert "Traceback" not in ran.stderr
    assert sum(wells.list_wells().table["periods"]) == (200_002 if ran.returncode == 0 else 2)


def test_ctrl_c_during_a_query_is_a_keyboard_interrupt():
    code = """
import os, signal, threading
from wells.store.database import workspace
signal.signal(signal.SIGINT, signal.default_int_handler)
with workspace() as connection:
    threading.Timer(0.1, os.kill, [os.getpid(), signal.SIGINT]).start()
    while True:
        connection.execute("SELECT sum(range) FROM range(100_000_000)").fetchall()
"""
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=60)
    assert ran.stderr.splitlines()[-1] == "KeyboardInterrupt"


def test_threads_read_side_by_side_and_a_writer_waits_for_them(ingest, db):
    ingest(FIRST)
    with ThreadPoolExecutor() as pool:
        with database.reading(db) as connection:
            assert pool.submit(wells.list_wells).result(timeout=30).table["well"] == ["A"]
            renaming = pool.submit(wells.rename_well, "A", "B")
            assert not wait([renaming], timeout=0.3).done
            assert database.column(connection, "SELECT name FROM wells") == ["A"]
        renaming.result(timeout=30)
    assert wells.list_wells().table["well"] == ["B"]
    assert subprocess.run([*WELLS, "edit", "rename", "B", "C"], timeout=30).returncode == 0
