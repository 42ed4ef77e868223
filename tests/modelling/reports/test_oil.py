"""Oil is a third phase wherever gas and water appear, and only where it is reported."""

import numpy as np
import pandas as pd
import pytest

import wells

REPORTS = {
    "list": wells.list_wells,
    "show": lambda: wells.show("A"),
    "forecast": wells.forecast,
    "totals": lambda: wells.forecast(by="field"),
    "eur": wells.eur,
    "eur by group": lambda: wells.eur(by="field"),
    "eur by month": lambda: wells.eur(monthly=True),
    "eur by group and month": lambda: wells.eur(monthly=True, by="field"),
}


@pytest.fixture
def oily(history, declining):
    gas = declining(40, fall=0.04)
    frames = [history("A", gas, freq="MS", water=gas / 9, oil=gas / 5), history("dry", gas, freq="MS")]
    wells.ingest(pd.concat(frames), unit={"gas": "Mcf", "water": "bbl", "oil": "bbl"})


def test_oil_has_columns_only_in_a_field_that_reports_it(history, declining):
    def with_oil():
        return {
            name for name, report in REPORTS.items() if not report().frame.filter(like="oil").columns.empty
        }

    wells.ingest(history("A", declining(50), water=3.0))
    assert with_oil() == set()
    wells.ingest(history("B", declining(50), oil=3.0))
    assert with_oil() == set(REPORTS)


def test_each_phase_has_a_forecast_and_reserves_where_its_well_reports_it(oily):
    first = wells.forecast(horizon=1).frame.set_index("well")
    assert first.loc["A", "oil_p50"] == pytest.approx(first.loc["A", "gas_p50"] / 5, rel=0.1)
    left = wells.eur().frame.set_index("well")
    months = wells.eur(monthly=True).frame.groupby("well").sum(numeric_only=True, min_count=1)
    for phase in ("water", "oil"):
        own = left.loc["A"]
        assert own[f"{phase}_eur_p50"] == pytest.approx(
            own[f"{phase}_cumulative"] + months.loc["A", f"{phase}_p50"]
        )
        assert own[f"{phase}_eur_p90"] < own[f"{phase}_eur_p50"] < own[f"{phase}_eur_p10"]
        assert np.isnan([first.loc["dry", f"{phase}_p50"], left.loc["dry", f"{phase}_eur_p50"]]).all()
    metric = wells.eur(by="field", units="metric").frame
    assert metric["oil_eur_mean"][0] == pytest.approx(0.158987 * left.loc["A", "oil_eur_mean"], rel=1e-4)


def test_the_terminal_shows_oil(oily, run):
    for line in ("list", "show A", "forecast A", "forecast --by field", "eur"):
        assert "oil" in run(*line.split()).out, line
    assert wells.list_wells(where="oil>0").table["well"] == ["A"]


def test_a_well_that_makes_oil_without_gas_lives_on(history, declining):
    oil = declining(60, fall=0.02)
    flared = history("flared", np.where(np.arange(60) < 20, oil, 0), freq="MS", oil=oil)
    wells.ingest(pd.concat([flared, history("no meter", np.full(60, np.nan), freq="MS", oil=oil)]))
    left = wells.eur().frame
    assert left["status"].tolist() == ["flowing", "flowing"]
    assert (left["oil_remaining_p50"] > 24 * oil[-1]).all()


def test_a_suspect_liquid_reading_is_not_in_the_cumulative(history, declining):
    wells.ingest(history("A", declining(100), oil=[5.0] * 50 + [9999999] + [5.0] * 49))
    assert wells.eur().frame["oil_cumulative"][0] == pytest.approx(495)


def test_an_oil_well_that_reports_no_gas_is_not_waiting_for_any(history, declining):
    wells.ingest(
        history("oily", np.zeros(300), oil=declining(300)), history("gassy", declining(300), oil=0.0)
    )
    (row,) = wells.eur("oily").table.records()
    assert row["gas_remaining_p10"] == row["gas_remaining_mean"] == 0 < row["oil_remaining_p50"]
