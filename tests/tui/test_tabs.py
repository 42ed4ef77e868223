"""The tabs of types, models and the outlook."""

import numpy as np
import pandas as pd
import pytest

import wells


def test_browsing_the_types(typed_field, in_the_app):
    planned = wells.classify(where="periods=0").frame.sort_values("rank")

    async def flow(user):
        await user.does("2", "↑ open flow")
        await user.press("y")
        await user.sees("↑ open flow", present=False)
        await user.does("v", "↑ northing (m) → easting (m)")
        await user.does("v", "The typical tested well")
        await user.does("v", "importance", "████")
        await user.does([*"/kept=no", "enter"], "/ kept=no")
        await user.sees(" yes ", present=False)
        await user.does("v", "Pearson correlation", "┌")
        await user.does("v", "as high as medium as low", "untested wells")
        await user.does("v", "64 wells by expected open flow", "because of")
        await user.does(
            "v", f"{len(planned)} planned wells", f"› {planned['rank'].iloc[0]} {planned['well'].iloc[0]}"
        )
        await user.does("v", "median open flow")
        await user.does(["down", "down", "enter"], "/ type=low", "of 64 wells")
        assert "▼ low" in user.screen and "▲ high" not in user.screen
        await user.does(["enter", "v"], "because of", "Nearest analogues")
        await user.does("5", "as medium")
        await user.does("p", "yes yes")

    in_the_app(flow)


def test_the_outlook_follows_filter_and_options_and_agrees_with_the_commands(field, in_the_app):
    wells.ingest(
        pd.DataFrame(
            {"well": wells.list_wells(where="periods=0").table["well"], "first gas date": "2027-02-01"}
        )
    )
    wells.snapshot("budget", as_of="2026-06-30", months=36)
    where = "pad!=P01"
    ahead = wells.forecast(by="reservoir", per="month", horizon=60, where=where).frame

    async def flow(user):
        await user.does("4", "2 years ahead", "━ reported", "━ without planned", "of it planned")
        await user.does([*f"/{where}", "enter", "h"], "5 years ahead")
        await user.does("o", "Group by")
        await user.does(["down", *"reser", "down", "down", "right", "enter"], "by reservoir", "━ budget")
        await user.does([*"eout.csv", "enter"], "Wrote")
        await user.does("v", "reported P90 mean P10")
        await user.does("v", "EUR P50", "Gas left")
        assert user.number_after("Gas left") == pytest.approx(
            wells.eur(where=where).totals["gas_remaining_mean"][-1], abs=1
        )
        await user.does("v", "by month of life")
        await user.does("!", "recorded as far as they go")

    in_the_app(flow)
    found = pd.read_csv("out.csv", parse_dates=["date"])
    assert found["gas_mean"].dropna().tolist() == pytest.approx(ahead["gas_mean"].tolist())
    total = wells.variance("budget", where=where).totals.records()[-1]
    since = found[found["date"].between("2026-07-01", "2026-09-30")]
    assert since["gas_actual"].sum() == pytest.approx(total["gas_actual"], rel=0.01)
    assert since["gas_snapshot"].sum() == pytest.approx(total["gas_forecast"] + total["gas_unreported"])
    assert np.isnan(found["gas_snapshot"].iloc[[0, -1]]).all()
