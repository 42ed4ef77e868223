"""A trained forecaster as it is stored and served: ONNX graphs and a card."""

from collections.abc import Callable
from pathlib import Path
from typing import ClassVar, Self

import numpy as np
from msgspec import Struct

from wells.modelling.records.cards import ForecasterCard
from wells.modelling.records.settings import Settings
from wells.modelling.runtime import onnx_runtime
from wells.store import documents
from wells.store.cadences import CADENCES, Cadence
from wells.store.histories import Array, Histories

from . import spline
from .features.well import FeatureExtractor, WellFeatures
from .rate_curves import RateCurves

BASE_DIRECTORY = Path(__file__).parent / "base"
WELL_GRAPH, PEER_GRAPH, FIELD_GRAPH, _CARD_FILE = "well.onnx", "peers.onnx", "field.onnx", "card.json"

type Predictor = Callable[[Array], RateCurves]
"""Forecasts the near term of some histories, from origins (positions) in them."""


class Forecaster(Struct, frozen=True):
    """The interface of every preset's model."""

    REQUIRED_GRAPHS: ClassVar[tuple[str, ...]]
    HAS_BAND: ClassVar[bool]  # without one it has no long term either, and serves single wells only

    card: ForecasterCard
    files: dict[str, bytes]

    @classmethod
    def read(cls, directory: Path) -> Self:
        files = {path.name: path.read_bytes() for path in directory.iterdir()}
        return cls(documents.loads(files.pop(_CARD_FILE).decode(), ForecasterCard), files)

    def write(self, directory: Path) -> None:
        directory.mkdir(parents=True, exist_ok=True)
        for name, content in self.files.items():
            (directory / name).write_bytes(content)
        (directory / _CARD_FILE).write_text(documents.dumps(self.card) + "\n")

    @property
    def settings(self) -> Settings:
        return self.card.settings

    @property
    def cadence(self) -> Cadence:
        return CADENCES[self.settings.cadence]

    @property
    def near_term_days(self) -> float:
        """How far a predictor's curves reach. Beyond it, a forecast needs `predict_life`."""
        return spline.get_near_term_days(self.cadence)

    def build_predictor(self, histories: Histories) -> Predictor:
        raise NotImplementedError

    def predict_life(self, histories: Histories, peer_features: Array) -> RateCurves:
        """Forecast from each well's last period to `spline.MODEL_DAYS`. The near term is the predictor's."""
        raise NotImplementedError

    def compute_attention(self, histories: Histories) -> Array:
        """Return the attention weights (wells, phase, step) at each well's last period."""
        raise NotImplementedError

    def predict_periods(self, histories: Histories, origins: Array, period_count: int) -> Array:
        """Return near-term rates per calendar day: (origins, phase, OUTPUT_COUNT, period)."""
        return self.build_predictor(histories)(origins).sample_periods(self.cadence, period_count)


class CurveForecaster(Forecaster, frozen=True):
    """The default preset: one spline for each phase, relative to the well's level."""

    REQUIRED_GRAPHS = (WELL_GRAPH, PEER_GRAPH)
    HAS_BAND = True

    @classmethod
    def load_base(cls, cadence: Cadence) -> CurveForecaster:
        """Load the shipped model, which was trained on simulated wells only."""
        return cls.read(BASE_DIRECTORY / cadence.name)

    def build_predictor(self, histories: Histories) -> Predictor:
        extractor = FeatureExtractor(histories, self.settings)
        days = spline.get_near_term_grid(self.cadence)
        return lambda origins: self.predict_curves(extractor.extract(origins), None, days)

    def predict_life(self, histories: Histories, peer_features: Array) -> RateCurves:
        features = FeatureExtractor(histories, self.settings).extract(histories.ends)
        return self.predict_curves(features, peer_features, spline.GRID_DAYS)

    def compute_attention(self, histories: Histories) -> Array:
        features = FeatureExtractor(histories, self.settings).extract(histories.ends)
        return self._run_well_graph(features.sequence, features.summary, features.idle)[2]

    def _run_well_graph(self, sequence: Array, summary: Array, idle: Array) -> list[Array]:
        return onnx_runtime.run(self.files[WELL_GRAPH], sequence=sequence, summary=summary, idle=idle)

    def run_network(self, sequence: Array, summary: Array, idle: Array) -> tuple[Array, Array, Array]:
        """Return the coefficients from the well's own history, and the field and peer graphs' inputs."""
        coefficients, embedding, _ = self._run_well_graph(sequence, summary, idle)
        field_inputs = np.concatenate([embedding, summary], axis=-1)
        if FIELD_GRAPH in self.files:
            coefficients += onnx_runtime.run(self.files[FIELD_GRAPH], features=field_inputs)[0]
        return coefficients, field_inputs, embedding

    def run_peer_graph(self, embedding: Array, peer_features: Array) -> Array:
        """Return the change of the long-term coefficients."""
        return onnx_runtime.run(self.files[PEER_GRAPH], embedding=embedding, peers=peer_features)[0]

    def predict_curves(self, features: WellFeatures, peer_features: Array | None, days: Array) -> RateCurves:
        """Without `peer_features`, the curves are valid in the near term only."""
        coefficients, _, embedding = self.run_network(features.sequence, features.summary, features.idle)
        if peer_features is not None:
            coefficients += self.run_peer_graph(embedding, peer_features)
        return self.evaluate_curves(coefficients, features.level, days)

    def evaluate_curves(self, coefficients: Array, level: Array, days: Array) -> RateCurves:
        """Convert `coefficients` (origins, phase, component, coefficient) and `level` (origins, phase)."""
        basis = spline.build_basis(self.cadence, days)
        components = (coefficients.reshape(-1, len(basis)) @ basis).reshape(*coefficients.shape[:-1], -1)
        rates = np.stack(spline.evaluate_outputs(components, self.cadence), axis=2)
        rates *= level[..., None, None].astype(np.float32)
        return RateCurves(days, rates.clip(0, out=rates))
