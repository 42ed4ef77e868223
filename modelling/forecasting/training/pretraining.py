"""Pre-training on simulated fields. Run as a module, it rebuilds the shipped base models."""

import sys
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from wells.modelling.forecasting.features.monthly_history import MonthlyHistory
from wells.modelling.forecasting.features.well import FeatureExtractor
from wells.modelling.forecasting.model import BASE_DIRECTORY, PEER_GRAPH, WELL_GRAPH, CurveForecaster
from wells.modelling.records.settings import Settings
from wells.modelling.runtime.descent import Descent
from wells.modelling.runtime.schedule import Batch, learning_rate
from wells.modelling.runtime.tensorflow_runtime import to_onnx
from wells.store.cadences import CADENCES, DAILY, MONTHLY
from wells.store.measurements import PHASES
from wells.store.progress import Progress, silent

from .dataset import NetworkInputs, TrainingDataset, build_dataset, describe_peers, draw_origins
from .loss import CurveLoss, TaskWeights
from .network import CurveNetwork
from .simulation import simulate_field

_BATCH_SIZE = 192
_EPOCHS = {DAILY: 5, MONTHLY: 3}  # an example costs more to simulate than to learn from
_WELLS_PER_CUTOFF = 50
_ORIGINS_PER_WELL = {DAILY: 4, MONTHLY: 1}  # at each cutoff
_PEER_NOISE = {
    DAILY: 0.15,
    MONTHLY: 0.1,
}  # real fields differ from simulated ones, so no single peer feature is reliable
_MIN_STEPS_TO_COMPILE = 1000


def simulate_dataset(settings: Settings, count: int, phases: Sequence[str] = PHASES) -> TrainingDataset:
    """Return at least `count` examples, in half precision."""
    cadence, rng = CADENCES[settings.cadence], np.random.default_rng(settings.seed)
    parts = []
    while count >= 0:
        histories, cutoffs = simulate_field(cadence, rng)
        origins = draw_origins(histories, cutoffs, _WELLS_PER_CUTOFF, _ORIGINS_PER_WELL[cadence], rng)
        if len(origins.position):
            rates, well_index = (
                MonthlyHistory.from_field_histories(histories).rates,
                histories.owner(origins.position),
            )
            peers = describe_peers(MonthlyHistory(rates[:, : len(phases)]), well_index, origins.months_back)
            previous_peers = describe_peers(MonthlyHistory(rates[:, :1]), well_index, origins.months_back + 1)
            dataset = build_dataset(
                FeatureExtractor(histories, settings, phases), origins, peers, previous_peers
            )
            parts.append(TrainingDataset.from_arrays([array.astype(np.float16) for array in dataset.arrays]))
            count -= dataset.example_count
    return TrainingDataset.concatenate(parts)


def _draw_batches(dataset: TrainingDataset, settings: Settings) -> Iterator[Batch]:
    rng, steps = np.random.default_rng(settings.seed), settings.pretrain_steps
    for step in range(steps):
        rows = rng.integers(0, dataset.example_count, _BATCH_SIZE)
        batch = TrainingDataset.from_arrays([array[rows].astype(np.float32) for array in dataset.arrays])
        noise = _PEER_NOISE[CADENCES[settings.cadence]] * rng.standard_normal(
            batch.inputs.peers.shape, np.float32
        )
        batch.inputs.peers[:] += noise
        batch.previous_inputs.peers[:] += noise[:, :1]
        yield Batch(batch.arrays, learning_rate(settings.learning_rate, step, steps))


def fit_network(dataset: TrainingDataset, settings: Settings, progress: Progress = silent) -> CurveForecaster:
    network, phase_count = CurveNetwork(settings, dataset.inputs), dataset.inputs.summary.shape[1]
    well_model, gas_well_model = (network.build_well_model(count) for count in (phase_count, 1))
    peer_model, gas_peer_model = (
        network.build_peer_model(model.outputs[1].shape[1:]) for model in (well_model, gas_well_model)
    )
    loss, task_weights = CurveLoss(CADENCES[settings.cadence]), TaskWeights(settings, phase_count)

    def predict_coefficients(inputs: NetworkInputs, well: Any, peer: Any) -> Any:
        coefficients, embedding, _ = well([inputs.sequence, inputs.summary, inputs.idle])
        return coefficients + peer([embedding, inputs.peers])

    def compute_loss(*arrays: Any) -> tuple[Any, Any]:
        batch = TrainingDataset.from_arrays(arrays)
        current = predict_coefficients(batch.inputs, well_model, peer_model)
        previous = predict_coefficients(batch.previous_inputs, gas_well_model, gas_peer_model)
        losses = loss.compute_phase_losses(current, previous, batch.targets)
        return task_weights.combine_losses(losses), losses

    steps = settings.pretrain_steps
    variables = [*well_model.trainable_variables, *peer_model.trainable_variables, *task_weights.variables]
    shapes = [array.shape[1:] for array in dataset.arrays]
    descent = Descent(compute_loss, variables, shapes, clip=3.0, compiled=steps >= _MIN_STEPS_TO_COMPILE)
    losses = descent.run(
        _draw_batches(dataset, settings), lambda step: progress("Pre-training", step / steps)
    )
    card = task_weights.build_card(network.shared.get_stitch_matrices(), {"training": losses})
    return CurveForecaster(card, {WELL_GRAPH: to_onnx(well_model), PEER_GRAPH: to_onnx(peer_model)})


def pretrain(settings: Settings, progress: Progress = silent) -> CurveForecaster:
    progress("Simulating wells", 0)
    example_count = settings.pretrain_steps * _BATCH_SIZE // _EPOCHS[CADENCES[settings.cadence]]
    dataset = simulate_dataset(settings, example_count)
    return fit_network(dataset, settings, progress)


def build_base_models(cadence_names: list[str]) -> None:
    for name in cadence_names or CADENCES:
        steps = CADENCES[name].learning.base_steps
        pretrain(Settings.of(CADENCES[name], changes={"pretrain_steps": steps})).write(BASE_DIRECTORY / name)


if __name__ == "__main__":
    build_base_models(sys.argv[1:])
