"""Adapting a pre-trained forecaster to one field, as far as the field's held-out data show that it helps.

The field branch is trained once for each fold of wells, and the folds are averaged. The wells that a fold
left out decide what share of its change to keep in the near term. A look-back decides that for the long
term: one more branch learns from the field as it was some years ago, and is scored on what followed.
"""

from typing import NamedTuple

import numpy as np
from msgspec import structs

from wells.modelling.curves.statistics import P50_ROW
from wells.modelling.forecasting import spline
from wells.modelling.forecasting.features.well import FeatureExtractor
from wells.modelling.forecasting.model import FIELD_GRAPH, CurveForecaster
from wells.modelling.records.cards import HeldOutError
from wells.modelling.records.settings import Settings
from wells.store.cadences import Cadence
from wells.store.histories import Array, Histories
from wells.store.measurements import PHASES
from wells.store.progress import Progress, part, silent

from . import holdout
from .dataset import list_target_windows
from .field_branch import BranchTrainer, Weights, get_trainer
from .field_examples import FieldExamples, build_field_examples, draw_field_origins
from .loss import downsample_losses

_SHARES = np.array([0.0, 0.35, 0.7, 1.0])
_MIN_GAIN = 0.003  # a larger share must lower the held-out loss by this fraction
_MAX_SCORED_EXAMPLES = 2000  # in one fold
_MAX_LOOK_BACK_MONTHS = 36


class _Fold(NamedTuple):
    """One trained branch, and the examples that it is scored on."""

    weights: Weights
    losses: Array  # (step, phase)
    held_out: FieldExamples
    positions: Array  # of the held-out origins


def adapt(
    base: CurveForecaster, histories: Histories, settings: Settings, progress: Progress = silent
) -> CurveForecaster:
    progress("Preparing windows", 0)
    rng, cadence = np.random.default_rng(settings.seed), histories.cadence
    histories = holdout.trainable(histories)
    extractor, origins = FeatureExtractor(histories, settings), draw_field_origins(histories, rng)
    hidden_months = min(_MAX_LOOK_BACK_MONTHS, int(np.median(origins.months_back)))
    examples, look_back_examples = build_field_examples(base, extractor, origins, hidden_months)
    trainer = get_trainer(cadence, examples, settings)
    splits, description = holdout.splits(histories, settings.seed)
    stage_count = len(splits) + 2

    def fit_fold(stage: int, source: FieldExamples, is_trained: Array, is_scored: Array) -> _Fold:
        """`is_trained` is (examples, window), and `is_scored` (examples,)."""
        training, stage_progress = source.mask_windows(is_trained), part(progress, stage, stage_count)
        weights, losses = trainer.fit_weights(training, len(histories), settings, stage_progress)
        rows = rng.permutation(np.flatnonzero(is_scored))[:_MAX_SCORED_EXAMPLES]
        return _Fold(weights, losses, source.select(rows), origins.position[rows])

    stops = np.array([window.stop for window in list_target_windows(cadence)])
    well_ends = histories.ends[histories.owner(origins.position)]
    window_ends = np.minimum(origins.position[:, None] + stops, well_ends[:, None])
    folds = [
        fit_fold(index, examples, split.learn[window_ends], split.judge[origins.position])
        for index, split in enumerate(splits)
    ]
    was_known = origins.months_back[:, None] - stops / cadence.periods_per_month >= hidden_months
    look_back = fit_fold(len(splits), look_back_examples, was_known, origins.months_back <= hidden_months)

    progress(f"Checking on {description}", 1 - 1 / stage_count)
    is_near, candidates = stops <= cadence.learning.near_term, np.outer(_SHARES, np.ones(len(PHASES)))
    near_term = _choose_shares(trainer, folds, is_near, [_expand_shares(cadence, s, s) for s in candidates])
    long_term_candidates = [_expand_shares(cadence, near_term, shares) for shares in candidates]
    long_term = _choose_shares(trainer, [look_back], ~is_near, long_term_candidates)
    kept = _expand_shares(cadence, near_term, long_term)
    card = structs.replace(
        base.card,
        settings=settings,
        curves={"training": downsample_losses(folds[0].losses)},
        wells=len(histories),
        held_out=description,
        kept=near_term.tolist(),
        kept_long_term=long_term.tolist(),
        scores=_score_near_term(base, extractor, trainer, folds, kept),
    )
    progress("Saving", 0.95)
    graph = trainer.export_ensemble([fold.weights for fold in folds], kept)
    return CurveForecaster(card, base.files | {FIELD_GRAPH: graph})


def _expand_shares(cadence: Cadence, near_term: Array, long_term: Array) -> Array:
    """Return shape (phase, knot), from the two shares (phase,)."""
    long_term_count = spline.count_long_term_coefficients(cadence)
    counts = [spline.count_coefficients(cadence) - long_term_count, long_term_count]
    return np.repeat(np.column_stack([near_term, long_term]), counts, axis=1).astype(np.float32)


def _choose_shares(
    trainer: BranchTrainer, folds: list[_Fold], windows: Array, candidates: list[Array]
) -> Array:
    """Return each phase's smallest share whose held-out loss in `windows` is near the least.

    `candidates` holds the expanded form of each of `_SHARES`.
    """
    losses = np.sum(
        [
            trainer.score_shares(fold.weights, fold.held_out.mask_windows(windows[None]), candidates)
            for fold in folds
        ],
        axis=0,
    )
    return np.asarray(_SHARES[np.argmax(losses <= (1 + _MIN_GAIN) * losses.min(axis=0), axis=0)])


def _score_near_term(
    base: CurveForecaster,
    extractor: FeatureExtractor,
    trainer: BranchTrainer,
    folds: list[_Fold],
    kept: Array,
) -> list[HeldOutError]:
    """Score the adapted and the base model at the held-out origins with gas."""
    histories, origins = extractor.histories, np.concatenate([fold.positions for fold in folds])
    has_gas = histories.rates["gas"][origins] > 0
    level, days = extractor.extract(origins).level[has_gas], spline.get_near_term_grid(base.cadence)

    def predict_p50(shares: Array) -> Array:
        parts = [trainer.predict_coefficients(fold.weights, fold.held_out, shares) for fold in folds]
        curves = base.evaluate_curves(np.concatenate(parts)[has_gas], level, days)
        return curves.sample_periods(base.cadence, base.settings.horizon)[:, :, P50_ROW]

    return holdout.errors(
        histories, origins[has_gas], base.settings, predict_p50(kept), predict_p50(0 * kept)
    )
