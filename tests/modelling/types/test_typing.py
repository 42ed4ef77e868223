import numpy as np
import pandas as pd
import pytest

import wells
from wells.modelling.field.opening import open_field
from wells.modelling.types import expectation, indicators, spectral


@pytest.fixture
def table():
    rng = np.random.default_rng(0)
    rock, thickness, noise = rng.normal(size=(3, 200))
    flow = np.exp(rock + 0.6 * thickness + 0.1 * rng.normal(size=200))
    frame = pd.DataFrame(
        {"well": [f"W{k}" for k in range(200)], "AOF": flow, "rock": rock, "thickness": thickness}
    )
    return frame.assign(
        twin=rock + 0.3 * noise,
        fixed=1.0,
        noise=rng.normal(size=200),
        other=rng.normal(size=200),
        **{"12 mo gas rate": flow + noise, "permit ref": frame["well"] + "x"},
    )


def test_features_says_why_each_indicator_stays_or_goes(table):
    wells.ingest(table)
    frame = wells.features().frame.set_index("indicator")
    assert frame["kept"][["rock", "thickness"]].all() and frame["kept"].sum() == 3
    reasons = {"twin": "with rock", "fixed": "no variance", "12 mo gas rate": "leak", "permit ref": "an id"}
    assert all(words in frame["reason"][name] for name, words in reasons.items())
    frame = wells.features(keep=["twin"], drop=["thickness"]).frame.set_index("indicator")
    assert frame["kept"]["twin"] and not frame["kept"]["thickness"]


@pytest.mark.parametrize(
    "name",
    ["6 mo Cal Gas Rate (mcf/d)", "EUR", "gas_first12_mcf", "12 Mo Cum Prod Oil (mbo)", "累计产气量_200"],
)
def test_measures_of_production_are_known_by_name(name):
    assert indicators.measures_production(name)


@pytest.mark.parametrize(
    "name",
    ["pump rate", "date on production", "Cumulative days of production", "initial gas saturation", "ISIP"],
)
def test_other_indicators_are_not(name):
    assert not indicators.measures_production(name)


def test_types_are_named_by_productivity_and_changes_are_reported(table):
    wells.ingest(table)
    result = wells.cluster()
    medians = result.frame.groupby("type")["productivity"].median()
    assert medians["high"] > medians["medium"] > medians["low"]
    assert result.clustering.quality.productivity_explained > 0.7
    assert wells.cluster().notes == []
    worst = table.nsmallest(1, "AOF").assign(AOF=99.0, rock=3.0, thickness=2.0)
    wells.ingest(worst)
    assert f"{worst['well'].item()} (low to high)" in " ".join(wells.cluster().notes) + str(
        wells.cluster().frame
    )


def test_spectral_clustering_separates_shapes_that_centres_cannot():
    angle = np.linspace(0, 2 * np.pi, 200, endpoint=False)
    rings = np.vstack([radius * np.column_stack([np.cos(angle), np.sin(angle)]) for radius in (1, 3, 5)])
    labels = spectral.spectral(rings, alpha=1.0, neighbours=8, seed=0).labels.reshape(3, -1)
    assert sorted(len(set(ring)) for ring in labels) == [1, 1, 1] and len(set(labels[:, 0])) == 3


def test_what_is_missing_is_named(table):
    with pytest.raises(wells.WellsError, match="needs attributes"):
        wells.cluster()
    wells.ingest(table[["well", "rock", "fixed"]][:10])
    with pytest.raises(wells.WellsError, match="--target"):
        wells.cluster()
    with pytest.raises(wells.WellsError, match="finds 10"):
        wells.cluster(target="rock")
    wells.ingest(table[["well", "rock", "fixed"]])
    with pytest.raises(wells.WellsError, match="No usable indicator"):
        wells.cluster(target="rock")


def test_early_production_stands_in_for_open_flow(simulated):
    wells.ingest(simulated[0], simulated[1].drop(columns="open flow (e3m3/d)"))
    assert wells.features().target == "early gas rate"


def test_new_wells_are_typed_by_the_cached_classifier(typed_field, simulated, run):
    attributes = simulated[1].set_index("well")
    ranked = attributes.dropna().sort_values("open flow (e3m3/d)")
    new = ranked.iloc[[0, -1, -1]].drop(
        columns=["open flow (e3m3/d)", "skin", "flowback (%)", "days on production"]
    )
    new.index = pd.Index(["poor", "rich", "odd"], name="well")
    new.loc["odd", "porosity (%)"] = 90.0
    wells.ingest(new)
    frame = wells.classify(["poor", "rich", "odd", "TG-001"]).frame.set_index("well")
    assert wells.models().table["id"] == [1]
    assert frame["type"][["poor", "rich"]].tolist() == ["low", "high"]
    assert frame["type_source"].tolist() == ["classifier"] * 3 + ["cluster"]
    assert frame["model_for"][["rich", "TG-001"]].tolist() == ["untested wells", "tested wells"]
    assert frame["outside_training_data"].dropna().to_dict() == {"odd": "porosity (%)"}
    assert frame[["p_high", "p_medium", "p_low"]].sum(axis=1).values == pytest.approx(1, abs=1e-5)
    assert "skin" not in wells.metrics().models[0].card.variants["untested wells"].inputs
    assert "as medium" in run("metrics").out
    first_months = wells.type_curves(["poor", "rich"]).frame.query("month == 2").set_index("well")["gas_mean"]
    assert first_months["rich"] > first_months["poor"]
    assert set(wells.forecast(by="type").frame["group"]) == {"high", "medium", "low"}


def test_the_paper_preset_leaves_the_served_types_alone(table):
    wells.ingest(table)
    types = wells.cluster().frame.set_index("well")["type"]
    wells.classify(preset="paper", epochs=5)
    (model,) = wells.metrics().models
    score = model.card.variants["tested wells"]
    assert model.experiment and np.sum(score.confusion) == pytest.approx(60, abs=2)
    assert score.accuracy > score.majority
    assert wells.list_wells().frame.set_index("well")["type"].equals(types)


def test_six_methods_are_compared_on_the_same_wells(table):
    wells.ingest(table)
    frame = wells.classify(compare=True, folds=1).frame.query("wells == 'tested wells'")
    assert len(frame) == 7 and frame["majority"].nunique() == 1
    assert (frame["accuracy"] > frame["majority"] + 0.2).all()
    assert frame["method"].iloc[-1] == "teacher: nearest centre"


def test_untested_wells_are_ranked_and_explained(table, run):
    table = table.assign(x=table["noise"], y=table["other"]).drop(columns=["noise", "other"])
    wells.ingest(table.assign(AOF=table["AOF"].where(table.index >= 40)))
    frame, truth = wells.classify().frame.set_index("well"), table.set_index("well")[:40]
    new = frame.loc[truth.index]
    assert new["expected_p50"].corr(truth["AOF"], method="spearman") > 0.95
    assert 0.65 <= truth["AOF"].between(new["expected_p90"], new["expected_p10"]).mean() <= 0.95
    best, worst = truth["rock"].idxmax(), truth["rock"].idxmin()
    assert new["pushed_up"][best].startswith("rock +") and new["pushed_down"][worst].startswith("rock -")
    assert frame.sort_values("rank")["expected_p50"].is_monotonic_decreasing
    tested = wells.metrics().models[0].card.variants["tested wells"]
    assert len(tested.by_fold) == 10 and tested.accuracy > 0.95
    assert "over 10 folds" in run("metrics").out and "map: ↑ y  → x" in run("classify").out

    wells.rename_well(best, "best")
    shown = wells.show("best")
    assert next(iter(shown.expectation.pushes)) == "rock" and "because of" in run("show", "best").out
    assert "low" not in shown.analogues["type"] and not {*shown.analogues["well"]} & {*truth.index}
    wells.set_values("best", {"rock": "", "twin": ""})
    (blank,) = wells.classify("best").table.records()
    assert "rock" not in f"{blank['pushed_up']} {blank['pushed_down']}"
    assert blank["expected_p10"] / blank["expected_p90"] > 3 * shown.expectation.high / shown.expectation.low
    wells.set_values("best", {"rock": "-2", "twin": "-2"})
    assert wells.classify("best").table["expected_p50"][0] < shown.expectation.middle / 5


def test_a_tested_wells_expectation_has_not_seen_its_test(table):
    wells.ingest(table.assign(AOF=np.random.default_rng(1).lognormal(size=200)))
    with open_field(None) as field:
        tested = indicators.load(field, None).tested
    expected = expectation.fit(tested, ["rock", "thickness", "noise"], None, 0).expected(tested)
    assert np.corrcoef(expected.middle, tested.log_productivity)[0, 1] < 0.2
