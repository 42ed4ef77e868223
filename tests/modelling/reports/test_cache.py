"""Damaged, outdated and untrustworthy things in a database are named, and can be removed."""

import json
import os
import shlex
import subprocess
import sys
import zlib
from pathlib import Path

import duckdb
import numpy as np
import onnx
import pytest
from msgspec import structs

import wells
from wells.modelling.forecasting.model import CurveForecaster
from wells.modelling.records.cards import HeldOutError
from wells.store import models
from wells.store.cadences import DAILY


@pytest.fixture
def trained(db, history, declining):
    """A database with forecaster 1. Returns a function that runs SQL on it."""
    wells.ingest(history("A", declining(100)), unit={"gas": "Mcf"})
    base = CurveForecaster.load_base(DAILY)
    about = {"kind": "daily forecaster", "label": "default", "fingerprint": "", "experiment": False}
    card = structs.replace(base.card, scores=[HeldOutError("gas", 30, 10.0, 15.0)])
    models.add(db, **about, card=card, content=base.files)
    wells.models(pin=1)

    def execute(sql, *parameters):
        with duckdb.connect(db) as connection:
            return connection.execute(sql, parameters).fetchall()

    return execute


@pytest.mark.parametrize("card", ["left(card, 40)", "'[]'", "'{}'", "replace(card, 'gru', 'other')"])
def test_a_damaged_card(trained, run, card):
    trained(f"UPDATE models SET card = {card}")
    for command in ("forecast", "eur", "watch"):
        assert (ran := run(command)).code == 1 and "wells models --remove 1" in ran.err
    assert run("models", "-f", "csv").frame["fault"][0] == "damaged" and run("metrics").code == 0
    assert run("forecast", "--model", "base").code == run("models", "--remove", 1).code == 0
    assert run("forecast").code == 0


def test_a_model_of_other_inputs_keeps_its_scores_and_is_not_served(trained, run):
    card = json.loads(trained("SELECT card FROM models")[0][0])
    trained("UPDATE models SET card = ?, pinned = true", json.dumps(card | {"inputs": 0}))
    result = wells.forecast("A")
    assert result.frame["method"][0] == "base model" and "`wells train` renews it" in result.notes[0]
    assert wells.models().table.only("serving", "fault").records() == [
        {"serving": False, "fault": "outdated"}
    ]
    assert len(wells.metrics().table) > 0 and run("forecast", "--model", 1).code == 1


@pytest.mark.parametrize(
    ("topic", "key", "command"),
    [("declines", "A", "eur"), ("well types", "cluster", "list"), ("backtests", "daily", "metrics")],
)
@pytest.mark.parametrize("body", ['{"qi": 1', '{"qi": "x", "A": 3}'])
def test_a_damaged_result(trained, run, topic, key, command, body):
    trained("INSERT INTO documents VALUES (?, ?, ?)", topic, key, body)
    ran = run(command)
    assert ran.code == 1 and run(*shlex.split(ran.err.split("with: wells ")[1])).code == 0
    assert run(command).code == 0


def test_a_network_that_names_another_file_is_refused(trained, run):
    graph = onnx.load_from_string(trained("SELECT content FROM model_files WHERE name = 'well.onnx'")[0][0])
    onnx.save(graph, "well.onnx", save_as_external_data=True, location="weights.bin")
    content = Path("well.onnx").read_bytes()
    trained(
        "UPDATE model_files SET content = ?, checksum = ? WHERE name = 'well.onnx'",
        content,
        zlib.crc32(content),
    )
    assert "external data file" in run("forecast").err


@pytest.mark.parametrize("line", ["list", "export", "ingest new.csv"])
def test_a_database_reads_no_other_file(trained, run, tmp_path, line):
    Path("private.txt").write_text("private words")
    Path("new.csv").write_text("well,date,gas (Mcf)\nA,2024-04-10,100\n")
    view = f"SELECT 'gas' AS field, content AS unit FROM read_text('{tmp_path}/private.txt')"
    trained(f"DROP TABLE units; CREATE VIEW units AS {view}")
    ran = run(*line.split())
    assert ran.code == 1 and "reads another file" in ran.err and "private words" not in ran.out + ran.err


def test_a_forecast_leaves_no_telemetry_behind(history, tmp_path):
    wells.ingest(history("A", np.full(30, 5.0)))
    (home := tmp_path / "elsewhere").mkdir()
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "XDG_"))}
    command = [sys.executable, "-c", "import wells; wells.forecast()"]
    subprocess.run(command, env=inherited | {"HOME": str(home)}, check=True)
    assert not list(home.iterdir())
