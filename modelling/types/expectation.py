"""The productivity that a well's indicators lead one to expect, and how much each of them adds to it.

Boosted trees and a ridge regression are fitted to log productivity, once for each fold of the wells. A tested
well is judged by the pair that never saw it, and any other well by all of them.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from msgspec import Struct

from wells.modelling.curves.statistics import NORMAL_P10
from wells.modelling.records.cards import Scale
from wells.modelling.runtime import folds
from wells.store import documents
from wells.store.histories import Array

from .encoding import Encoder
from .indicators import Indicators

FILE = "expectation.json"
_FOLDS, _MOST_WELLS = 5, 8000
# Chosen on benchmarks/well_types.py.
_TREES = {"max_depth": 5, "colsample_bynode": 0.5, "subsample": 0.8, "max_bin": 128, "nthread": 1}
_ROUNDS, _ROUNDS_TIMES_RATE = (80, 300), 12
_PENALTIES = np.geomspace(0.1, 1000, 13)


class Member(Struct, frozen=True):
    """One fold's pair of models."""

    unseen: list[str]  # the tested wells that it did not learn from
    encoder: dict[str, Scale]
    trees: str  # XGBoost's JSON
    has_gaps: list[bool]  # by indicator. Without any to learn from, the trees take a gap for an average value
    slopes: list[float]
    intercept: float

    def terms(self, wells: Indicators) -> Array:
        """(trees and ridge, wells, indicators + 1), whose sum is log productivity. The last is constant."""
        import xgboost

        scaled = Encoder(self.encoder).scaled(wells)
        scaled = np.where(self.has_gaps, scaled, np.nan_to_num(scaled))
        trees = xgboost.Booster({"nthread": 1}, model_file=bytearray(self.trees.encode()))
        return np.stack(
            [
                trees.predict(xgboost.DMatrix(scaled), pred_contribs=True, approx_contribs=True),
                np.column_stack([np.nan_to_num(scaled) * self.slopes, np.full(len(wells), self.intercept)]),
            ]
        )


@dataclass(frozen=True)
class Expected:
    """In natural logarithms of productivity."""

    low: Array  # (wells,)
    middle: Array
    high: Array
    pushes: Array  # (wells, indicators) what each adds, against an average well; 0 for a gap


class Regression(Struct, frozen=True):
    members: list[Member]
    tree_share: float
    misses: tuple[float, float]  # the 10th and 90th percentile of actual less expected, on unseen wells
    gap_variances: list[float]  # by indicator: what a gap in it adds to the variance that `misses` show

    @classmethod
    def read(cls, files: dict[str, bytes]) -> Regression:
        return documents.loads(files[FILE].decode(), Regression)

    @property
    def indicators(self) -> list[str]:
        return [*self.members[0].encoder]

    def expected(self, wells: Indicators) -> Expected:
        trees, ridge = _terms(self.members, wells)
        terms = self.tree_share * trees + (1 - self.tree_share) * ridge
        middle, gaps = terms.sum(axis=1), wells.gaps(self.indicators)
        below, above = (np.sqrt(miss**2 + NORMAL_P10**2 * gaps @ self.gap_variances) for miss in self.misses)
        return Expected(middle - below, middle, middle + above, terms[:, :-1] * ~gaps)


def _terms(members: list[Member], wells: Indicators) -> Array:
    judge = {name: index for index, member in enumerate(members) for name in member.unseen}
    fold = np.array([judge.get(name, -1) for name in wells.wells])
    terms = np.zeros((2, len(wells), len(members[0].encoder) + 1))
    for index, member in enumerate(members):
        if (rows := (fold == index) | (fold < 0)).any():
            terms[:, rows] += member.terms(wells.take(rows))
    return np.asarray(terms / np.where(fold < 0, len(members), 1)[:, None])


def _members(wells: Indicators, names: list[str], groups: Array | None, seed: int) -> Iterator[Member]:
    import xgboost
    from sklearn.linear_model import RidgeCV

    fold = folds.assign(len(wells), _FOLDS, seed, groups)
    for each in np.unique(fold):
        learning = wells.take(np.flatnonzero(fold != each)[:: 1 + len(wells) // _MOST_WELLS])
        encoder, outcome = Encoder.fit(learning, names, by_rank=True), learning.log_productivity
        scaled, rounds = encoder.scaled(learning, training=True), int(np.clip(len(learning) // 2, *_ROUNDS))
        settings = _TREES | {"eta": _ROUNDS_TIMES_RATE / rounds, "seed": seed}
        trees = xgboost.train(settings, xgboost.DMatrix(scaled, outcome), rounds).save_raw("json").decode()
        ridge = RidgeCV(_PENALTIES).fit(np.nan_to_num(scaled), outcome)
        unseen = wells.take(fold == each).wells
        yield Member(
            unseen,
            encoder.columns,
            trees,
            [*map(bool, np.isnan(scaled).sum(axis=0))],
            ridge.coef_.tolist(),
            float(ridge.intercept_),
        )


def fit(wells: Indicators, names: list[str], groups: Array | None, seed: int) -> Regression:
    """To tested wells. Those of a group share a fold, so that the range holds for a new group."""
    members, outcome = [*_members(wells, names, groups, seed)], wells.log_productivity
    terms = _terms(members, wells)
    trees, ridge = terms.sum(axis=-1)
    apart = trees - ridge
    share = float(np.clip((outcome - ridge) @ apart / (apart @ apart + 1e-12), 0, 1))  # least squares
    low, high = np.quantile(outcome - ridge - share * apart, [0.1, 0.9]).tolist()
    pushes = (share * terms[0] + (1 - share) * terms[1])[:, :-1]
    variances = pushes.var(axis=0) * (1 - wells.gaps(names).mean(axis=0)) ** 4  # usual gaps are in the misses
    return Regression(members, share, (min(low, 0), max(high, 0)), variances.tolist())
