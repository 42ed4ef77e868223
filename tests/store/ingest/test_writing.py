"""What an ingest stores: restatements, units, provisional periods and undo."""

from datetime import date

import numpy as np
import pandas as pd
import pytest

import wells
from wells import WellsError

FIRST = "well,date,gas (Mcf),water (bbl)\nA,2024-01-05,100,10\nA,2024-01-06,90,9\n"
LATER = "well,date,gas (Mcf)\nA,2024-01-05,100\nA,2024-01-06,95\nB,2024-01-06,5\n"


def counts(result):
    return result.frame[["added", "restated", "unchanged", "set_aside"]].sum().tolist()


def test_the_same_file_twice_changes_nothing(ingest):
    ingest(FIRST)
    assert counts(ingest(FIRST)) == [0, 0, 2, 0]
    assert len(wells.imports().table) == 1


def test_a_restatement_replaces_a_value_and_blanks_no_other(ingest, stored):
    ingest(FIRST)
    assert counts(ingest(LATER, "later.csv")) == [1, 1, 1, 0]
    assert stored()[["gas", "water"]].values.tolist()[:2] == [[100, 10], [95, 9]]


def test_undo_leaves_no_trace_and_names_what_prevents_it(ingest, stored):
    ingest(FIRST)
    before, listed = stored(), wells.list_wells().frame
    ingest(LATER, "later.csv")
    with pytest.raises(WellsError, match="--undo 2"):
        wells.undo(1)
    wells.undo(2)
    pd.testing.assert_frame_equal(stored(), before)
    pd.testing.assert_frame_equal(wells.list_wells().frame, listed)
    wells.undo(1)
    assert len(wells.list_wells().table) == len(wells.state_units().table) == 0


def test_undo_restores_attributes(ingest):
    ingest("well,depth\nA,1\nB,2\n")
    ingest("well,Depth,pad\nA,5,P1\n", "later.csv")
    assert wells.show("A").attributes == {"depth": 5, "pad": "P1"}
    wells.undo(2)
    assert wells.show("A").attributes == {"depth": 1}


def test_a_dry_run_writes_nothing(ingest, db):
    ingest(FIRST)
    before = db.read_bytes()
    assert counts(ingest(LATER, dry_run=True)) == [1, 1, 1, 0]
    assert db.read_bytes() == before


def test_one_bad_file_stops_the_whole_ingest(tmp_path):
    (tmp_path / "a.csv").write_text(FIRST)
    (tmp_path / "b.csv").write_text("well,date,gas\nA,nonsense,1\n")
    with pytest.raises(WellsError):
        wells.ingest("a.csv", "b.csv")
    assert len(wells.list_wells().table) == 0


def test_stated_units_are_converted_and_unstated_ones_never_assumed(ingest, stored):
    ingest(FIRST)
    ingest("well,date,gas (e3m3)\nB,2024-01-06,1\n")
    assert stored()["gas"].iloc[-1] == pytest.approx(35.3147, rel=1e-5)
    with pytest.raises(WellsError, match="--unit gas=Mcf"):
        ingest("well,date,gas\nC,2024-01-06,1\n")
    ingest("well,date,gas\nC,2024-01-06,1\n", unit={"gas": "MMcf"}, save_as="scada")
    with pytest.raises(WellsError, match="states no unit"):
        ingest("well,date,gas\nC,2024-01-07,1\n")
    ingest("well,date,gas\nC,2024-01-07,1\n", source="scada")
    with pytest.raises(WellsError, match="saved source says MMcf"):
        ingest("well,date,gas (Mcf)\nD,2024-01-07,1\n", source="scada")
    assert stored()["gas"].tolist()[-2:] == pytest.approx([1000, 1000])


def test_unstated_units_can_be_named_later(ingest, stored):
    ingest("well,date,gas\nA,2024-01-06,1\n")
    with pytest.raises(WellsError, match="wells units gas=Mcf"):
        ingest(LATER)
    wells.state_units({"gas": "Mcf"})
    assert stored(units="metric")["gas"][0] == pytest.approx(28.3168, rel=1e-5)


def test_known_wells_that_jump_together_are_refused_until_confirmed(history):
    wells.ingest(pd.concat(history(name, [100.0] * 10) for name in "ABC"))
    jumped = pd.concat(history(name, [3500.0], "2020-01-11") for name in "ABC")
    with pytest.raises(WellsError, match="35 times higher"):
        wells.ingest(jumped)
    assert counts(wells.ingest(history("new", [1e5] * 3)))[0] == 3
    assert counts(wells.ingest(jumped, confirm_jump=True))[0] == 3


def test_daily_and_monthly_records_of_a_well_are_never_added(ingest):
    ingest(FIRST)
    assert counts(ingest("well,month,gas (Mcf)\nA,2024-01,190\nM,2024-01,7\n")) == [1, 0, 0, 1]
    assert counts(ingest("well,date,gas (Mcf)\nM,2024-01-15,1\n")) == [0, 0, 0, 1]
    assert counts(ingest("well,date,gas (Mcf),days on\nA,2024-02-01,2900,29\n")) == [0, 0, 0, 1]
    assert wells.list_wells().frame["gas_total"].tolist() == [190, 7]


def test_an_api_number_is_one_well_in_any_spelling(ingest):
    ingest("api,month,gas\n05-123-45678,2024-01,5\n")
    assert counts(ingest("api,month,gas\n512345678,2024-01,5\n", "excel.csv")) == [0, 0, 1, 0]


def test_a_partial_last_day_is_provisional_and_no_collapse(history):
    wells.ingest(pd.concat(history(name, np.append(100 + np.sin(np.arange(60)), 35)) for name in "ABC"))
    assert wells.list_wells().frame["provisional"].all()
    assert wells.forecast("A").frame["gas_p50"][0] > 95
    wells.ingest(pd.concat(history(name, [100.0], "2020-03-01") for name in "ABC"))
    assert not wells.list_wells().frame["provisional"].any()


def test_the_current_month_is_provisional(ingest):
    ingest(f"well,month,gas\nA,2020-01,9\nA,{date.today():%Y-%m},2\n")
    assert wells.list_wells().frame["provisional"][0]


@pytest.mark.parametrize("ending", ["csv", "parquet"])
@pytest.mark.parametrize("kind", ["production", "attributes"])
def test_an_export_round_trips(field, ingest, stored, ending, kind):
    ingest("well,month,gas (m3)\n=1+1,2024-01,0.1\n")
    ingest("well,pad\n=1+1,@home\n")
    wells.export(f"copy.{ending}", kind=kind)
    wells.ingest(f"copy.{ending}", db="copy.duckdb")
    pd.testing.assert_frame_equal(stored("copy.duckdb", kind=kind), stored(kind=kind), check_exact=True)
