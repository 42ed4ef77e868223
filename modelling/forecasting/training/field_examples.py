"""A real field's earlier origins, as examples for the field branch."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wells.modelling.forecasting.features.monthly_history import MonthlyHistory, count_silent_months
from wells.modelling.forecasting.features.peers import PeerWells
from wells.modelling.forecasting.features.readings import clean_gas
from wells.modelling.forecasting.features.well import FeatureExtractor
from wells.modelling.forecasting.model import CurveForecaster
from wells.store.histories import Array, Histories
from wells.store.measurements import PHASES

from .dataset import Origins, Targets, build_dataset, describe_peers, draw_origins

_MAX_EXAMPLES, _MAX_CUTOFFS = 16_000, 32


class FieldExamples(NamedTuple):
    """The frozen network's results at each origin, and for gas one month before it."""

    features: Array
    coefficients: Array
    previous_features: Array
    previous_coefficients: Array
    targets: Targets

    @classmethod
    def from_arrays(cls, arrays: Sequence[Array]) -> FieldExamples:
        features, coefficients, previous_features, previous_coefficients, *targets = arrays
        return cls(features, coefficients, previous_features, previous_coefficients, Targets(*targets))

    @property
    def arrays(self) -> list[Array]:
        return [*self[:-1], *self.targets]

    def select(self, rows: Array) -> FieldExamples:
        return self.from_arrays([array[rows] for array in self.arrays])

    def mask_windows(self, is_used: Array) -> FieldExamples:
        """Remove the windows that `is_used`, of shape (examples or 1, window), does not mark."""
        return self._replace(targets=self.targets._replace(weight=self.targets.weight * is_used[:, None]))


def draw_field_origins(histories: Histories, rng: np.random.Generator) -> Origins:
    """Spread the cutoffs evenly over the root of the gas rate, with each well counted equally."""
    root = np.sqrt(np.fmax(histories.rates["gas"], 0))
    cumulative = np.cumsum(root / np.repeat(np.add.reduceat(root, histories.bounds[:-1]), histories.lengths))
    positions = np.searchsorted(cumulative, (np.arange(_MAX_CUTOFFS) + 0.5) / _MAX_CUTOFFS * cumulative[-1])
    well_index, periods_per_month = histories.owner(positions), histories.cadence.periods_per_month
    months_back = (histories.ends[well_index] - positions) // periods_per_month + 1
    cutoffs = np.unique(months_back.astype(int) + count_silent_months(histories)[well_index])
    per_cutoff = _MAX_EXAMPLES // len(cutoffs)
    repeats = int(np.clip(per_cutoff // len(histories), 1, periods_per_month))
    return draw_origins(histories, cutoffs, per_cutoff, repeats, rng)


def build_field_examples(
    base: CurveForecaster, extractor: FeatureExtractor, origins: Origins, hidden_months: int
) -> tuple[FieldExamples, FieldExamples]:
    """Return the examples with the peers as they are now, and as they were `hidden_months` ago.

    With each origin's own peers, the branch would learn what the peers have shown since. A forecast from
    today's peers would then count that twice.
    """
    history = MonthlyHistory.from_field_histories(clean_gas(extractor.histories))
    well_index = extractor.histories.owner(origins.position)
    peers, earlier_peers = (
        describe_peers(history, well_index, origins.months_back, PeerWells.from_history(known))
        for known in (history, history.select(slice(None), hidden_months))
    )
    current, previous, targets = build_dataset(extractor, origins, peers, peers[:, :1])
    coefficients, features, embedding = base.run_network(*current[:-1])
    # Gas does not depend on the liquids, so any inputs can stand in for theirs.
    previous_inputs = (np.repeat(array, len(PHASES), axis=1) for array in previous[:-1])
    previous_coefficients, previous_features, previous_embedding = base.run_network(*previous_inputs)

    def add_peers(peer_features: Array) -> FieldExamples:
        total = coefficients + base.run_peer_graph(embedding, peer_features)
        previous_total = previous_coefficients + base.run_peer_graph(previous_embedding, peer_features)
        return FieldExamples(features, total, previous_features[:, :1], previous_total[:, :1], targets)

    return add_peers(peers), add_peers(earlier_peers)
