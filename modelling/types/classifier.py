"""A trained classifier as it is stored and served: a 2D-CNN for each state of knowledge."""

from dataclasses import dataclass

import numpy as np

from wells.modelling.records.cards import ClassifierCard
from wells.modelling.records.well_types import TYPES
from wells.modelling.runtime import onnx_runtime
from wells.store.histories import Array

from .encoding import Encoder
from .indicators import Indicators, known_after_flow

TESTED, FLOWED, UNTESTED = "tested wells", "flowed, untested wells", "untested wells"
EXPECTED = "expected productivity"  # an input, as its logarithm


def softmax(logits: Array) -> Array:
    odds = np.exp(logits - logits.max(axis=1, keepdims=True), dtype=float)
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def visible(scaled: Array, names: list[str], shown: list[str]) -> Array:
    """The network's input: gaps, and the columns that a variant must not see, are zero."""
    return np.where(np.isin(names, shown), np.nan_to_num(scaled), 0).astype(np.float32)


@dataclass(frozen=True)
class Classifier:
    card: ClassifierCard
    files: dict[str, bytes]

    @property
    def encoder(self) -> Encoder:
        return Encoder(self.card.encoder)

    def predict(self, wells: Indicators, expected: Array) -> tuple[Array, Array]:
        """Calibrated probabilities (wells, TYPES), and the variant that gave each well's.

        `expected` is each well's log productivity by the regression.
        """
        wells = wells.with_column(EXPECTED, expected)
        names, scaled = list(self.encoder.columns), self.encoder.scaled(wells)
        variant = np.full(len(wells), UNTESTED, object)
        if FLOWED in self.card.variants:
            later = [known_after_flow(name) for name in names]
            variant[~np.isnan(scaled[:, later]).any(axis=1)] = FLOWED
        variant[~np.isnan(wells.productivity)] = TESTED
        chances = np.zeros((len(wells), len(TYPES)))
        for name, own in self.card.variants.items():
            if (rows := variant == name).any():
                (logits,) = onnx_runtime.run(
                    self.files[name], indicators=visible(scaled[rows], names, own.inputs)
                )
                chances[rows] = softmax(logits.astype(float) / own.temperature)
        return chances, variant
