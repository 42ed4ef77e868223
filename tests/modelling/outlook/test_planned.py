"""Wells that are not yet drilled."""

import shutil

import numpy as np
import pandas as pd
import pytest

import wells

AGE = np.arange(120)
SHAPES = {"shale": 1 / (1 + 0.15 * AGE), "coal": 0.4 * (1 - np.exp(-(AGE + 1) / 10))}
USUAL = {
    "reservoir": "shale",
    "x": 5.0,
    "y": 5.0,
    "lateral length (m)": 1500.0,
    "first gas date": "2026-03-01",
}
PLANNED = {
    "usual": {},
    "long": {"lateral length (m)": 3000.0},
    "east": {"x": 9.0},
    "coal": {"reservoir": "coal"},
    "unsure": {"chance of drilling": 0.5},
    "mid-month": {"first gas date": "2026-03-21"},
    "overdue": {"first gas date": "2025-06-01"},
    "vague": {"first gas date": "TBD"},
}


def daily_gas(well):
    """Rock is better to the east."""
    return well["lateral length (m)"] * (0.5 + well["x"] / 10) * SHAPES[well["reservoir"]]


@pytest.fixture(scope="module")
def planned_file(tmp_path_factory):
    """Sixty monthly wells up to December 2025, and the planned ones."""
    rng, months, sites = np.random.default_rng(0), [], []
    for number in range(60):
        x, y, length = rng.uniform([0, 0, 1000], [10, 10, 3000])
        site = {
            "well": f"W{number}",
            "reservoir": [*SHAPES][number % 2],
            "x": x,
            "y": y,
            "lateral length (m)": length,
        }
        dates = pd.date_range(end="2025-12-01", periods=12 + number, freq="MS")
        gas = (
            daily_gas(site)[: len(dates)]
            * dates.days_in_month
            * rng.lognormal(0, 0.1)
            * rng.normal(1, 0.02, len(dates))
        )
        months.append(pd.DataFrame({"well": site["well"], "date": dates, "gas": gas, "water": gas / 100}))
        sites.append(site)
    path = tmp_path_factory.mktemp("planned") / "field.duckdb"
    plans = pd.DataFrame([{"well": name, **USUAL, **own} for name, own in PLANNED.items()])
    wells.ingest(pd.concat(months), pd.DataFrame(sites), plans, db=path)
    return path


@pytest.fixture
def planned(planned_file, db):
    shutil.copy(planned_file, db)


def two_years(*names, **options):
    rows = wells.forecast(names, horizon=24, cumulative=True, **options).frame
    return rows[rows["step"] == 24].set_index("well")


def test_a_plan_recovers_what_place_length_and_reservoir_give(planned):
    names = ["usual", "long", "east", "coal"]
    found = two_years(*names)
    for name in names:
        truth = daily_gas(USUAL | PLANNED[name])[:24].sum() * 30.44
        assert found["gas_p50"][name] == pytest.approx(truth, rel=0.2)
        assert found["gas_p90"][name] < truth < found["gas_p10"][name]
    assert found["gas_p50"]["long"] / found["gas_p50"]["usual"] == pytest.approx(2, rel=1e-3)
    assert (found["water_p50"] / found["gas_p50"]).values == pytest.approx(0.01, rel=0.05)
    months = wells.forecast(["usual", "coal"], horizon=13).frame.pivot(
        index="step", columns="well", values="gas_p50"
    )
    assert months["coal"][13] > 3 * months["coal"][1] and months["usual"][13] < months["usual"][1] / 2
    assert two_years("east")["gas_p50"].item() == pytest.approx(found["gas_p50"]["east"], rel=1e-5)


def test_a_plan_begins_on_its_date(planned):
    first = wells.forecast(["usual", "mid-month"], horizon=1).frame.set_index("well")
    assert first["date"].astype(str).tolist() == ["2026-03-01", "2026-03-21"]
    assert first["days"].tolist() == [31, 11] and set(first["status"]) == {"planned"}
    total = wells.forecast(by="field", horizon=3).frame
    assert (total["gas_planned"] > 0).tolist() == [False, False, True]


def test_all_reports_agree_on_planned_wells_and_keep_them_apart(planned, run):
    total = wells.forecast(by="field", horizon=36).frame.set_index("date")
    without = wells.forecast(by="field", horizon=36, where="status!=planned").frame.set_index("date")
    assert (total["gas_mean"] - without["gas_mean"]).values == pytest.approx(
        total["gas_planned"].values, abs=10
    )
    assert total["wells_planned"].iloc[0] == 6 and total["wells"].iloc[0] == 66
    months = wells.eur(monthly=True, limit=0, where="status=planned").frame.groupby("date")["gas_mean"].sum()
    assert months[total.index[2:]].values == pytest.approx(total["gas_planned"].values[2:], rel=1e-4)
    each, whole = wells.eur().frame.query("status == 'planned'"), wells.eur(by="field").frame
    assert each["gas_remaining_mean"].sum() == pytest.approx(whole["gas_planned"].item())
    assert (each["gas_cumulative"] == 0).all() and (each["gas_eur_p90"] < each["gas_eur_p10"]).all()
    assert "Planned wells" in run("eur").out and "Planned wells" in run("forecast").out
    assert "usual" not in wells.watch().frame["well"].tolist()


def test_the_chance_of_drilling_lowers_the_mean_and_widens_a_total(planned):
    found = two_years("usual", "unsure")
    assert found["gas_mean"]["unsure"] == pytest.approx(found["gas_mean"]["usual"] / 2, rel=1e-4)
    assert found["gas_p50"]["unsure"] == found["gas_p50"]["usual"]
    assert wells.forecast("unsure", by="field", horizon=12).frame["gas_p90"].max() == 0
    for name, chance in (("usual", "80"), ("long", "1"), ("east", "150")):
        wells.set_values(name, {"chance of drilling": chance})
    assert wells.eur(["usual", "unsure", "long"]).frame["chance"].tolist() == [0.8, 0.5, 1]
    with pytest.raises(wells.WellsError, match="east has '150'"):
        wells.eur()


def test_a_schedule_may_spell_things_its_own_way(planned, ingest):
    ingest(
        "well,Online date,Lateral Length (ft),Easting,Northing,Reservoir\nfeet,Mar 2026,4921.26,5,5,SHALE\n"
    )
    found = two_years("usual", "feet")["gas_p50"]
    assert found["feet"] == pytest.approx(found["usual"], rel=1e-4)


def test_doubtful_attributes_are_named(planned, ingest):
    ingest(
        "well,first gas date,lateral length (m),x,y,reservoir,chance of drilling\n"
        "typo,2026-03-01,30000,5,5,shale,\nbare,2026-03-01,,,,,\nsand,2026-03-01,1500,500,5,sand,\nundated,,1500,5,5,coal,1\n"
    )
    notes = " ".join(wells.eur().notes)
    for words in (
        "capped: typo",
        "median is used: bare",
        "no coordinates: bare",
        "drilled wells: sand",
        "well's: sand",
        "undated (none)",
    ):
        assert words in notes
    found = two_years("usual", "typo")["gas_p50"]
    assert 2 < found["typo"] / found["usual"] <= 3


def test_records_without_gas_do_not_undo_a_plan(planned, history):
    before = two_years("usual", "unsure")
    wells.set_values("usual", {"first gas date": "2025-12-28"})
    wells.ingest(history("usual", np.zeros(5), "2025-12-27", water=50.0), cadence="daily")
    wells.ingest(history("unsure", [0.0], "2025-12-01", "MS"), cadence="monthly")
    assert two_years("unsure")["gas_mean"].item() == pytest.approx(before["gas_mean"]["unsure"], rel=1e-4)
    assert two_years("usual", per="month")["gas_p50"].item() == pytest.approx(
        before["gas_p50"]["usual"], rel=0.15
    )


def test_a_date_that_has_passed_or_is_none_is_named_and_not_counted(planned):
    result = wells.eur()
    assert "overdue (2025-06-01), vague (TBD)" in " ".join(result.notes)
    assert not {"overdue", "vague"} & {*result.frame["well"]}
    with pytest.raises(wells.WellsError, match="has passed"):
        wells.forecast("overdue")
    assert "overdue" in wells.forecast(as_of="2025-03-31", where="status=planned").table["well"]


def test_a_date_that_reads_two_ways_is_never_guessed(planned, ingest):
    ingest("well,first gas date,x\nW1,12/25/2024,1\n", "old.csv")
    ingest("well,first gas date,x\nnew,01/04/2026,1\n")
    assert wells.list_wells(where="well=new").table["status"] == ["planned"]
    with pytest.raises(wells.WellsError, match="2026-01-04 or 2026-04-01"):
        wells.forecast("new")
    ingest("well,first gas date,x\nnew,01/04/2026,1\n", again=True, date_order="dmy")
    assert str(wells.forecast("new").table["date"][0]) == "2026-04-01"


def test_a_new_well_moves_from_its_plan_to_its_own_records(planned, history):
    wells.set_values("usual", {"first gas date": "2026-01-01"})
    rate = daily_gas(USUAL)[0]

    def next_spring():
        return wells.forecast("usual", per="month", horizon=16).frame.set_index("date")["gas_p50"][
            "2027-03-01"
        ]

    path = [next_spring()]
    for days in (1, 3, 10, 30, 60, 120, 179, 181):
        wells.ingest(
            history("usual", 4 * rate / (1 + 0.005 * np.arange(days)), "2026-01-01"), cadence="daily"
        )
        path.append(next_spring())
        if days == 30:
            (tomorrow,) = wells.forecast("usual", horizon=1).table.records()
            assert (
                tomorrow["gas_p50"] == pytest.approx(4 * rate / 1.15, rel=0.04)
                and "plan" in tomorrow["method"]
            )
    steps = np.array(path[1:]) / path[:-1]
    assert steps[0] == pytest.approx(1, abs=0.1) and steps[-1] == pytest.approx(1, abs=0.05)
    assert path[-1] > 2.5 * path[0] and steps.max() < 1.7


def test_a_well_that_comes_on_late_is_still_new(planned, history):
    wells.ingest(history("overdue", [45_000.0], "2025-12-01", "MS"), cadence="monthly")
    assert "its plan" in wells.forecast("overdue").table["method"][0]
    assert wells.eur("overdue").table["starts_mid_life"][0] is None


def test_too_few_wells_to_learn_from_are_said_to_be(history, declining):
    wells.ingest(
        pd.concat(history(name, declining(400)) for name in "ABC"), pd.DataFrame([{"well": "new", **USUAL}])
    )
    result = wells.forecast(by="field")
    assert "too few wells to learn from" in " ".join(result.notes) and result.table["wells"][0] == 3
    with pytest.raises(wells.WellsError, match="too few"):
        wells.eur("new")


def test_type_curves_by_an_attribute_are_smooth_to_the_end_of_life(planned):
    frame = wells.type_curves(by="reservoir", normalise="lateral length=1000").frame
    assert frame["gas_unit"][0].endswith("per 1000 lateral length (m)")
    for name, shape in SHAPES.items():
        curve = frame[frame["group"] == name].set_index("month")
        assert curve["gas_mean"][:12].values == pytest.approx(1000 * 30.44 * shape[:12], rel=0.15)
        assert (
            len(curve) > 200
            and set(curve["wells"]) == {30}
            and curve["wells_recorded"][[1, 100]].tolist() == [30, 0]
        )
        assert np.abs(np.diff(np.log(curve["gas_p50"][6:120]))).max() < 0.2
        assert curve["water_mean"][6] == pytest.approx(curve["gas_mean"][6] / 100, rel=0.01)
    assert wells.type_curves(by="x", months=1).frame["wells"].tolist() == [20, 21, 19, 60]
    assert wells.type_curves(by="reservoir", align="peak", months=3).frame["gas_mean"][0] > 0


def test_a_named_wells_type_curve_is_its_plan_from_the_chosen_wells(planned):
    own = wells.type_curves("unsure", months=24).frame
    assert own["gas_p50"].sum() == pytest.approx(two_years("usual")["gas_p50"].item(), rel=0.01)
    assert 3 < own["wells"][0] <= 30
    coal = wells.type_curves("overdue", months=12, where="reservoir=coal").frame["gas_p50"]
    assert coal.iloc[-1] > 3 * coal[0]
