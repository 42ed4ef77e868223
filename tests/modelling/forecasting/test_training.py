"""Really trained, small networks."""

import duckdb
import numpy as np
import pandas as pd
import pytest

import wells

SMALL = {
    "gas_layers": 1,
    "water_layers": 1,
    "gas_units": 6,
    "water_units": 4,
    "oil_units": 4,
    "shared_layers": 1,
    "shared_units": 8,
}


def test_the_cache_through_a_models_life(field, run, history):
    base = wells.forecast("TG-001").frame
    scores = wells.train(steps=10).frame
    assert (scores["model"] < scores["last value"]).all()
    first = wells.forecast("TG-001").frame
    is_adapted = wells.metrics().models[0].card.kept[0] > 0
    assert first["method"][0] == "field model 1" and first["gas_p90"].equals(base["gas_p90"]) != is_adapted
    assert "already fits" in wells.train(steps=10).notes[0]
    assert "after 2026-01-01" in wells.forecast("TG-001", as_of="2026-01-01").notes[0]
    assert "Learned task weights" in run("metrics", "--detail").out

    def interrupt(activity, done):
        if activity == "Training":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        wells.train(steps=10, force=True, progress=interrupt)
    assert wells.models().table["id"] == [1]

    wells.train(steps=10, force=True)
    pd.testing.assert_frame_equal(
        wells.forecast("TG-001").frame.drop(columns="method"), first.drop(columns="method")
    )
    wells.models(pin=1)
    assert wells.forecast("TG-001").frame["method"][0] == "field model 1"
    with duckdb.connect(field) as connection:
        connection.execute("UPDATE model_files SET content = 'broken' WHERE model_id = 1")
    assert "--remove 1" in run("forecast").err and wells.models().table["fault"] == [None, "damaged"]
    wells.models(remove=1)
    assert wells.forecast("TG-001").frame["method"][0] == "field model 2"


def test_one_well_without_water_trains_on_its_earlier_history(history):
    wells.ingest(history("A", 100 * np.exp(-np.arange(200) / 300)))
    (model,) = wells.train(steps=10).models
    assert model.card.held_out == "later history"
    assert {row.phase for row in model.card.scores} == {"gas"}
    assert wells.forecast().frame["gas_p50"][0] == pytest.approx(51.3, rel=0.03)


def test_too_little_history_is_refused_with_what_to_do(history):
    wells.ingest(history("A", [1.0] * 5))
    with pytest.raises(wells.WellsError, match="base model"):
        wells.train()


def test_monthly_wells_train_their_own_model(simulated):
    daily = simulated[0]
    monthly = daily.groupby(["well", pd.Grouper(key="date", freq="MS")])[["gas (m3)", "water (m3)"]].sum()
    wells.ingest(monthly)
    assert wells.train(steps=10).models[0].kind == "monthly forecaster"
    assert set(wells.forecast(horizon=24).frame["method"]) <= {
        "field model 1",
        "field model 1 (no gas yet)",
        "field model 1 (long shut in)",
    }


def test_the_paper_preset_is_an_experiment_with_five_leads_and_no_band(field):
    (model,) = wells.train(preset="paper", scaling="zscore", cell="bilstm", epochs=3, **SMALL).models
    losses = np.sum(model.card.curves["training"], axis=1)
    assert losses[-1] < losses[0]
    assert wells.forecast("TG-001").frame["method"][0] == "base model"
    frame = wells.forecast("TG-001", model=model.id).frame
    assert len(frame) == 5 and frame["gas_p90"].isna().all() and frame["gas_p50"].notna().all()


def test_switches_take_parts_out_of_the_network(field):
    (model,) = wells.train(attention=False, single_task=True, pretrain_steps=20, steps=5, **SMALL).models
    assert model.experiment and model.card.cross_stitch == []
    assert model.card.task_weights == pytest.approx([1 / 3] * 3) and not np.any(model.card.attention)


def test_a_search_resumes_and_its_best_settings_can_be_trained(field):
    fixed = {"preset": "paper", "epochs": 1, **SMALL}
    first = wells.tune(trials=1, **fixed).frame
    both = wells.tune(trials=2, **fixed).frame
    assert both["wape"].is_monotonic_increasing and len(both) == 2
    assert both.set_index("trial").loc[1, "wape"] == first["wape"][0]
    settings = wells.train(tuned=True, preset="paper").models[0].card.settings
    assert (settings.history, settings.epochs, settings.shared_units) == (both["history"][0], 1, 8)


def test_adaptation_learns_what_the_base_model_cannot_know(history):
    """Every well of this field is choked to a third on its 100th day."""
    rng = np.random.default_rng(0)

    def well(name, days):
        return history(name, np.where(np.arange(days) < 100, 900, 300) * rng.normal(1, 0.01, days))

    wells.ingest(pd.concat(well(f"W{k}", 190) for k in range(9)))
    (model,) = wells.train(steps=100).models
    wells.ingest(well("new", 80))
    trained, base = (
        wells.forecast("new", horizon=60, model=each).frame["gas_p50"][50] for each in (None, "base")
    )
    assert model.card.kept[0] > 0 and abs(trained - 300) < 0.75 * abs(base - 300)


def test_training_learns_the_long_term_where_the_look_back_confirms_it(history):
    """Every well is stimulated at two years of age, by more than the base model accepts from its peers."""
    rng = np.random.default_rng(0)

    def build_well(name, months):
        age = np.arange(months)
        gas = 30_000 / (1 + age / 30) * np.where(age < 24, 1, 4) * rng.lognormal(0, 0.05, months)
        return history(name, gas, pd.Timestamp("2025-01-01") - pd.DateOffset(months=months), "MS")

    wells.ingest(pd.concat(build_well(f"W{months}", months) for months in range(6, 126)))
    (model,) = wells.train(steps=100).models
    trained, base = (
        wells.forecast("W6", horizon=48, model=name).frame["gas_p50"][24:].sum() for name in (None, "base")
    )
    expected = build_well("W6", 54)["gas"][30:].sum()
    assert model.card.kept_long_term[0] > 0 and abs(trained - expected) < 0.75 * abs(base - expected)


def test_training_leaves_the_long_term_alone_in_a_field_too_young_to_look_back(history, declining):
    wells.ingest(pd.concat(history(f"W{k}", declining(12, k, 0.1), freq="MS") for k in range(6)))
    assert wells.train(steps=10).models[0].card.kept_long_term == [0, 0, 0]
