"""What earlier releases stored opens whole."""

import gzip
from pathlib import Path

import pytest

import wells


def test_a_file_of_format_1_opens_whole(db, run):
    db.write_bytes(gzip.decompress(Path(__file__).with_name("format_1.duckdb.gz").read_bytes()))
    listed = wells.list_wells().frame
    assert listed[["well", "periods", "gas_total"]].values.tolist() == [["A", 100, 15051], ["M", 2, 17]]
    assert wells.show("A").attributes == {"pad": "P1", "depth": 2000}
    assert wells.eur("A").frame["basis"][0] == "own parameters"
    assert wells.forecast("A").frame["gas_p50"][0] == pytest.approx(100, rel=0.01)
    wells.set_decline("A", remove=True)
    assert "`wells train` renews it" in run("forecast", "A", "--model", 1).err
    assert wells.models().table["fault"] == ["outdated"]
    assert set(wells.metrics().frame["subject"]) >= {"gas 5", "gas 90"}
    assert "Learned task weights" in run("metrics", "--detail").out
    wells.undo(2)
    assert wells.list_wells().table["gas_total"] == [15050]


@pytest.fixture
def typed(db):
    """Simulated wells with types, scores, a search, own declines and three kinds of bad record."""
    db.write_bytes(gzip.decompress(Path(__file__).with_name("format_1_typed.duckdb.gz").read_bytes()))


def test_types_scores_searches_and_sources_are_kept(typed, history):
    assert wells.list_wells().frame["gas_total"].sum() == 10_840_418
    assert wells.show("W57").type.chances["high"] == 0.695
    metrics = wells.metrics()
    assert "`wells classify` renews it" in " ".join(metrics.notes)
    assert (len(metrics.table), len(metrics.comparison)) == (150, 12)
    assert wells.set_decline().table["basis"] == ["own fit window", "own parameters"]
    assert wells.train(tuned=True, preset="paper").models[0].card.settings.shared_units == 4
    wells.ingest(history("new", [1.0, 2.0], "2026-01-01"), source="scada")


def test_bad_records_that_were_already_stored_are_marked(typed):
    marks = wells.suspects().frame.groupby("well")["reason"].agg(["first", "size"])
    assert marks.values.tolist() == [["sentinel", 1], ["stray date", 1], ["provisional", 10]]
    (first, *_) = wells.forecast(by="field").table.records()
    assert str(first["date"]) == "2027-01-04" and first["gas_mean"] == pytest.approx(3500, rel=0.05)


def test_a_file_that_cannot_be_written_is_read_and_left_alone(typed, db, monkeypatch):
    before = db.read_bytes()
    monkeypatch.setattr("os.access", lambda path, mode: False)
    assert len(wells.suspects().table) == 12 and len(wells.eur().table) == 5
    assert db.read_bytes() == before


def test_a_file_of_format_2_keeps_its_confirmation_source_and_correction(db, history, totals):
    db.write_bytes(gzip.decompress(Path(__file__).with_name("format_2.duckdb.gz").read_bytes()))
    assert wells.suspects().table["confirmed"] == [True] and wells.imports().table["kind"] == ["ingest"] * 2
    gas = [100] * 10 + [5000] + [100] * 9 + [60] + [100] * 20  # as first sent, with one more day
    Path("inbox").mkdir()
    export = history("1H", gas, "2024-01-02", Lease="ALDER").rename(columns={"gas": "Qg"})
    export.to_csv("inbox/daily.csv", index=False)
    wells.ingest("inbox", source="scada")
    assert totals() == {"1H": 9000}
    wells.undo(3)
    wells.undo(2)
    assert totals() == {"1H": 8860}


def test_a_file_of_format_5_keeps_its_snapshot_events_and_limits(db):
    db.write_bytes(gzip.decompress(Path(__file__).with_name("format_5.duckdb.gz").read_bytes()))
    months, reserves = (wells.snapshot("budget", show=part).table for part in ("months", "reserves"))
    assert months["gas_mean"][:2].tolist() == [2600, 3000]
    assert reserves["gas_remaining_p50"][0] == pytest.approx(100 * (730.5 - 5) + 90 / 0.5 * 365.25)
    assert wells.variance("budget", "A").table["gas_variance"][0] == pytest.approx(190, abs=0.1)
    assert wells.event().table["note"] == ["compressor"] and wells.limits().table["limit_per_day"] == [10]
    assert wells.set_decline().table["plateau_months"] == [24]
