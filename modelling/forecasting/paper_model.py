"""The paper preset's model: a point forecast of a few periods, under one scaler for the whole field."""

import numpy as np

from wells.modelling.curves.statistics import MEAN_ROW, OUTPUT_COUNT, P50_ROW
from wells.modelling.records.cards import Matrix
from wells.modelling.runtime import onnx_runtime
from wells.store.histories import Array, Histories
from wells.store.measurements import PHASES

from .features.array_math import gather
from .model import Forecaster, Predictor
from .rate_curves import RateCurves

ENCODER_GRAPH, HEAD_GRAPH = "encoder.onnx", "head.onnx"
_STEP_DAYS = 1e-6  # over which the curve passes from one period's rate to the next


def fit_scaler(histories: Histories, scaling: str) -> Matrix:
    """Return [offset, spread] by phase: equation 18 (min-max) or 19 (z-score)."""
    pairs = []
    for rates in histories.rates.values():
        known = rates[~np.isnan(rates)] if np.isfinite(rates).any() else np.zeros(1)
        offset, spread = (known.min(), np.ptp(known)) if scaling == "minmax" else (known.mean(), known.std())
        pairs.append((offset, spread or 1.0))
    return list(np.array(pairs).T.tolist())


def build_sequences(histories: Histories, origins: Array, length: int, scaler: Matrix) -> Array:
    """Return the scaled last `length` periods: (origins, step, phase). A gap takes the previous reading."""
    positions = origins[:, None] - np.arange(length)[::-1]
    is_recorded = positions >= histories.bounds[histories.owner(origins), None]
    rates = np.stack([gather(histories.rates[phase], positions, is_recorded) for phase in PHASES], axis=-1)
    known_steps = np.where(np.isnan(rates), 0, np.arange(length)[:, None])
    rates = np.take_along_axis(rates, np.maximum.accumulate(known_steps, axis=1), axis=1)
    offset, spread = np.array(scaler)
    return np.asarray((np.nan_to_num(rates) - offset) / spread, np.float32)


class PaperForecaster(Forecaster, frozen=True):
    REQUIRED_GRAPHS = (ENCODER_GRAPH, HEAD_GRAPH)
    HAS_BAND = False

    @property
    def near_term_days(self) -> float:
        return np.inf

    def build_predictor(self, histories: Histories) -> Predictor:
        return lambda origins: self._predict(histories, origins)

    def compute_attention(self, histories: Histories) -> Array:
        return self._run_encoder(histories, histories.ends)[1]

    def _run_encoder(self, histories: Histories, origins: Array) -> list[Array]:
        sequence = build_sequences(histories, origins, self.settings.history, self.card.scaler)
        return onnx_runtime.run(self.files[ENCODER_GRAPH], sequence=sequence)

    def _predict(self, histories: Histories, origins: Array) -> RateCurves:
        """Return step curves, whose P90 and P10 are NaN. The last step lasts one more period."""
        encoding, _ = self._run_encoder(histories, origins)
        summary = np.zeros((len(origins), 1), np.float32)
        (scaled,) = onnx_runtime.run(self.files[HEAD_GRAPH], encoding=encoding, summary=summary)
        offset, spread = np.array(self.card.scaler)[..., None, None]
        point = np.repeat((scaled * spread + offset).clip(0), 2, axis=-1)
        rates = np.where(np.isin(np.arange(OUTPUT_COUNT), (P50_ROW, MEAN_ROW))[:, None], point, np.nan)
        starts = np.arange(self.settings.horizon) * self.cadence.days
        days = np.column_stack([starts, starts + self.cadence.days - _STEP_DAYS]).ravel()
        days[-1] += self.cadence.days
        return RateCurves(days, rates)
