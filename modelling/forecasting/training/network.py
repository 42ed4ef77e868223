"""AT-GRU-MTL: a recurrent stack with attention for each phase, then dense layers with cross-stitch units."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from wells.modelling.forecasting import spline
from wells.modelling.forecasting.features.well import IS_IDLE, IS_LASTING
from wells.modelling.records.settings import Settings
from wells.modelling.runtime.tensorflow_runtime import keras
from wells.store.cadences import CADENCES
from wells.store.histories import Array
from wells.store.measurements import PHASES

from .dataset import NetworkInputs

layers, ops = keras.layers, keras.ops
_BRANCH_UNITS = 64
# The network's outputs are multiplied by this, so that one step of Adam changes a curve only a little.
_OUTPUT_SCALE = 0.3
_OUTAGE_GAIN = 5.0  # an outage changes the logit of availability by several units


class CrossStitch(keras.layers.Layer):
    """Equation 5: [gas', water', oil'] = A [gas, water, oil], with a learned matrix A.

    With `isolates_gas`, the first row of A is (a, 0, 0): the liquids learn from gas, and gas not from them.
    """

    def __init__(self, isolates_gas: bool) -> None:
        super().__init__()
        self.isolates_gas = isolates_gas
        identity = np.eye(len(PHASES))
        initial = 0.9 * identity + 0.1 * (1 - identity) / (len(PHASES) - 1)
        if isolates_gas:
            initial[0] = identity[0]
        self.matrix = self.add_weight(shape=initial.shape, initializer=keras.initializers.Constant(initial))

    def call(self, tasks: Sequence[Any]) -> list[Any]:
        mixed = []
        for row in range(len(tasks)):
            sources = tasks[:1] if self.isolates_gas and row == 0 else tasks
            first, *others = (self.matrix[row, column] * task for column, task in enumerate(sources))
            mixed.append(sum(others, first))
        return mixed


def build_encoder(settings: Settings, phase: str, shape: tuple[int, ...], keeps_last_state: bool) -> Any:
    """Build sequence (batch, *shape) -> [encoding (batch, units), attention weights (batch, step)]."""
    sequence, units = keras.Input(shape), getattr(settings, f"{phase}_units")
    no_attention = sequence[:, :, 0] * 0
    if not settings.recurrent:
        return keras.Model(sequence, [layers.Dense(units)(sequence[:, -1]), no_attention])
    cell = layers.LSTM if settings.cell.endswith("lstm") else layers.GRU
    states = sequence
    for _ in range(getattr(settings, f"{phase}_layers")):
        activation = getattr(settings, f"{phase}_activation")
        layer = cell(units, activation=activation, return_sequences=True, use_cudnn=False)
        states = (layers.Bidirectional(layer) if settings.cell.startswith("bi") else layer)(states)
    if not settings.attention:
        return keras.Model(sequence, [states[:, -1], no_attention])
    # Equations 15 to 17: e = tanh(W h + b), a = softmax(e), c = sum(a h).
    weights = ops.softmax(layers.Dense(1, activation="tanh")(states)[:, :, 0])
    context = ops.sum(states * ops.expand_dims(weights, -1), axis=1)
    encoding = ops.concatenate([context, states[:, -1]], -1) if keeps_last_state else context
    return keras.Model(sequence, [encoding, weights])


class SharedLayers:
    """A stack of dense layers for each phase, with a cross-stitch unit after each depth."""

    def __init__(self, settings: Settings, activation: str, isolates_gas: bool) -> None:
        depths = range(settings.shared_layers)
        self._dense = [[layers.Dense(settings.shared_units, activation) for _ in PHASES] for _ in depths]
        has_stitches = settings.cross_stitch and not settings.single_task
        self._stitches = [CrossStitch(isolates_gas) for _ in depths] if has_stitches else []

    def apply(self, tasks: list[Any]) -> list[Any]:
        for depth, dense_layers in enumerate(self._dense):
            tasks = [layer(task) for layer, task in zip(dense_layers, tasks, strict=False)]
            if self._stitches:
                tasks = self._stitches[depth](tasks)
        return tasks

    def get_stitch_matrices(self) -> list[Array]:
        return [stitch.matrix.numpy() for stitch in self._stitches]


def build_branch(depth: int, component_count: int, coefficient_count: int) -> Any:
    """Build features -> spline coefficients (batch, component, coefficient), which start at zero."""
    return keras.Sequential(
        [
            *(layers.Dense(_BRANCH_UNITS, "silu") for _ in range(depth)),
            layers.Dense(component_count * coefficient_count, kernel_initializer="zeros"),
            layers.Rescaling(_OUTPUT_SCALE),
            layers.Reshape((component_count, coefficient_count)),
        ]
    )


def convert_to_increments(values: Any) -> Any:
    """Convert a curve's values around each knot (last axis) to the coefficients of `spline`."""
    return values - ops.pad(values[..., :-1], [*[(0, 0)] * (len(values.shape) - 1), (1, 0)])


class CurveNetwork:
    """The default preset's network, which outputs the coefficients of `spline` for each phase.

    The rate depends on the flowing history alone. Availability and the bands also depend on the present
    outage. The peer branch adds to the long-term coefficients only.
    """

    def __init__(self, settings: Settings, example: NetworkInputs) -> None:
        keras.utils.set_random_seed(settings.seed)
        cadence, phases = CADENCES[settings.cadence], PHASES[: example.summary.shape[1]]
        count, long_term_count = (
            spline.count_coefficients(cadence),
            spline.count_long_term_coefficients(cadence),
        )
        self._near_term_count = count - long_term_count
        self._encoders = [
            build_encoder(settings, phase, example.sequence.shape[2:], True) for phase in phases
        ]
        self.shared = SharedLayers(settings, "silu", isolates_gas=True)
        self._rate_branches = [build_branch(0, 1, count) for _ in phases]
        self._risk_branches = [build_branch(1, spline.COMPONENT_COUNT - 1, count) for _ in phases]
        self._outage_branches = [build_branch(1, spline.COMPONENT_COUNT - 1, count) for _ in phases]
        self._is_restarting = (np.arange(1, count + 1) < spline.count_restart_coefficients(cadence)).astype(
            np.float32
        )
        self._peer_branches = [build_branch(2, spline.COMPONENT_COUNT, long_term_count) for _ in phases]
        self._shapes = {name: array.shape[2:] for name, array in example._asdict().items()}

    def build_well_model(self, phase_count: int) -> Any:
        """Build [sequence, summary, idle] -> [coefficients, embedding, attention], for the first phases."""
        sequence, summary, idle = (
            keras.Input((phase_count, *self._shapes[name]), name=name)
            for name in ("sequence", "summary", "idle")
        )
        indices = range(phase_count)
        encodings, attention = zip(*(self._encoders[i](sequence[:, i]) for i in indices), strict=True)
        embeddings = self.shared.apply([ops.concatenate([encodings[i], summary[:, i]], -1) for i in indices])
        coefficients = []
        for index, embedding in enumerate(embeddings):
            rate = self._rate_branches[index](embedding)
            risk = self._risk_branches[index](embedding) + self._apply_outage(
                index, embedding, idle[:, index]
            )
            coefficients.append(ops.concatenate([rate, risk], axis=1))
        outputs = [ops.stack(list(by_phase), axis=1) for by_phase in (coefficients, embeddings, attention)]
        return keras.Model([sequence, summary, idle], outputs)

    def _apply_outage(self, index: int, embedding: Any, idle: Any) -> Any:
        """Return the change of all components but the rate. After a short outage, it returns to zero."""
        is_idle, is_lasting = (idle[:, column, None, None] for column in (IS_IDLE, IS_LASTING))
        values = _OUTAGE_GAIN * self._outage_branches[index](ops.concatenate([embedding, idle], -1))
        values = values * is_idle * ops.maximum(is_lasting, self._is_restarting)
        return convert_to_increments(values)

    def build_peer_model(self, embedding_shape: tuple[int, ...]) -> Any:
        """Build [embedding, peers] -> the change of the coefficients, which is zero in the near term."""
        embedding = keras.Input(embedding_shape, name="embedding")
        peers = keras.Input((embedding_shape[0], *self._shapes["peers"]), name="peers")
        changes = [
            self._peer_branches[index](ops.concatenate([embedding[:, index], peers[:, index]], -1))
            for index in range(embedding_shape[0])
        ]
        padding = [(0, 0), (0, 0), (0, 0), (self._near_term_count, 0)]
        return keras.Model([embedding, peers], ops.pad(ops.stack(changes, axis=1), padding))
