"""The one way to divide wells into folds."""

import warnings

import numpy as np

from wells.store.histories import Array


def assign(
    wells: int, count: int, seed: int, groups: Array | None = None, strata: Array | None = None
) -> Array:
    """Each well's fold, from 0. Wells of a group share one; else each stratum is spread evenly.

    With fewer wells or groups than `count`, there are as many folds as those.
    """
    from sklearn.model_selection import GroupKFold, KFold, StratifiedKFold

    count = min(count, wells if groups is None else len(np.unique(groups)))
    fold = np.zeros(wells, int)
    if count > 1:
        kind = GroupKFold if groups is not None else KFold if strata is None else StratifiedKFold
        with warnings.catch_warnings(action="ignore"):  # that a stratum is too small to reach every fold
            parts = kind(count, shuffle=True, random_state=seed).split(fold, strata, groups)
            for number, (_, held) in enumerate(parts):
                fold[held] = number
    return fold


def held_out(
    wells: int, share: float, seed: int, groups: Array | None = None, strata: Array | None = None
) -> Array:
    """A mask of about this share of the wells, which is a whole number of tenths."""
    fold = assign(wells, 10, seed, groups, strata)
    return np.asarray(fold < max(1, round(share * (fold.max() + 1))))
