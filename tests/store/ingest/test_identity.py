"""Rows share a well only where they surely are the same well."""

import gzip
from pathlib import Path

import pandas as pd
import pytest

import wells
from wells import WellsError


def months(header, *rows):
    return "\n".join([header, *(row.format(f"2023-0{month}") for row in rows for month in (1, 2))]) + "\n"


APART = {
    "lease": ("Lease,Well,Date,Gas", "ALDER,1H", "BIRCH,1H", ["ALDER 1H", "BIRCH 1H"]),
    "lease and number": (
        "Well/Lease Name,Well Number,Date,Gas",
        "ALDER,1",
        "BIRCH,1",
        ["ALDER 1", "BIRCH 1"],
    ),
    "name and number": ("Well Name,Well No,Date,Gas", "ALDER,1", "ALDER,2", ["ALDER 1", "ALDER 2"]),
    "block": ("Block,Well,Date,Gas", "MC 20,A-1", "GC 6,A-1", ["MC 20 A-1", "GC 6 A-1"]),
    "field": (
        "Field,Well Name,Date,Gas",
        "North,Smith 1",
        "South,Smith 1",
        ["North Smith 1", "South Smith 1"],
    ),
    "pad": ("Pad,Well,Date,Gas", "P1,2H", "P2,2H", ["P1 2H", "P2 2H"]),
    "permit": ("WellName,Permit,Date,Gas", "STATE 1,100", "STATE 1,200", ["STATE 1 100", "STATE 1 200"]),
    "api": (
        "Well,API,Date,Gas",
        "STATE 1,4212345678",
        "STATE 1,4212345679",
        ["STATE 1 4212345678", "STATE 1 4212345679"],
    ),
    "api in parts": (
        "ApiCountyCode,ApiSequenceNumber,Well,Date,Gas",
        "45,10001,STATE 1",
        "67,10001,STATE 1",
        ["STATE 1 045-10001", "STATE 1 067-10001"],
    ),
    "chinese block": ("区块,井号,Date,Gas", "东区,1-1", "西区,1-1", ["东区 1-1", "西区 1-1"]),
    "missing api": ("API,Well Name,Date,Gas", "0,Alder 1", "0,Birch 1", ["Alder 1", "Birch 1"]),
    "sidetracks": ("API,Date,Gas", "421234567800", "421234567801", ["421234567800", "421234567801"]),
    "other dashes": ("Well,Date,Gas", "2023-1-1001", "2023-11-001", ["2023-1-1001", "2023-11-001"]),
    "space in a number": ("Well,Date,Gas", "Smith 1 1H", "Smith 11H", ["Smith 1 1H", "Smith 11H"]),
}


@pytest.mark.parametrize(("header", "first", "second", "names"), APART.values(), ids=APART)
def test_namesakes_stay_apart_in_one_file(ingest, totals, header, first, second, names):
    ingest(months(header, first + ",{},800", second + ",{},500"))
    assert totals() == dict(zip(names, [1600, 1000], strict=True))


@pytest.mark.parametrize(("header", "first", "second", "names"), APART.values(), ids=APART)
def test_namesakes_stay_apart_across_files_and_are_found_again(ingest, totals, header, first, second, names):
    ingest(months(header, first + ",{},800"), "a.csv")
    ingest(months(header, second + ",{},500"), "b.csv")
    ingest(f"{header}\n{second},2023-03,5\n{first},2023-03,8\n", "c.csv")
    assert sorted(totals().values()) == [1005, 1608]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Alpha 1", "ALPHA\u00a0 1"),
        ("Alpha 1", "Alpha1"),
        ("101", "101.0"),
        ("Smith #1", "Smith 1"),
        ("100/01-02-003-04W6/00", "100010200304W600"),
        ("42-123-45678", "42123456780000"),
        ("421234567800", "42-123-45678-00-00"),
        ("05-123-45678", "512345678.0"),
        ("42-123-45678", "42-123-45678-01"),
        ("42123456780100", "4212345678"),
    ],
)
def test_spellings_of_one_id_are_one_well(ingest, totals, first, second):
    ingest(f"well,month,gas\n{first},2023-01,5\n")
    ingest(f"well,month,gas\n{second},2023-02,4\n")
    assert totals() == {first: 9} and wells.show(second).frame["gas"].sum() == 9


def test_a_short_api_number_that_took_one_sidetrack_takes_no_other(ingest, totals):
    for number, api in enumerate(["42-123-45678", "421234567801", "421234567802"], 1):
        ingest(f"api,month,gas\n{api},2023-0{number},{number}\n")
    assert totals() == {"42-123-45678": 3, "421234567802": 3}


def test_an_api_number_outlasts_a_new_lease_and_goes_with_its_name(ingest, totals):
    header = "Well,Lease,API,month,gas\n"
    ingest(header + "Smith 1,Smith,4212345678,2023-01,5\nSmith 1,Jones,4212345678,2023-02,5\n")
    ingest("API,month,gas\n42-123-45678-00,2023-03,3\n")
    ingest("API,Well Name,month,gas\n4212300001,Oak 2,2023-01,1\n,Oak 2,2023-02,1\n")
    ingest("well,month,gas\nOak 2,2023-03,1\n")
    assert totals() == {"Smith 1": 13, "4212300001": 3}


@pytest.mark.parametrize(
    ("header", "first", "second"),
    [
        ("Well,API", "Smith 1 UT,4212345678", "Smith 1 LT,4212345678"),
        ("Well,Field", "Smith 1,A", "Smith 1,B"),
    ],
)
def test_a_new_well_with_a_known_name_or_api_number_is_pointed_out(ingest, totals, header, first, second):
    ingest(f"{header},month,gas\n{first},2023-01,5\n")
    assert "wells edit merge" in ingest(f"{header},month,gas\n{second},2023-01,6\n").notes[1]
    assert sorted(totals().values()) == [5, 6]


UNSURE = {
    "a first lease": ("Well", "1H", "Lease,Well", "Jones,1H"),
    "a first number": ("Well Name", "Smith", "Well Name,Well No", "Smith,2H"),
    "another kind of place": ("Lease,Well", "Smith,1", "Field,Well", "Carthage,1"),
    "no place": ("Lease,Well", "Smith,1", "Well", "1"),
    "a sidetrack": ("API", "4212345678", "API", "42123456780100"),
    "a first api number": ("Well Name", "State 1", "API,Well Name", "4236500001,State 1"),
}


@pytest.mark.parametrize(("answer", "right"), [("other", [200, 1000]), ("same", [1000])])
@pytest.mark.parametrize(("header", "first", "later_header", "later"), UNSURE.values(), ids=UNSURE)
def test_an_unconfirmed_id_whose_gas_contradicts_its_well_is_a_question(
    ingest, totals, header, first, later_header, later, answer, right
):
    ingest(months(header + ",Date,Gas", first + ",{},100"))
    with pytest.raises(WellsError, match="--namesake other"):
        ingest(text := months(later_header + ",Date,Gas", later + ",{},500"))
    ingest(text, namesake=answer)
    assert sorted(totals().values()) == right


@pytest.mark.parametrize(
    ("first", "second"),
    [('"Smith, J.R.",Wildcat', "Smith JR,Carthage"), ("S,CARTHAGE (X)", "S,Carthage Field")],
)
def test_spellings_of_a_place_are_one_place(ingest, totals, first, second):
    for month, place in enumerate((first, second), 1):
        ingest(f"Well,Lease,Field,month,gas\nSmith 1H,{place},2023-0{month},1\n")
    assert totals() == {"Smith 1H": 2}


def test_a_lease_spelt_anew_keeps_its_numbered_wells(ingest, totals):
    for month, lease in enumerate(('"Smith, J.R."', "SMITH JR LEASE"), 1):
        ingest(f"Lease,Well,month,gas\n{lease},1H,2023-0{month},1\n")
    assert totals() == {"Smith, J.R. 1H": 2}


def test_a_row_without_its_lease_is_not_added_to_a_namesake(ingest):
    with pytest.raises(WellsError, match="lines 2 and 4"):
        ingest(months("Lease,Well,Date,Gas", "Smith,1,{},100", ",1,{},500", "Jones,2,{},3"))


def test_a_well_keeps_its_place_when_its_first_ingest_is_undone(ingest, totals):
    for month, platform in ((1, "Alpha"), (2, "Alpha"), (3, "Bravo")):
        ingest(f"Platform,Well,month,gas\n{platform},A-1,2023-0{month},{month}\n")
        if month == 2:
            wells.undo(1)
    assert totals() == {"A-1": 2, "Bravo A-1": 3}


def test_a_bare_number_is_its_only_well_or_a_refusal(ingest, totals):
    ingest(months("Lease,Well,Date,Gas", "ALDER,1H,{},8", "ALDER,2H,{},8", "BIRCH,1H,{},5"))
    ingest("well,month,gas\n2H,2023-03,7\n")
    with pytest.raises(WellsError, match="any of ALDER 1H, BIRCH 1H"):
        ingest("well,month,gas\n1H,2023-03,7\n")
    assert totals()["ALDER 2H"] == 23


def test_a_name_that_two_wells_share_needs_a_word_but_an_export_does_not(ingest, totals):
    for field in ("North", "South"):
        ingest(months("Field,Well,Date,Gas", field + ",Smith 1,{},8"))
    with pytest.raises(WellsError, match="--map well=well"):
        ingest("well,month,gas\nSmith 1,2023-03,7\n")
    wells.export("copy.csv")
    assert wells.ingest("copy.csv").frame["unchanged"][0] == 4
    ingest("well,month,gas\nSmith 1,2023-03,7\n", map={"well": "well"})
    assert totals() == {"Smith 1": 23, "South Smith 1": 16}


def test_an_id_of_several_columns_and_a_place_left_out(ingest, totals, new_database):
    ingest(months("Site,No,Date,Gas", "X,1,{},8", "Y,1,{},5"), map={"well": "Site+2"})
    assert totals() == {"X 1": 16, "Y 1": 10}
    new_database()
    two_fields = months("Field,Well,Date,Gas", "North,Smith 1,{},8", "South,Smith 1,{},5")
    assert ingest(two_fields, map={"well": "Well"}, dry_run=True).frame["wells"][0] == 2
    ingest(two_fields, map={"field": ""})
    assert totals() == {"Smith 1": 26}


def test_a_lease_in_a_title_a_tab_a_folder_or_a_merged_cell(ingest, totals, workbook):
    for lease in ("Alder", "Birch"):
        ingest(f"Lease: {lease}\n" + months("Well,Date,Gas", "1H,{},1"))
    rows = [["Well", "Date", "Gas"], ["1H", "2023-01", 1], ["1H", "2023-02", 1]]
    wells.ingest(workbook("book.xlsx", Cedar=rows, Dogwood=rows))
    for lease in ("Elm", "Fir"):
        Path("leases", lease).mkdir(parents=True)
        Path("leases", lease, "1H.csv").write_text("Date,Gas\n2023-01,1\n2023-02,1\n")
    wells.ingest("leases")
    ingest("Lease,Well,Date,Gas\nGum,1H,2023-01,1\n,1H,2023-02,1\nHolly,1H,2023-01,1\n,1H,2023-02,1\n")
    leases = ["Alder", "Birch", "Cedar", "Dogwood", "Elm", "Fir", "Gum", "Holly"]
    assert totals() == {f"{lease} 1H": 2 for lease in leases}


def test_files_of_one_name_are_the_wells_of_their_folders(totals):
    for well in ("W1", "W2"):
        Path("in", well).mkdir(parents=True)
        Path("in", well, "production.csv").write_text("Date,Gas\n2023-01,1\n")
    wells.ingest("in")
    assert totals() == {"W1": 1, "W2": 1}


def test_a_blank_api_number_is_not_filled_from_another_well(ingest, totals):
    ingest("API,Well Name,month,gas\n4212345678,A,2023-01,1\n,B,2023-02,2\n,B,2023-03,2\n")
    assert totals() == {"4212345678": 1, "B": 4}


def test_a_leases_own_row_is_no_well_beside_its_wells(ingest, totals):
    ingest(
        months(
            "Lease,Well,Date,Gas",
            "ALDER,1H,{},8",
            "ALDER,2H,{},1",
            "ALDER,,{},9",
            "BIRCH,,{},5",
            "ELM,1,{},1",
        )
    )
    assert totals() == {"ALDER 1H": 16, "ALDER 2H": 2, "BIRCH": 10, "ELM 1": 2}


def test_attributes_of_namesakes_join_their_own_wells(ingest):
    ingest(months("Lease,Well,Date,Gas", "ALDER,1H,{},8", "BIRCH,1H,{},5"))
    ingest("Lease,Well,depth,pad\nBirch,1H,2000,P1\nAlder,1H,3000,P1\n")
    assert wells.show("BIRCH 1H").attributes["depth"] == 2000 and len(wells.list_wells().table) == 2


def test_new_wells_slips_and_unmatched_attribute_ids_are_named(ingest, history):
    wells.ingest(pd.concat(history(name, [5.0] * 5) for name in ("Falcon 12", "Falcon 13", "TG-001")))
    names = ("Flacon 12", "Falcon 13", "Falcon 14", "TG-1")
    result = wells.ingest(pd.concat(history(name, [5.0], "2020-01-06") for name in names))
    notes = "\n".join(result.notes)
    assert result.frame["new_wells"][0] == 3 and "3 new wells: Falcon 14, Flacon 12, TG-1" in notes
    assert (
        notes.count("wells edit merge") == 2
        and "merge 'Flacon 12' 'Falcon 12'" in notes
        and "merge TG-1 TG-001" in notes
    )
    assert (
        "from 1 attribute id that no well has: Kite 3" in ingest("well,depth\nTG-001,1\nKite 3,2\n").notes[0]
    )


def test_wells_stored_by_bare_number_take_files_with_a_lease(ingest, totals):
    ingest(months("Well,Date,Gas", "1H,{},8", "2H,{},5"))
    ingest("Lease,Well,Date,Gas\nALDER,2H,2023-03,5\n")
    both = "Lease,Well,Date,Gas\nALDER,1H,2023-03,3\nBIRCH,1H,2023-03,8\n"
    with pytest.raises(WellsError, match="wells edit rename 1H"):
        ingest(both)
    wells.rename_well("1H", "BIRCH 1H")
    ingest("Lease,Well,Date,Gas\nALDER,1H,2023-03,3\n")
    ingest(both)
    assert totals() == {"2H": 15, "ALDER 1H": 3, "BIRCH 1H": 24}


def test_a_database_of_format_1_takes_new_files_for_its_wells(db, ingest, totals):
    db.write_bytes(gzip.decompress((Path(__file__).parents[1] / "format_1.duckdb.gz").read_bytes()))
    unit = wells.state_units().frame.set_index("field")["unit"]["gas"]
    ingest("Field,Lease,Well,API,month,gas\nNorth,Alder,m,4212345678,2026-01,8\n", unit={"gas": unit})
    assert totals() == {"A": 15051, "M": 25}
