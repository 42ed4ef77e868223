"""The loss of a forecast curve, and the multi-task weighting of the phases."""

from typing import Any

import numpy as np

from wells.modelling.curves.statistics import FLOWING_ROW, LEVELS, MEAN_ROW, P50_ROW, Band
from wells.modelling.forecasting import spline
from wells.modelling.records.cards import ForecasterCard
from wells.modelling.records.settings import Settings
from wells.modelling.runtime.tensorflow_runtime import keras, tf
from wells.store.cadences import DAILY, MONTHLY, Cadence
from wells.store.histories import Array

from .dataset import Targets, TargetWindow, list_target_windows

_SOFTENING = 1.0  # in levels, added under each root. The larger it is, the nearer the loss is to linear
# The weights of the terms, where the pinball loss of one percentile has 1.
_MEAN_WEIGHT, _FLOWING_WEIGHT = 0.5, 0.1
_REVISION_WEIGHTS = {DAILY: {P50_ROW: 0.17}, MONTHLY: {P50_ROW: 0.28, MEAN_ROW: 0.12}}
_CURVATURE_WEIGHT, _MAX_CURVATURE = 1.0, 0.025  # the change of the monthly decline in one month
_ROUGHNESS_WEIGHT, _LATE_RISE_WEIGHT = 0.006, 0.3
_ROUGHNESS_MONTHS, _LATE_RISE_MONTHS = 12, 40  # from which each is penalised
_NEAR_TERM_WEIGHT = {DAILY: 4.0, MONTHLY: 2.0}
_LATE_PERIOD_WEIGHT = 0.2  # beyond the near term, P50 is to be the median of long sums


def _compute_root(rate: Any) -> Any:
    """Transform a rate so that a surge cannot dominate the loss. The slope at one level is 1.

    The transform is increasing, so it does not move a quantile.
    """
    return 2 * (1 + _SOFTENING) ** 0.5 * tf.sqrt(tf.maximum(rate + _SOFTENING, 1e-3))


class CurveLoss:
    """Scores spline coefficients (batch, phase, component, coefficient) against `Targets`."""

    def __init__(self, cadence: Cadence) -> None:
        self.cadence, windows = cadence, list_target_windows(cadence)
        early = (0.5, 1.5, 2.5, 4.5, 7.5, 11.5, 17.5, 25, 35) if cadence is DAILY else (15,)
        months = np.array([1.5, 2.5, 3.5, 5.5, 7.5, 9.5, 11.5, 14, 18, 23, 29, 36, 44, 53, 64, 76, 85])
        days = np.concatenate([early, months * MONTHLY.days])
        self._basis = spline.build_basis(cadence, days)
        self._averaging = self._build_averaging(days, windows)
        self._by_band = [
            (band, self._averaging[:, columns])
            for band in Band
            if (columns := [index for index, window in enumerate(windows) if window.band is band])
        ]
        is_period = np.array([window.stop - window.start == 1 for window in windows])
        is_near = np.array([window.stop <= cadence.learning.near_term for window in windows])
        weight = np.where(is_near & is_period, _NEAR_TERM_WEIGHT[cadence], 1)
        self._weight = np.float32(weight * np.where(~is_near & is_period, _LATE_PERIOD_WEIGHT, 1))
        years = [window for window in windows if window.band is Band.YEAR]
        self._yearly = self._build_averaging(days, years)
        self._previous_yearly = self._build_averaging(days - MONTHLY.days, years)
        self._months = (days / MONTHLY.days).astype(np.float32)
        self._is_late = np.float32(self._months[1:-1] > 2)

    def _build_averaging(self, days: Array, windows: Any) -> Array:
        """Return the matrix (days, windows) that interpolates between `days` and averages each window."""

        def average(values: Array, window: TargetWindow) -> float:
            middles = (np.arange(window.start, window.stop) + 0.5) * self.cadence.days
            return float(np.interp(middles, days, values).mean())

        return np.array(
            [[average(row, window) for window in windows] for row in np.eye(len(days))], np.float32
        )

    def _evaluate(self, coefficients: Any) -> list[Any]:
        return spline.evaluate_outputs(tf.tensordot(coefficients, self._basis, 1), self.cadence, keras.ops)

    def _compute_roughness(self, coefficients: Any) -> Any:
        """Return shape (batch, phase): a penalty on bends and rises of each component in its later years.

        Few examples are independent so far ahead, and without it the curves would follow their noise.
        """
        years = self._months / 12
        slope_basis = np.diff(self._basis) / np.diff(years)
        bend_basis = np.diff(slope_basis) / np.sqrt((years[2:] - years[:-2]) / 2)
        bends = tf.tensordot(coefficients, bend_basis[:, self._months[1:-1] > _ROUGHNESS_MONTHS], 1)
        by_component = tf.reduce_sum(tf.square(bends), axis=-1)
        late_slope = tf.tensordot(
            coefficients[:, :, spline.RATE_COMPONENT],
            slope_basis[:, self._months[:-1] > _LATE_RISE_MONTHS],
            1,
        )
        rise = tf.reduce_mean(tf.nn.relu(late_slope), axis=-1)
        return (
            _ROUGHNESS_WEIGHT
            * (by_component[..., spline.RATE_COMPONENT] + tf.reduce_mean(by_component, axis=-1))
            + _LATE_RISE_WEIGHT * rise
        )

    def _compute_window_errors(self, outputs: list[Any], targets: Targets) -> Any:
        """Return shape (batch, phase, window): pinball loss, plus Tweedie deviance for the mean."""
        actual = _compute_root(targets.rate)
        error = 0.0
        for index, level in enumerate(LEVELS.tolist()):
            parts = [tf.tensordot(outputs[band.value[index]], matrix, 1) for band, matrix in self._by_band]
            residual = actual - _compute_root(tf.concat(parts, axis=-1))
            residual = tf.where(targets.rate > 0, residual, tf.minimum(residual, 0))  # P90 is clipped at 0
            error += level * residual + tf.nn.relu(-residual)
        mean, flowing = (tf.tensordot(outputs[row], self._averaging, 1) for row in (MEAN_ROW, FLOWING_ROW))
        error += _MEAN_WEIGHT * tf.square(actual - _compute_root(mean)) / _compute_root(mean)
        actual_flowing = _compute_root(tf.math.divide_no_nan(targets.rate, targets.flowing_share))
        return error + _FLOWING_WEIGHT * targets.flowing_share * tf.abs(
            actual_flowing - _compute_root(flowing)
        )

    def _compute_revision(self, rates: Any, previous_rates: Any, previous_level: Any) -> Any:
        """Return shape (batch,): how far each year's gas differs from the forecast of one month before."""
        current = rates @ self._yearly
        previous = previous_rates @ self._previous_yearly * previous_level[:, None]
        difference = tf.abs(_compute_root(current) - _compute_root(previous))
        # The gradient goes through the relative change alone. Otherwise lower forecasts would be rewarded.
        relative = tf.abs(tf.math.log((current + 1e-3) / (previous + 1e-3)))
        return tf.reduce_mean(relative * tf.stop_gradient(difference / (relative + 1e-6)), axis=1)

    def _compute_curvature(self, p50: Any) -> Any:
        """Return shape (batch,): the excess of |d2 ln P50 / dt2| over _MAX_CURVATURE, after two months."""
        log_rate = tf.math.log(p50 + 1e-12)
        slope = (log_rate[:, 1:] - log_rate[:, :-1]) / np.diff(self._months)
        curvature = (slope[:, 1:] - slope[:, :-1]) * 2 / (self._months[2:] - self._months[:-2])
        return tf.reduce_sum(tf.nn.relu(tf.abs(curvature) - _MAX_CURVATURE) * self._is_late, axis=1)

    def compute_phase_losses(self, coefficients: Any, previous_coefficients: Any, targets: Targets) -> Any:
        """Return shape (phase,). `previous_coefficients` are of gas, one month before."""
        outputs = self._evaluate(coefficients)
        weight = targets.weight * self._weight
        errors = self._compute_window_errors(outputs, targets)
        errors += self._compute_roughness(coefficients)[..., None]
        losses = tf.math.divide_no_nan(tf.reduce_sum(errors * weight, (0, 2)), tf.reduce_sum(weight, (0, 2)))
        previous_outputs = self._evaluate(previous_coefficients)
        penalty = _CURVATURE_WEIGHT * self._compute_curvature(outputs[P50_ROW][:, 0])
        for row, revision_weight in _REVISION_WEIGHTS[self.cadence].items():
            revision = self._compute_revision(
                outputs[row][:, 0], previous_outputs[row][:, 0], targets.previous_level
            )
            penalty += revision_weight * revision
        gas_weight = tf.reduce_max(targets.weight[:, 0], axis=1) * tf.sign(targets.previous_level)
        gas_penalty = tf.math.divide_no_nan(tf.reduce_sum(penalty * gas_weight), tf.reduce_sum(gas_weight))
        return tf.concat([losses[:1] + gas_penalty, losses[1:]], axis=0)


class TaskWeights:
    """Equation 14, with s = log(sigma^2) learned for each phase: L = 1/2 sum(exp(-s) L_phase + s)."""

    def __init__(self, settings: Settings, phase_count: int) -> None:
        self._settings = settings
        self._log_variance = keras.Variable(np.zeros(phase_count, np.float32))
        is_learned = settings.uncertainty and not settings.single_task
        self.variables = [self._log_variance] if is_learned else []

    def combine_losses(self, losses: Any) -> Any:
        """Return the total. A phase without targets has a loss of 0, and is left out."""
        terms = tf.exp(-self._log_variance) * losses + self._log_variance
        return tf.reduce_sum(tf.cast(losses > 0, tf.float32) * terms) / 2

    def build_card(self, stitch_matrices: list[Array], losses: dict[str, Array]) -> ForecasterCard:
        """Record the weights exp(-s) as shares, the cross-stitch matrices and the loss curves."""
        weights = np.exp(-self._log_variance.numpy())
        return ForecasterCard(
            settings=self._settings,
            inputs=self._settings.recipe.inputs_version,
            task_weights=(weights / weights.sum()).tolist(),
            cross_stitch=[matrix.tolist() for matrix in stitch_matrices],
            curves={name: downsample_losses(curve) for name, curve in losses.items()},
        )


def downsample_losses(losses: Array) -> list[list[float]]:
    """Average `losses` (step, phase) to at most 50 points."""
    parts = np.array_split(losses, min(50, len(losses))) if len(losses) else []
    return [part.mean(axis=0).astype(float).round(6).tolist() for part in parts]
