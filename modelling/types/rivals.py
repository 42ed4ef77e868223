"""Boosted trees: the CNN's rivals in the comparison."""

from collections.abc import Callable

import numpy as np

from wells.store.histories import Array

from .teacher import Examples


def _as_labels(examples: Examples) -> tuple[Array, Array, Array]:
    """Inputs, labels and weights. Trees take no chances, so an example is listed for each likely type."""
    rows, labels = np.nonzero(examples.chances > 0.01)
    weights = examples.weights[rows] * examples.chances[rows, labels]
    return examples.inputs[rows], labels, weights / weights.mean()


def _xgboost(examples: Examples, judged: Array, seed: int) -> Array:
    import xgboost

    inputs, labels, weights = _as_labels(examples)
    settings = {
        "objective": "multi:softprob",
        "num_class": 3,
        "max_depth": 4,
        "eta": 0.08,
        "subsample": 0.8,
        "seed": seed,
        "nthread": 1,
    }
    return np.asarray(
        xgboost.train(settings, xgboost.DMatrix(inputs, labels, weight=weights), 150).predict(
            xgboost.DMatrix(judged)
        )
    )


def _lightgbm(examples: Examples, judged: Array, seed: int) -> Array:
    import lightgbm

    inputs, labels, weights = _as_labels(examples)
    settings = {
        "objective": "multiclass",
        "num_class": 3,
        "num_leaves": 15,
        "learning_rate": 0.05,
        "min_data_in_leaf": 10,
        "seed": seed,
        "verbose": -1,
        "num_threads": 1,
    }
    return np.asarray(
        lightgbm.train(settings, lightgbm.Dataset(inputs, labels, weight=weights), 150).predict(judged)
    )


TREES: dict[str, Callable[[Examples, Array, int], Array]] = {"XGBoost": _xgboost, "LightGBM": _lightgbm}
