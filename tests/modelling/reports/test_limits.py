"""Stored limits, and capacities."""

import pandas as pd
import pytest

import wells


@pytest.fixture
def three(history, declining, built_once, db):
    def build():
        wells.ingest(
            *(history(name, declining(200), water=10.0) for name in "ABC"),
            unit={"gas": "Mcf", "water": "bbl"},
        )
        wells.ingest(pd.DataFrame({"well": [*"ABC"], "zone": ["deep", "deep", "shallow"]}))

    built_once(build, db)


def test_the_last_stored_limit_that_fits_wins_and_options_overrule_all(three, run):
    unlimited, as_options = wells.eur().frame, wells.eur(limit=100, terminal=20).frame
    wells.limits(limit=100, terminal=20, where="zone=deep")
    wells.limits(limit=50 * 28.3168466, max_life=3, units="metric")
    wells.limits(max_life=50, where="well=A")
    frame = wells.eur().frame
    assert frame["limit_per_day"].tolist() == pytest.approx([100, 100, 50])
    assert frame["life_ends_by"].tolist() == ["limit", "longest life", "longest life"]
    assert frame["gas_eur_p10"][0] == as_options["gas_eur_p10"][0]
    assert wells.eur(limit=7).frame["limit_per_day"].tolist() == [7] * 3
    far = wells.forecast(per="year", horizon=40).frame.groupby("well")["gas_p50"].last()
    assert far["A"] < 0.5 * far["C"]
    assert "changes as wells produce" in run("limits", "--limit", 1, "--where", "gas>5").err
    assert "give 6" in run("limits", "--terminal", 0.06).err
    wells.rename_well("A", "Alder")
    wells.remove_attributes("zone")
    assert wells.limits().table["wells"] == [3, 0, 1]
    for where in (None, "ZONE = deep", "well=A"):
        wells.limits(remove=True, where=where)
    assert wells.eur().frame.drop(columns="well").equals(unlimited.drop(columns="well"))


def test_eur_gives_totals_by_category(three, history):
    wells.ingest(history("C", [0.0] * 3, "2020-07-16"), unit={"gas": "Mcf"})
    result = wells.eur()
    totals = result.totals.frame.set_index("group")
    means = result.frame.groupby("category")["gas_eur_mean"].sum()
    assert totals["wells"].to_dict() == {"producing": 2, "shut in": 1, "all": 3}
    assert totals["gas_eur_p50"].tolist() == pytest.approx([*means, means.sum()])


@pytest.mark.parametrize("options", [{}, {"cumulative": True}, {"actuals": True}, {"units": "metric"}])
def test_a_capacity_defers_what_is_over_it_on_each_day(three, options):
    wells.event(where="well=*", add="downtime", on="2020-08-01", to="2020-08-15")
    daily = wells.forecast(by="field", horizon=74, units=options.get("units")).frame.set_index("date")[
        "gas_mean"
    ]
    most = daily["2020-09-10"] + 0.5
    over = (daily - most).clip(0).resample("MS")
    free, limited = (
        wells.forecast(by="field", per="month", horizon=3, **options, **more)
        for more in ({}, {"gas_capacity": most})
    )
    frame, deferred = limited.frame, over.sum().cumsum() if "cumulative" in options else over.sum()
    assert frame["gas_deferred"].tolist() == pytest.approx(deferred.tolist(), rel=2e-3)
    assert (frame["gas_mean"] + frame["gas_deferred"]).tolist() == pytest.approx(
        free.frame["gas_mean"].tolist(), rel=1e-5
    )
    assert (
        frame["days_limited"].tolist() == [13, 16, 9] and "from 2020-07-19 to 2020-09-09" in limited.notes[0]
    )
    assert (frame["gas_p90"] <= frame["gas_mean"]).all() and (frame["gas_mean"] <= frame["gas_p10"]).all()


def test_a_water_limit_holds_gas_back_too(three):
    free = wells.forecast(by="zone").frame
    limited = wells.forecast(by="zone", water_capacity=15, gas_capacity=1e6).frame
    share = (15 / free["water_mean"]).clip(upper=1)
    assert limited["gas_mean"].tolist() == pytest.approx((free["gas_mean"] * share).tolist(), rel=1e-4)
    assert limited["limited_by"].fillna("").tolist() == ["water"] * 30 + [""] * 30
