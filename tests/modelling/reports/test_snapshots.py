"""A snapshot never changes, and the two comparisons with it add up."""

from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wells

NEXT_DAY = "2020-07-19"  # after 200 days


def by_well(result):
    return result.frame.set_index("well")


def test_a_snapshot_is_the_outlook_and_nothing_changes_it(history, declining, run):
    wells.ingest(history("A", declining(200), water=5.0), history("M", declining(6) * 30, freq="MS"))
    wells.limits(limit=20)
    wells.snapshot("Budget", months=24)
    frozen, reserves = (wells.snapshot("budget", show=part).frame for part in ("months", "reserves"))
    cases = [f"{phase}_{case}" for phase in ("gas", "water") for case in ("p90", "p50", "p10", "mean")]
    ahead = wells.forecast("A", per="month", horizon=24).frame
    assert frozen[cases][:24].values == pytest.approx(ahead[cases].values, rel=1e-4)
    assert frozen["water_mean"][24:].isna().all() and reserves["limit_per_day"].tolist() == [20, 20]
    assert reserves["gas_remaining_p50"].tolist() == wells.eur().frame["gas_remaining_p50"].tolist()
    wells.ingest(history("A", [100.0] * 30, "2020-07-10"))
    wells.set_decline("M", qi=1, di=1, b=0)
    wells.limits(remove=True)
    wells.rename_well("A", "B")
    assert "never changes" in run("snapshot", "BUDGET").err
    assert wells.snapshot("budget", show="months").frame.equals(frozen)
    assert wells.snapshot("budget", show="reserves").frame.equals(reserves)
    assert by_well(wells.variance("budget"))["kind"]["B"] == "existing"
    assert run("snapshot", "budget", "--remove").code == 0 and not len(wells.snapshot().table)


def test_variance_finds_what_was_planted(history, declining):
    usual, days = declining(260), np.arange(260)
    down, short = (days >= 220) & (days < 230), days >= 240
    futures = {
        "untouched": (usual, 24),
        "down": (usual * ~down, 24 * ~down),
        "planned down": (usual * ~down, 24 * ~down),
        "short hours": (usual * np.where(short, 0.5, 1), np.where(short, 12, 24)),
        "dropped": (usual * np.where(days >= 210, 0.7, 1), 24),
        "late": (usual[:230], 24),
    }
    frames = [history(name, gas, hours=hours) for name, (gas, hours) in futures.items()]
    wells.ingest(*(frame[:200] for frame in frames))
    wells.event("planned down", add="downtime", on="2020-08-08", to="2020-08-17")
    wells.snapshot("plan")
    promised = wells.forecast("untouched", horizon=60).frame["gas_mean"].sum()
    wells.ingest(*frames, history("new", usual[:20], "2020-08-28"))
    found = by_well(wells.variance("plan"))
    beyond = found[["gas_downtime", "gas_rate"]] - found.loc[
        "untouched", ["gas_downtime", "gas_rate"]
    ].astype(float)
    for name, (downtime, rate) in {
        "down": (-usual[down].sum(), 0),
        "planned down": (0, 0),
        "short hours": (-usual[short].sum() / 2, 0),
        "dropped": (0, -0.3 * usual[210:].sum()),
    }.items():
        assert beyond.loc[name].tolist() == pytest.approx([downtime, rate], abs=0.015 * promised), name
    assert found["gas_forecast"]["untouched"] == pytest.approx(promised, rel=0.01)
    assert found["kind"][["late", "new"]].tolist() == ["late", "new"] and found.index[0] == "dropped"
    assert found["gas_downtime"]["late"] == 0 and found["gas_unreported"]["late"] > 0.4 * promised
    assert found["gas_actual"]["new"] == pytest.approx(usual[:20].sum())
    august = by_well(wells.variance("plan", start="2020-08", end="2020-08"))
    assert august["gas_actual"]["untouched"] == pytest.approx(usual[213:244].sum())
    changed = by_well(wells.eur(since="plan"))
    assert changed["gas_additions"].ne(0).tolist() == (changed.index == "new").tolist()
    assert changed["gas_revisions"]["dropped"] < changed["gas_revisions"]["untouched"]


def test_planned_wells_that_start_late_or_not_at_all_are_apart(field, history):
    wells.ingest(pd.DataFrame({"well": ["slow", "never"], "pad": "P01", "first gas date": "2026-10-05"}))
    wells.snapshot("plan", months=3)
    flowing = wells.list_wells(where="status=flowing").frame.dropna(subset="gas_last")
    later = [history(name, [last] * 31, "2026-10-01") for name, last in flowing[["well", "gas_last"]].values]
    wells.ingest(pd.concat([*later, history("slow", [3000.0] * 12, "2026-10-20")]), unit={"gas": "m3"})
    found = by_well(wells.variance("plan")).loc[["slow", "never"]]
    assert found["kind"].tolist() == ["new", "overdue"] and (found["gas_downtime"] < 0).all()
    assert found["gas_downtime"]["never"] == -found["gas_forecast"]["never"]
    assert by_well(wells.watch())["reason"]["never"] == "overdue"


FATES = st.sampled_from(
    ["goes on", "halves", "shuts in", "falls silent", "is deleted", "is abandoned", "is new"]
)


@settings(max_examples=6)
@given(st.lists(st.tuples(FATES, st.booleans()), min_size=1, max_size=4), st.integers(1, 130), st.booleans())
def test_both_reconciliations_add_up(history, declining, new_database, fates, days, with_hours):
    new_database()
    whole = {"anchor": history("anchor", declining(200 + days))}
    for index, (fate, monthly) in enumerate(fates):
        frame = history(f"W{index}", declining(200 + days, index), water=3.0)
        later = frame["date"] >= NEXT_DAY
        frame.loc[later, "gas"] *= {"halves": 0.5, "shuts in": 0}.get(fate, 1)
        if with_hours:
            frame["hours"] = np.where(later, 20.0, 24.0) * (frame["gas"] > 0)
        if monthly:
            frame = frame.set_index("date").resample("MS").sum(numeric_only=True)[:-1].reset_index()
        stops = fate in ("falls silent", "is abandoned")
        whole[f"W{index}"] = frame[(frame["date"] < "2020-07") | (not stops)].assign(well=f"W{index}")
    old = [name for name in whole if name == "anchor" or fates[int(name[1])][0] != "is new"]
    cut = {name: NEXT_DAY if len(frame) > 20 else "2020-07" for name, frame in whole.items()}
    wells.ingest(*(whole[name][whole[name]["date"] < cut[name]] for name in old))
    wells.snapshot("then", months=6)
    opening = wells.eur().frame["gas_remaining_mean"].sum()
    promised = wells.snapshot("then", show="months").frame
    wells.ingest(*whole.values())
    for index, (fate, _) in enumerate(fates):
        if fate == "is deleted":
            wells.delete_wells(f"W{index}")
        elif fate == "is abandoned":
            wells.event(f"W{index}", add="abandon", on=NEXT_DAY)

    compared, grouped = wells.variance("then"), wells.variance("then", by="cadence").frame
    for frame in (compared.frame, grouped, compared.totals.frame):
        for phase in ("gas", "water"):
            parts = frame[f"{phase}_downtime"] + frame[f"{phase}_rate"]
            assert parts.values == pytest.approx(
                (frame[f"{phase}_actual"] - frame[f"{phase}_forecast"]).values
            )
    total = compared.totals.frame.iloc[-1]
    assert [grouped["gas_actual"].sum(), np.nansum(compared.course.actual)] == pytest.approx(
        [total["gas_actual"]] * 2
    )
    elapsed = ((pd.Timestamp(NEXT_DAY) - promised["date"]).dt.days + days).clip(0, promised["days"])
    due = (promised["gas_mean"] * elapsed / promised["days"]).sum()
    assert total["gas_forecast"] + total["gas_unreported"] == pytest.approx(due, rel=1e-4)

    for frame in (wells.eur(since="then").frame, wells.eur(since="then", by="field").frame):
        for phase in ("gas", "water"):
            flows = frame[[f"{phase}_{part}" for part in ("opening", "production", "revisions", "additions")]]
            assert flows.values @ [1, -1, 1, 1] == pytest.approx(frame[f"{phase}_closing"].values, abs=1e-3)
        ends = [opening, wells.eur().frame["gas_remaining_mean"].sum(), total["gas_actual"]]
        assert frame[["gas_opening", "gas_closing", "gas_production"]].sum().tolist() == pytest.approx(ends)


def test_the_months_report_is_one_page_in_which_names_stay_text(history, declining, run):
    name = "<script>=A1&"
    wells.ingest(history(name, declining(244) * np.repeat([1, 0.5], [224, 20])), history("B", declining(244)))
    assert "no snapshot covers" in run("report").err
    for day in ("2020-06-30", "2020-07-31", "2020-08-15"):
        wells.snapshot(day, as_of=day, months=3)
    month = wells.report(output="page.html")
    page = Path("page.html").read_text()
    assert month.variance.snapshot == "2020-07-31" and month.frame["gas"][0] == pytest.approx(
        month.variance.totals["gas_actual"][0]
    )
    assert all(
        words in page for words in ("August 2020", "<svg", "under-performing", "&lt;script&gt;=A1&amp;")
    )
    assert not any(words in page for words in ("<script", "http", "src=", "href="))
    assert run("report", "-o", "page.xlsx").code == 0
    assert openpyxl.load_workbook("page.xlsx").sheetnames == ["month", "ahead", "variance", "watch", "notes"]


@pytest.mark.parametrize(
    ("line", "column"),
    [
        ("variance then", "gas_forecast"),
        ("eur --since then", "gas_opening"),
        ("snapshot then --show months", "gas_p90"),
        ("snapshot then --show reserves", "gas_remaining_p50"),
        ("event", "gas_uplift_p50"),
        ("report", "gas"),
    ],
)
def test_the_reports_convert_units_take_where_and_fit_80_columns(
    history, declining, run, monkeypatch, line, column
):
    wells.ingest(history("A", declining(200)), history("B", declining(200, 1)), unit={"gas": "Mcf"})
    wells.snapshot("then", as_of="2020-05-31", months=3)
    wells.event(["A", "B"], add="workover", on="2020-06-01")
    whole, field, metric = (
        run(*line.split(), *more, "-f", "csv").frame[column].sum()
        for more in ([], ["--where", "well=A"], ["--where", "well=A", "--units", "metric"])
    )
    assert metric == pytest.approx(field * 28.3168466, rel=1e-4) and 0 != field != whole
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("TERM", "dumb")
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    assert 40 < max(map(len, run(*line.split()).out.split("\n"))) <= 80


def test_a_restart_just_before_the_snapshot_is_not_the_wells_usual_hours(history, declining):
    hours = np.repeat([24, 0, 10, 24], [170, 29, 1, 30])
    wells.ingest(history("A", declining(230) * hours / 24, hours=hours))
    wells.snapshot("then", as_of="2020-07-18", months=3)
    assert wells.variance("then").frame["gas_downtime"][0] == 0


def test_the_month_is_compared_like_for_like(history):
    daily = [
        history("A", np.full(228, 100.0)),
        history("B", np.full(228, 100.0)),
        history("late", np.full(220, 50.0)),
    ]
    wells.ingest(*daily, history("monthly", np.full(7, 3000.0), freq="MS"))
    (row,) = wells.report().table.records()
    assert [row[name] for name in ("gas_per_day", "gas_per_day_month_before", "wells_unreported")] == [
        250,
        250,
        1,
    ]
