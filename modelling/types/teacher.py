"""What a classifier learns from: the real wells, and made-up ones between them that a simpler model labels.

A few hundred real labels alone overfit the CNN, and leave the borders between the types vague.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import LogisticRegression

from wells.modelling.records.well_types import TYPES
from wells.store.histories import Array

from .classifier import softmax

_MADE_UP = 10_000
# Chosen on benchmarks/well_types.py.
_REAL_SHARE = 0.1
_SHARPNESS = 40  # log odds for each unit of squared distance

Teacher = Callable[[Array], Array]
"""From inputs (wells, indicators) to chances (wells, TYPES)."""


@dataclass(frozen=True)
class Examples:
    inputs: Array  # (examples, indicators)
    chances: Array  # (examples, TYPES)
    weights: Array  # (examples,), which add up to 1

    @classmethod
    def real(cls, inputs: Array, labels: Array) -> Examples:
        return cls(inputs, np.eye(len(TYPES))[labels], np.full(len(labels), 1 / len(labels)))

    def with_made_up(self, teacher: Teacher, rng: np.random.Generator) -> Examples:
        """Each made-up well lies between two real ones, and takes some indicators from a third."""
        own, other, third = self.inputs[rng.integers(0, len(self.inputs), (3, _MADE_UP))]
        between = own + (other - own) * rng.random((_MADE_UP, 1), np.float32) / 2
        made_up = np.where(rng.random(own.shape) < 0.25, third, between)
        chances = teacher(made_up)
        weights = 0.1 + (1 - chances.max(axis=1)) ** 0.25  # the borders need most examples
        return Examples(
            np.vstack([self.inputs, made_up]),
            np.vstack([self.chances, chances]),
            np.append(_REAL_SHARE * self.weights, (1 - _REAL_SHARE) * weights / weights.sum()),
        )


def nearest_centre(inputs: Array, labels: Array, weights: Array) -> Teacher:
    """For tested wells: the rule on which clustering ends. `weights` are shares of the squared distance."""
    present = np.unique(labels)
    centres = np.array([inputs[labels == each].mean(axis=0) for each in present])
    return lambda asked: _spread(softmax(-_SHARPNESS * (asked[:, None] - centres) ** 2 @ weights), present)


def logistic(inputs: Array, labels: Array) -> Teacher:
    fitted = LogisticRegression(max_iter=1000).fit(inputs, labels)
    return lambda asked: _spread(fitted.predict_proba(asked), fitted.classes_)


def _spread(chances: Array, present: Array) -> Array:
    """With a column of zeros for a type that no training well has."""
    return np.asarray(chances @ np.eye(len(TYPES))[present])
