"""Training by the paper's recipe: field-wide scaling, squared error, a split by wells."""

from itertools import pairwise
from typing import Any

import numpy as np
from msgspec import structs

from wells.modelling.curves.statistics import P50_ROW
from wells.modelling.forecasting import scores
from wells.modelling.forecasting.paper_model import (
    ENCODER_GRAPH,
    HEAD_GRAPH,
    PaperForecaster,
    build_sequences,
    fit_scaler,
)
from wells.modelling.records.cards import Matrix
from wells.modelling.records.settings import Settings
from wells.modelling.runtime.descent import Descent
from wells.modelling.runtime.schedule import Batch
from wells.modelling.runtime.tensorflow_runtime import keras, tf, to_onnx
from wells.store.histories import Array, Histories
from wells.store.measurements import PHASES
from wells.store.progress import Progress

from . import holdout
from .loss import TaskWeights
from .network import SharedLayers, build_encoder

ops = keras.ops
_BATCH_SIZE = 100
_MAX_WINDOWS = 20_000


def _build_examples(
    histories: Histories, settings: Settings, scaler: Matrix, rng: np.random.Generator
) -> list[Array]:
    """Return [sequence, target, weight] of windows that slide by the horizon, as in the paper's Figure 6."""
    by_well = [
        np.arange(min(start + settings.history, stop - 1) - 1, stop - 1, settings.horizon)
        for start, stop in pairwise(histories.bounds)
    ]
    origins = rng.permutation(np.concatenate(by_well))[:_MAX_WINDOWS]
    offset, spread = np.array(scaler)[..., None]
    target = (scores.get_future_rates(histories, origins, settings.horizon) - offset) / spread
    sequence = build_sequences(histories, origins, settings.history, scaler)
    return [array.astype(np.float32) for array in (sequence, np.nan_to_num(target), np.isfinite(target))]


def _build_network(settings: Settings, shared: SharedLayers) -> tuple[Any, Any]:
    """Build sequence -> [encoding, attention], and [encoding, summary] -> (batch, phase, 1, lead)."""
    shape = (settings.history, len(PHASES))
    sequence = keras.Input(shape, name="sequence")
    by_phase = [build_encoder(settings, phase, shape, keeps_last_state=False)(sequence) for phase in PHASES]
    encodings, attention = map(list, zip(*by_phase, strict=True))
    encoder = keras.Model(sequence, [ops.concatenate(encodings, -1), ops.stack(attention, axis=1)])

    edges = np.cumsum([0, *(part.shape[1] for part in encodings)]).tolist()
    encoding, summary = keras.Input((edges[-1],), name="encoding"), keras.Input((1,), name="summary")
    tasks = [ops.concatenate([encoding[:, start:stop], summary], -1) for start, stop in pairwise(edges)]
    outputs = [keras.layers.Dense(settings.horizon)(task) for task in shared.apply(tasks)]
    return encoder, keras.Model([encoding, summary], ops.expand_dims(ops.stack(outputs, axis=1), 2))


def train_paper_model(histories: Histories, settings: Settings, progress: Progress) -> PaperForecaster:
    """Train for `settings.epochs`, and keep the weights of the epoch with the least validation loss."""
    rng = np.random.default_rng(settings.seed)
    histories = holdout.trainable(histories)
    training_histories, is_scored, description = holdout.single_split(histories, settings.seed)
    scaler = fit_scaler(training_histories, settings.scaling)
    examples = _build_examples(training_histories, settings, scaler, rng)
    validation_count = len(examples[0]) // 5
    validation = [array[: max(1, validation_count)] for array in examples]

    keras.utils.set_random_seed(settings.seed)
    shared, task_weights = (
        SharedLayers(settings, "relu", isolates_gas=False),
        TaskWeights(settings, len(PHASES)),
    )
    encoder, head = _build_network(settings, shared)

    def compute_loss(sequence: Any, target: Any, weight: Any) -> tuple[Any, Any]:
        forecast = head([encoder(sequence)[0], 0 * sequence[:, 0, :1]])[:, :, 0]
        squared_error = tf.reduce_sum(tf.square(forecast - target) * weight, (0, 2))
        losses = tf.math.divide_no_nan(squared_error, tf.reduce_sum(weight, (0, 2)))
        return task_weights.combine_losses(losses), losses

    variables = [*encoder.trainable_variables, *head.trainable_variables, *task_weights.variables]
    descent = Descent(compute_loss, variables, [array.shape[1:] for array in examples], clip=3.0)
    validate = tf.function(compute_loss, autograph=False)
    training_losses, validation_losses, best_values = [], [], [variable.numpy() for variable in variables]
    for epoch in range(settings.epochs):
        progress(f"Epoch {epoch + 1} of {settings.epochs}", epoch / settings.epochs)
        order = rng.permutation(np.arange(validation_count, len(examples[0])))
        batches = (
            Batch([array[rows] for array in examples], settings.learning_rate)
            for rows in np.split(order, range(_BATCH_SIZE, len(order), _BATCH_SIZE))
        )
        training_losses.append(descent.run(batches).mean(axis=0))
        validation_losses.append(validate(*validation)[1].numpy())
        if np.argmin(np.sum(validation_losses, axis=1)) == epoch:
            best_values = [variable.numpy() for variable in variables]
    for variable, value in zip(variables, best_values, strict=True):
        variable.assign(value)

    curves = {"training": np.array(training_losses), "validation": np.array(validation_losses)}
    card = task_weights.build_card(shared.get_stitch_matrices(), curves)
    card = structs.replace(card, scaler=scaler, wells=len(histories), held_out=description)
    files = {ENCODER_GRAPH: to_onnx(encoder), HEAD_GRAPH: to_onnx(head)}
    origins = holdout.judging_origins(histories, is_scored, rng)
    point = PaperForecaster(card, files).predict_periods(histories, origins, settings.horizon)[:, :, P50_ROW]
    return PaperForecaster(
        structs.replace(card, scores=holdout.errors(histories, origins, settings, point)), files
    )
