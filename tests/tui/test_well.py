"""The screen of a well, and the review of declines."""

import numpy as np
import pandas as pd
import pytest

import wells
from wells.modelling.field.opening import open_field
from wells.modelling.outlook.outlook import Outlook
from wells.modelling.reports import decline_study


@pytest.fixture
def troubled(history, declining):
    """A loses 40% on 2020-09-07 and has one wild reading. B began 100 days later."""
    gas = declining(300) * np.where(np.arange(300) < 250, 1, 0.6)
    gas[100] *= 50
    others = {"water (bbl)": 20.0, "hours on": 24, "casing pressure (psi)": 500.0}
    frames = history("A", gas, **others), history("B", declining(200, seed=1), "2020-04-10", **others)
    wells.ingest(pd.concat(frames), unit={"gas": "Mcf"})


def test_a_well_says_why_it_is_listed_and_takes_an_event(troubled, in_the_app):
    (alert,) = wells.watch().table.records()
    story = f"Under-performing since 2020-09-07, gas lost {alert['gas_lost']:,.0f} Mcf"

    async def flow(user):
        await user.does("3", "1 well on the list", story)
        await user.does(["enter"], "A flowing", story, "━ expected", "╎ onset", "× suspect", "90 days ahead")
        await user.does(["left"], "2020-10-26 · gas")
        assert user.number_after("· expected") == pytest.approx(alert["gas_expected"], abs=1)
        for title in ("water-gas ratio (bbl/MMcf)", "casing (psi)", "hours on per day"):
            await user.does("p", title)
        await user.does(["a", *"work", "down", *"2020-13-01", "enter"], "Write the date as YYYY-MM-DD")
        await user.does(["ctrl+u", *"2020-06-01", "down", "down", *"new [pump]", "enter"], "1 added")
        await user.does("v", "new [pump]", "Gas gained by workovers", "2020-04-10 gas: spike")
        await user.does(["v", "a", *"expl", "enter"], "1 added")
        await user.sees("Under-performing", present=False)
        await user.does(["escape"], "No well needs attention")
        await user.does(["1", "enter"], "r remove")
        await user.does(["r", "down", "enter"], "Removed 1 event", "Under-performing")

    in_the_app(flow)
    assert wells.event().table["kind"] == ["workover"]


def test_the_band_shows_without_colour(troubled, in_the_app, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")

    async def flow(user):
        await user.sees("2 wells, ")
        await user.does(["enter"], "░░░")

    in_the_app(flow)


def test_wells_are_compared_on_the_calendar_or_from_first_gas(troubled, in_the_app):
    async def flow(user):
        await user.sees("2 wells, ")
        await user.does([" ", "enter"], "━ A ━ B", "90 days ahead")
        await user.does("h", "365 days ahead")
        await user.does(["left"], "2020-10-26 · A")
        late = user.number_after("· A")
        await user.does("g", "by months from first gas")
        early = user.number_after("· A")
        assert (early, late) == pytest.approx(wells.show("A").table["gas"][[199, 299]], abs=1)
        await user.does("gl", ", log")
        await user.does("c", "cumulative gas")
        await user.does("++++", "2020-10-")
        await user.does("n", "last well of the list")

    in_the_app(flow)


def test_declines_are_nudged_fitted_and_saved_well_after_well(troubled, in_the_app):
    def eur(well):
        return pytest.approx(wells.eur(well).table["gas_eur_p50"][0], abs=1)

    async def flow(user):
        await user.sees("2 wells, ")
        await user.does("d", "1 of 2", "The model's outlook")
        assert user.number_after("EUR") == eur("A")
        fit = user.number_after("would give")
        await user.does(["up"], "Not saved")
        assert fit < (nudged := user.number_after("EUR")) < 1.03 * fit
        await user.press("tab", "up")
        assert (steeper := user.number_after("EUR")) < nudged
        await user.press("tab", "pageup")
        assert (flatter := user.number_after("EUR")) > steeper
        await user.does("v", "Whole life")
        await user.does("v", "against cumulative gas")
        await user.does("n", "is not saved. Drop the change?")
        await user.does(["n", "enter"], "Saved the decline of A", "2 of 2", "The model's outlook")
        assert flatter == eur("A")
        await user.does(["shift+right", "[", "shift+right", "shift+right", "]"], "Own fit window", "═ window")
        await user.does("s", "Saved the decline of B")
        assert user.number_after("EUR") == eur("B")
        await user.does(["=", *"500", "down", *"45", "enter"], "Di is no percentage")
        await user.does(["ctrl+u", *"0.45", "enter"], "qi 500 Mcf per day Di 0.450")
        await user.does("z", "Own fit window")
        await user.does("N", "1 of 2", "Own parameters")
        await user.does("ms", "A follows the model again")

    in_the_app(flow)
    (own,) = wells.set_decline().table.records()
    assert (own["well"], own["basis"]) == ("B", "own fit window") and own["fit_from"] < own["fit_to"]


def test_keys_that_come_at_once_wait_for_each_well(troubled, in_the_app):
    async def flow(user):
        await user.sees("2 wells, ")
        await user.does(["d", "up", "enter", "up", "enter", "down"], "Not saved", "2 of 2")
        await user.does(["ctrl+p", "A"], "Open this well")
        await user.does(["enter"], "Drop the change?")
        await user.does("y", "A flowing", "90 days ahead")
        await user.does(["escape"], "Own parameters")
        assert "Not saved" not in user.screen

    in_the_app(flow)
    assert wells.set_decline().table["well"] == ["A", "B"]


def test_an_open_well_follows_its_renaming_and_its_deletion(troubled, in_the_app):
    async def flow(user):
        await user.sees("2 wells, ")
        await user.does(["enter"], "90 days ahead")
        wells.rename_well("A", "C")
        await user.sees("C flowing")
        wells.delete_wells(["C"])
        await user.sees("There is no well 'C'")
        assert "gas (Mcf per day)" not in user.screen

    in_the_app(flow)


@pytest.mark.parametrize("units", [None, "metric"])
def test_a_study_needs_no_database_and_agrees_with_eur(troubled, db, units):
    wells.limits(limit=40, terminal=8)
    wells.event("B", add="downtime", on="2021-02-01", to="2021-05-01")
    with open_field(db, ["B"], units=units) as field:
        study = decline_study.DeclineStudy(Outlook(field))
    fit = study.tried(study.model.parameters)
    assert fit.eur == pytest.approx(study.through(study.fitted_from, None).eur, rel=0.05)
    assert fit.curve[-100:] == pytest.approx(study.model.curve[-100:], rel=0.02)
    trial = study.nudged(study.nudged(fit, "qi", 3), "b", -2)
    decline_study.save("B", trial.own)
    (row,) = wells.eur("B", units=units).table.records()
    assert trial.eur[:3] == pytest.approx([row[f"gas_eur_{case}"] for case in ("p90", "p50", "p10")])
