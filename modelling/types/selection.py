"""The paper's three filters on indicators: variance, correlation and XGBoost importance."""

from collections.abc import Sequence

import numpy as np

from wells.modelling.field import sites
from wells.modelling.records.well_types import Selection, Verdict
from wells.store import attributes
from wells.store.errors import WellsError
from wells.store.histories import Array

from .encoding import training_numbers
from .indicators import Indicators, measures_production

CORRELATION_LIMIT = 0.8
IMPORTANCE_LIMIT = 0.04
_FEWEST_KEPT = 3
_MOST_WELLS = 10_000
_FEWEST_IN_A_CATEGORY = 8  # on average. A pad's mean is too unsteady to define a type


def correlations(matrix: Array) -> Array:
    """Pearson's r between columns, each pair over the rows that have both."""
    known = (~np.isnan(matrix)).astype(float)
    centred = np.nan_to_num(matrix - np.nanmean(matrix, axis=0))
    count, sums = (known.T @ known).clip(1), centred.T @ known
    spread = (centred**2).T @ known - sums**2 / count
    scale = np.sqrt((spread * spread.T).clip(0))
    covariance = centred.T @ centred - sums * sums.T / count
    return np.asarray(
        np.divide(covariance, scale, out=np.zeros_like(scale), where=(scale > 0) & (count >= 10)).clip(-1, 1)
    )


def unusable(wells: Indicators, name: str) -> str | None:
    values = wells.columns[name]
    known = values[values != ""] if values.dtype == object else values[~np.isnan(values)]
    distinct = len(set(known.tolist()))
    if len(known) < 0.2 * len(values):
        return "under 20% of the wells have it"
    if distinct < 2:
        return "no variance"
    if values.dtype == object and distinct > 0.5 * len(known):
        return "an id or free text"
    if sites.is_chance(name):
        return "a chance of being drilled"
    if measures_production(name):
        return "another measure of production, which would leak the target"
    if values.dtype != object:
        pairs = np.column_stack([known, wells.productivity[~np.isnan(values)]])
        if distinct == len(known) and np.ptp(known) == len(known) - 1 and not (known % 1).any():
            return "a row number"
        if (
            abs(correlations(pairs.argsort(axis=0).argsort(axis=0).astype(float))[0, 1]) > 0.97
            and distinct > 5
        ):
            return "nearly the target itself, which would leak it"
    return None


def _is_fine_grained(values: Array) -> bool:
    return values.dtype == object and len(set(values)) > max(5, len(values) / _FEWEST_IN_A_CATEGORY)


def _importance(matrix: Array, outcome: Array, seed: int) -> Array:
    """Each column's share of the total gain of a boosted regression."""
    import xgboost

    settings = {
        "max_depth": 4,
        "eta": 0.1,
        "subsample": 0.8,
        "colsample_bytree": 0.8,
        "max_bin": 64,
        "seed": seed,
        "nthread": 1,
    }
    gains = xgboost.train(settings, xgboost.DMatrix(matrix, outcome), 100).get_score(
        importance_type="total_gain"
    )
    gain = np.array([gains.get(f"f{index}", 0.0) for index in range(matrix.shape[1])])
    return np.asarray(gain / (gain.sum() or 1))


def select(wells: Indicators, keep: Sequence[str] = (), drop: Sequence[str] = (), seed: int = 0) -> Selection:
    """`wells` are tested wells. Of two correlated indicators, the one closer to the target stays."""
    wells = wells.take(np.arange(0, len(wells), 1 + len(wells) // _MOST_WELLS))
    keep, drop = ([attributes.resolve(list(wells.columns), name) for name in names] for names in (keep, drop))
    gone = {
        name: "dropped on request" if name in drop else None if name in keep else unusable(wells, name)
        for name in wells.columns
    }
    usable = [name for name, reason in gone.items() if not reason]
    if not usable:
        reasons = "; ".join(f"{name}: {reason}" for name, reason in list(gone.items())[:8])
        raise WellsError(f"No usable indicator is left ({reasons}). Ingest more, or always use one (--keep).")
    outcome = wells.log_productivity
    matrix = np.column_stack([*(training_numbers(wells, name) for name in usable), outcome])
    r = correlations(matrix)
    passed: list[int] = []
    for index in sorted(range(len(usable)), key=lambda k: (usable[k] not in keep, -abs(r[k, -1]))):
        twin = max(passed, key=lambda k: abs(r[index, k]), default=None)
        if _is_fine_grained(wells.columns[usable[index]]) and usable[index] not in keep:
            gone[usable[index]] = f"under {_FEWEST_IN_A_CATEGORY} wells to a value"
        elif twin is not None and abs(r[index, twin]) > CORRELATION_LIMIT and usable[index] not in keep:
            gone[usable[index]] = f"r = {r[index, twin]:.2f} with {usable[twin]}"
        else:
            passed.append(index)
    if not passed:
        raise WellsError(
            f"{usable[0]!r} has too many values to type wells by. Add attributes, or always use it (--keep)."
        )
    shares = _importance(matrix[:, passed], outcome, seed)
    rows = [
        _judged(usable[passed[k]], float(shares[k]), place, keep)
        for place, k in enumerate(np.argsort(-shares))
    ]
    rows += [Verdict(name, False, None, why) for name, why in gone.items() if why]
    return Selection(rows, usable, r[:-1, :-1].round(3).tolist())


def _judged(name: str, share: float, place: int, keep: Sequence[str]) -> Verdict:
    reasons = {
        f"importance above {IMPORTANCE_LIMIT}": share > IMPORTANCE_LIMIT,
        "kept on request": name in keep,
        f"among the best {_FEWEST_KEPT}": place < _FEWEST_KEPT,
    }
    reason = next((text for text, holds in reasons.items() if holds), None)
    return Verdict(name, bool(reason), round(share, 4), reason or f"importance at most {IMPORTANCE_LIMIT}")
