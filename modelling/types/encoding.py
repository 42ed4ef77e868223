"""Indicators as scaled numbers. An encoder is plain data, fitted on training wells alone."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from wells.modelling.records.cards import Scale
from wells.modelling.runtime import folds
from wells.store.histories import Array

from .indicators import Indicators

_LEVELS = np.linspace(0.005, 0.995, 41)
_SCORES = np.array([NormalDist().inv_cdf(level) for level in _LEVELS])
_PRIOR_WELLS = 10  # a category's mean is shrunk as if it had this many average wells more


def _category_means(labels: Array, outcome: Array) -> dict[str, float]:
    names, member = np.unique(labels.astype(str), return_inverse=True)
    means = np.bincount(member, outcome - outcome.mean()) / (np.bincount(member) + _PRIOR_WELLS)
    return dict(zip(names.tolist(), means.tolist(), strict=True))


def _looked_up(labels: Array, means: dict[str, float]) -> Array:
    return np.array([means.get(label, 0.0) for label in labels])


def training_numbers(wells: Indicators, name: str) -> Array:
    """A column as numbers. A category takes its other wells' productivity, never the well's own."""
    values = wells.columns[name]
    if values.dtype != object:
        return values
    outcome, numbers = wells.log_productivity, np.zeros(len(wells))
    fold = folds.assign(len(wells), 10, seed=0)
    for each in range(10):
        numbers[fold == each] = _looked_up(
            values[fold == each], _category_means(values[fold != each], outcome[fold != each])
        )
    return numbers


@dataclass(frozen=True)
class Encoder:
    columns: dict[str, Scale]

    @classmethod
    def fit(cls, wells: Indicators, names: list[str], by_rank: bool, for_training: bool = True) -> Encoder:
        """To normal scores by rank, or to z-scores. `names` may include the target.

        Only training needs a category's number to leave its own well out.
        """
        columns = {}
        for name in names:
            values = wells.productivity if name == wells.target else wells.columns[name]
            means = _category_means(values, wells.log_productivity) if values.dtype == object else None
            if means is not None:
                values = training_numbers(wells, name) if for_training else _looked_up(values, means)
            known = values[~np.isnan(values)] if np.isfinite(values).any() else np.zeros(1)
            if by_rank:
                knots, tied = np.unique(np.quantile(known, _LEVELS), return_inverse=True)
                scores = np.bincount(tied, _SCORES) / np.bincount(tied)
            else:
                scores = np.array([-8.0, 8.0])
                knots = known.mean() + scores * (known.std() or 1)
            columns[name] = Scale(knots.tolist(), scores.tolist(), means)
        return cls(columns)

    def _numbers(self, wells: Indicators, name: str, training: bool = False) -> Array:
        values = wells.productivity if name == wells.target else wells.columns.get(name)
        means = self.columns[name].means
        if values is None or (values.dtype == object) != (means is not None):
            return np.full(len(wells), np.nan)
        if means is None:
            return values
        return training_numbers(wells, name) if training else _looked_up(values, means)

    def scaled(self, wells: Indicators, training: bool = False) -> Array:
        """Shape (wells, columns), with NaN for gaps. `training`: these are the wells it was fitted on."""
        scaled = []
        for name, column in self.columns.items():
            values = self._numbers(wells, name, training)
            scaled.append(np.where(np.isnan(values), np.nan, np.interp(values, column.knots, column.scores)))
        return np.reshape(scaled, (len(scaled), len(wells))).T
