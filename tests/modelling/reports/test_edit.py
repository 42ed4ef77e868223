"""Each edit does what it says, is logged, and can be undone."""

import pandas as pd
import pytest

import wells
from wells import UsageError, WellsError


@pytest.fixture(autouse=True)
def three_wells(ingest, history, declining, built_once, db):
    def build():
        spiked = declining(40).round()
        spiked[20] *= 20
        frames = [
            history("A", declining(40).round(), water=5),
            history("B", spiked),
            history("Bee", [850.0], "2020-02-10"),
        ]
        wells.ingest(*frames, unit={"gas": "Mcf"})
        ingest("well,depth,pad\nA,2000,P1\nB,2100,\nBee,2200,P2\nplanned,,P3\n")

    built_once(build, db)


@pytest.fixture
def everything(stored):
    def everything():
        tables = (
            stored(),
            stored(kind="attributes"),
            wells.list_wells().frame,
            wells.suspects().frame,
            wells.state_units().frame,
        )
        return [table.to_csv() for table in tables]

    return everything


EDITS = [
    "rename A Alder",
    "merge Bee B",
    "merge B planned",
    "merge A B --overlap replace",
    "delete B planned",
    "set B gas=900 oil=3 --on 2020-01-21",
    "set A gas=850 --on 2020-02-10",
    "set Bee gas= --on 2020-02-10",
    "set A depth= zone=Upper",
    "confirm B",
    "remove-attribute pad",
]


@pytest.mark.parametrize("confirmed", [False, True])
@pytest.mark.parametrize("line", EDITS)
def test_an_edit_is_logged_and_undone_without_a_trace(run, everything, line, confirmed):
    if confirmed and not line.startswith("confirm"):
        wells.confirm_readings("B")
    before = everything()
    ran = run("edit", *line.split())
    last = wells.imports().table.records()[-1]
    assert ran.code == 0 and f"--undo {last['id']}" in ran.err and last["kind"] == "edit"
    assert everything() != before
    assert run("imports", "--undo", last["id"]).code == 0 and everything() == before


def test_an_old_id_keeps_pointing_to_its_well(history, totals):
    before = totals()
    wells.rename_well("A", "Alder 1")
    wells.merge_wells("Bee", "B")
    wells.ingest(*(history(name, [800], "2020-02-11") for name in ("a", "Bee")), unit={"gas": "Mcf"})
    assert totals() == {"Alder 1": before["A"] + 800, "B": before["B"] + 1650, "planned": 0}
    assert wells.show("A").frame["well"][0] == "Alder 1"
    assert wells.show("B").attributes == {"depth": 2100, "pad": "P2"}
    with pytest.raises(WellsError, match="--undo 5"):
        wells.undo(4)


def test_a_renamed_well_keeps_its_decline_and_type(typed_field):
    wells.set_decline("TG-001", qi=100, di=0.2, b=0)
    kind = wells.list_wells(where="well=TG-001").frame["type"][0]
    number = wells.rename_well("TG-001", "Alder").number
    assert wells.list_wells(where="well=Alder").frame["type"][0] == kind
    assert wells.classify("Alder", folds=1).frame["type_source"][0] == "cluster"
    assert wells.set_decline().table["well"] == ["Alder"]
    wells.undo(number)
    assert wells.set_decline().table["well"] == ["TG-001"]


def test_types_outlast_a_deleted_or_merged_well(typed_field, run):
    wells.delete_wells("TG-001")
    wells.merge_wells("TG-002", "TG-003", overlap="keep")
    for command in ("classify", "list", "type-curves", "cluster"):
        assert not {"TG-001", "TG-002"} & set(run(command, "--format", "csv").frame.get("well", ()))


def test_overlapping_wells_merge_only_as_told(stored):
    gas = stored().groupby("well")["gas"].sum()
    with pytest.raises(WellsError, match="--overlap keep"):
        wells.merge_wells("B", "A")
    wells.merge_wells("B", "A", overlap="replace")
    assert stored().query("well == 'A'")[["gas", "water"]].sum().tolist() == [gas["B"], 200]


def test_a_value_is_set_in_any_units_and_screened_anew(stored):
    result = wells.set_values("B", {"gas": 25485.1619328}, on="2020-01-21", units="metric")
    assert stored().set_index(["well", "date"])["gas"]["B", "2020-01-21"] == pytest.approx(900)
    assert "gas was" in result.notes[0] and len(wells.suspects().table) == 0
    assert "Now suspect" in wells.set_values("A", {"gas": 99999}, on="2020-01-05").notes[1]


def test_a_blanked_record_is_not_brought_back_by_the_next_export(history, totals):
    wells.set_values("Bee", {"gas": None}, on="2020-02-10")
    wells.ingest(history("Bee", [850.0, 840.0], "2020-02-10"), unit={"gas": "Mcf"})
    assert totals()["Bee"] == 840


def test_a_correction_outlasts_another_and_a_merge(history, stored):
    for gas in (700, 710):
        wells.set_values("Bee", {"gas": gas}, on="2020-02-10")
    wells.merge_wells("Bee", "B")
    wells.ingest(history("Bee", [850.0, 840.0], "2020-02-10"), unit={"gas": "Mcf"})
    assert stored().query("well == 'B'")["gas"].tolist()[-2:] == [710, 840]


def test_an_edit_of_a_well_that_is_gone_waits_for_its_return():
    blanked = wells.set_values("A", {"gas": None, "water": None}, on="2020-01-05").number
    deleted = wells.delete_wells("A").number
    with pytest.raises(WellsError, match=f"--undo {deleted}"):
        wells.undo(blanked)


def test_a_new_name_that_has_brought_rows_still_finds_them_after_the_undo(history, totals):
    number = wells.rename_well("A", "Alder").number
    wells.ingest(history("Alder", [800.0], "2020-02-10"), unit={"gas": "Mcf"})
    wells.undo(number)
    wells.ingest(history("Alder", [800.0, 800.0], "2020-02-10"), unit={"gas": "Mcf"})
    assert list(totals()) == ["A", "B", "Bee", "planned"]


def test_undoing_a_restatement_brings_the_confirmation_back(history):
    wells.confirm_readings("B")
    wells.undo(wells.ingest(history("B", [900.0], "2020-01-21"), unit={"gas": "Mcf"}).number)
    assert wells.suspects().table["confirmed"] == [True]


def test_a_deleted_well_that_came_back_blocks_the_undo(history):
    number = wells.delete_wells("A").number
    wells.ingest(history("A", [800.0], "2020-02-11"), unit={"gas": "Mcf"})
    with pytest.raises(WellsError, match="stored A anew"):
        wells.undo(number)
    with pytest.raises(WellsError, match=f"--undo {number}"):
        wells.undo(1)


@pytest.mark.parametrize(
    ("edit", "error", "words"),
    [
        (lambda: wells.rename_well("A", "b"), WellsError, "wells edit merge"),
        (lambda: wells.rename_well("A", " "), UsageError, "printable"),
        (lambda: wells.merge_wells("A", "a"), WellsError, "already"),
        (lambda: wells.delete_wells([]), UsageError, "Name the wells"),
        (lambda: wells.delete_wells(["A", "Z"]), WellsError, "no well 'Z'"),
        (lambda: wells.set_values("A", {"gas": 5}), UsageError, "--on DATE"),
        (lambda: wells.set_values("A", {"gas": "-5"}, on="2020-01-05"), UsageError, "Give a number"),
        (lambda: wells.set_values("A", {"gas": "1,5"}, on="2020-01-05"), UsageError, "Give a number"),
        (lambda: wells.set_values("A", {"hours": 90}, on="2020-01-05"), WellsError, "24 hours"),
        (lambda: wells.set_values("A", {"depth": "deep"}), WellsError, "holds numbers"),
        (lambda: wells.remove_attributes("colour"), WellsError, "no attribute"),
    ],
)
def test_a_refused_edit_changes_nothing(everything, edit, error, words):
    before = everything()
    with pytest.raises(error, match=words):
        edit()
    assert everything() == before and len(wells.imports().table) == 2


def test_a_daily_and_a_monthly_well_do_not_merge(history):
    wells.ingest(pd.concat([history("M", [9.0] * 3, freq="MS")]), unit={"gas": "Mcf"})
    with pytest.raises(WellsError, match="one or the other"):
        wells.merge_wells("M", "A")


@pytest.mark.parametrize("line", ["imports --undo 1", "edit confirm A", "models --pin 1", "units gas=Mcf"])
def test_a_mistyped_database_is_not_created(run, tmp_path, line):
    ran = run("--db", db := tmp_path / "mistyped.duckdb", *line.split())
    assert ran.code == 1 and "There is no database" in ran.err and not db.exists()
