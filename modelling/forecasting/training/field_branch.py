"""The field branch: a small network on the frozen one, which outputs a change of each curve at each knot."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np

from wells.modelling.forecasting import spline
from wells.modelling.records.settings import Settings
from wells.modelling.runtime.descent import Descent
from wells.modelling.runtime.schedule import Batch, learning_rate
from wells.modelling.runtime.tensorflow_runtime import keras, tf, to_onnx
from wells.store.cadences import DAILY, MONTHLY, Cadence
from wells.store.histories import Array
from wells.store.measurements import PHASES
from wells.store.progress import Progress

from .field_examples import FieldExamples
from .loss import CurveLoss
from .network import build_branch, convert_to_increments

_BATCH_SIZE = 192
# As a share of each input's standard deviation, so that the branch cannot identify a well and memorise it.
_INPUT_NOISE = 0.5
# The penalty on the mean square of the change is this over the number of wells, since a well's origins are
# far from independent, and daily ones least.
_RIDGE = {DAILY: 600.0, MONTHLY: 200.0}
_MIN_STEPS_TO_COMPILE = 100

type Weights = list[Array]


class BranchTrainer:
    """Holds the traced training step. `shares` (phase, knot) scale the branch's change."""

    def __init__(self, cadence: Cadence, shapes: tuple[tuple[int, ...], ...], compiled: bool) -> None:
        self._cadence, self._feature_shape = cadence, shapes[0]
        self._model, self._gas_model = self._build_models()
        self._loss, self._ridge = CurveLoss(cadence), tf.Variable(0.0, trainable=False)
        variables = self._model.trainable_variables
        self._descent = Descent(self._compute_total_loss, variables, shapes, clip=3.0, compiled=compiled)
        signature = [tf.TensorSpec((None, *shape), tf.float32) for shape in ((None,), *shapes)]
        self._score = tf.function(self._compute_losses, input_signature=signature, autograph=False)

    def _build_models(self) -> tuple[Any, Any]:
        """Build features -> change (batch, phase, component, knot), for all phases and for gas alone."""
        knot_count = spline.count_coefficients(self._cadence)
        branches = [build_branch(2, spline.COMPONENT_COUNT, knot_count) for _ in PHASES]

        def build_model(phase_count: int) -> Any:
            features = keras.Input((phase_count, *self._feature_shape[1:]))
            changes = [branches[index](features[:, index]) for index in range(phase_count)]
            return keras.Model(features, keras.ops.stack(changes, axis=1))

        return build_model(len(PHASES)), build_model(1)

    def _compute_losses(self, shares: Any, *arrays: Any) -> tuple[Any, Any]:
        """Return the losses (phase,), and the branch's change."""
        batch = FieldExamples.from_arrays(arrays)
        change, previous_change = self._model(batch.features), self._gas_model(batch.previous_features)
        current = batch.coefficients + convert_to_increments(shares[:, None] * change)
        previous = batch.previous_coefficients + convert_to_increments(shares[0] * previous_change)
        return self._loss.compute_phase_losses(current, previous, batch.targets), change

    def _compute_total_loss(self, *arrays: Any) -> tuple[Any, Any]:
        losses, change = self._compute_losses(tf.ones((len(PHASES), 1)), *arrays)
        return tf.reduce_sum(losses + self._ridge * tf.reduce_mean(tf.square(change), (0, 2, 3))), losses

    def fit_weights(
        self, examples: FieldExamples, well_count: int, settings: Settings, progress: Progress
    ) -> tuple[Weights, Array]:
        """Train from a seeded start. Return the weights, and the losses (step, phase)."""
        keras.utils.set_random_seed(settings.seed)
        self._model.set_weights(self._build_models()[0].get_weights())
        self._descent.forget()
        self._ridge.assign(_RIDGE[self._cadence] / well_count)
        batches = _draw_batches(examples, settings)
        losses = self._descent.run(batches, lambda step: progress("Training", step / settings.steps))
        return self._model.get_weights(), losses

    def score_shares(self, weights: Weights, examples: FieldExamples, candidates: list[Array]) -> Array:
        """Return the losses (candidate, phase) for each of the candidate shares, without any penalty."""
        self._model.set_weights(weights)
        targets = examples.targets._replace(previous_level=0 * examples.targets.previous_level)
        arrays = [array.astype(np.float32) for array in examples._replace(targets=targets).arrays]
        return np.array([self._score(shares, *arrays)[0] for shares in candidates])

    def predict_coefficients(self, weights: Weights, examples: FieldExamples, shares: Array) -> Array:
        self._model.set_weights(weights)
        change = convert_to_increments(shares[:, None] * self._model(examples.features))
        return np.asarray(examples.coefficients + change)

    def export_ensemble(self, members: list[Weights], shares: Array) -> bytes:
        """Export features -> the mean of the members' changes, as coefficients."""
        features, changes = keras.Input(self._feature_shape, name="features"), []
        for weights in members:
            model, _ = self._build_models()
            model.set_weights(weights)
            changes.append(model(features))
        mean = sum(changes[1:], changes[0]) * (shares[:, None] / len(members))
        return to_onnx(keras.Model(features, convert_to_increments(mean)))


_get_cached_trainer = lru_cache(maxsize=2)(BranchTrainer)


def get_trainer(cadence: Cadence, examples: FieldExamples, settings: Settings) -> BranchTrainer:
    """Reuse a trainer where possible: tracing takes seconds, and a backtest adapts many times."""
    shapes = tuple(array.shape[1:] for array in examples.arrays)
    return _get_cached_trainer(cadence, shapes, settings.steps >= _MIN_STEPS_TO_COMPILE)


def _draw_batches(examples: FieldExamples, settings: Settings) -> Iterator[Batch]:
    rng, rows = np.random.default_rng(settings.seed), np.flatnonzero(examples.targets.weight.any(axis=(1, 2)))
    noise_scale = _INPUT_NOISE * examples.features.std(axis=0)
    for step in range(settings.steps if len(rows) else 0):
        batch = examples.select(rng.choice(rows, _BATCH_SIZE))
        noise = noise_scale * rng.standard_normal(batch.features.shape, np.float32)
        batch.features[:] += noise
        batch.previous_features[:] += noise[:, :1]
        yield Batch(batch.arrays, learning_rate(settings.learning_rate, step, settings.steps))
