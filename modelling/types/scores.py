"""How well predicted types agree with the clustering's, and expected productivity with the actual."""

import numpy as np
from scipy.stats import rankdata
from sklearn import metrics

from wells.modelling.records.cards import Agreement, Ranking, TypeScore
from wells.modelling.records.well_types import TYPES
from wells.store.histories import Array

from .expectation import Expected
from .indicators import Indicators
from .splits import Split

_LABELS = range(len(TYPES))


def log_loss(chances: Array, labels: Array) -> float:
    return float(-np.log(chances[np.arange(len(labels)), labels].clip(1e-15)).mean())


def accuracy(chances: Array, labels: Array) -> float:
    return float(np.mean(chances.argmax(axis=1) == labels))


def agreement(chances: list[Array], splits: list[Split]) -> Agreement:
    """From each split's chances for its held-out wells. The baseline says its commonest training type."""
    pooled, labels = np.concatenate(chances), np.concatenate([split.truth for split in splits])
    called = pooled.argmax(axis=1)
    figures = metrics.precision_recall_fscore_support(
        labels, called, labels=_LABELS, average=None, zero_division=0
    )
    commonest = np.concatenate([split.truth == np.bincount(split.labels).argmax() for split in splits])
    return Agreement(
        accuracy=accuracy(pooled, labels),
        majority=float(commonest.mean()),
        loss=log_loss(pooled, labels),
        by_type=[
            TypeScore(kind, int(wells), float(precision), float(recall), float(f1))
            for kind, precision, recall, f1, wells in zip(TYPES, *figures, strict=True)
        ],
        confusion=metrics.confusion_matrix(labels, called, labels=_LABELS).tolist(),
        by_fold=[accuracy(own, split.truth) for own, split in zip(chances, splits, strict=True)],
    )


def ranking(expected: list[Expected], wells: list[Indicators]) -> Ranking:
    """Pooled over several sets of tested wells."""
    low, middle, high = np.hstack([[own.low, own.middle, own.high] for own in expected])
    actual = np.concatenate([own.log_productivity for own in wells])
    return Ranking(
        rank_correlation=float(np.corrcoef(rankdata(middle), rankdata(actual))[0, 1]),
        r2=float(metrics.r2_score(actual, middle)),
        coverage=float(np.mean((low <= actual) & (actual <= high))),
    )
