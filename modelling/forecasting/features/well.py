"""Scale-free features of a well's own history, at any origin.

An origin is the position of the last known period. Features read nothing after it and nothing from another
well, and the features of gas read no other phase. Each phase is described as of its last flowing period,
so a present outage changes only `idle`.
"""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from wells.modelling.records.settings import Settings
from wells.store.histories import Array, Histories
from wells.store.measurements import PHASES

from .array_math import Counter, RunningSums, divide, medians, quantiles, running
from .readings import clean_gas, estimate_uptime, mark_flowing

# The columns of `WellFeatures.idle`. Each is 0 while the phase flows.
IS_IDLE, IDLE_DURATION, IS_LASTING = range(3)
# An outage up to the first only delays production. From the second on, the well may never restart.
LASTING_OUTAGE_DAYS = (31, 92)
_ALL_READINGS = 10**6
_PRESSURE_FEATURE_COUNT = 10


class WellFeatures(Struct, frozen=True):
    sequence: Array  # (origins, phase, step, channel)
    summary: Array  # (origins, phase, feature)
    idle: Array  # (origins, phase, 3): whether the phase is idle, for how long, and whether that may last
    level: Array  # (origins, phase): the rate per day that the others are relative to; 0 if it never flowed


def _compress(ratio: Array) -> Array:
    """Map a ratio linearly within about 20% of 1 and logarithmically beyond. NaN becomes 0."""
    return np.nan_to_num(np.arcsinh(5 * (ratio.clip(0, 100) - 1)) / 2)


class _PhaseSeries(Struct, frozen=True):
    flowing: RunningSums  # rates per day on, of the periods in which the phase flowed
    reported: Counter


class FeatureExtractor:
    """Holds running sums over `histories`, so that the cost of an origin does not depend on its age."""

    def __init__(self, histories: Histories, settings: Settings, phases: Sequence[str] = PHASES) -> None:
        self.histories, self._settings = histories, settings
        self._lengths = histories.cadence.learning
        cleaned = clean_gas(histories)
        rates, uptime = cleaned.rates, estimate_uptime(cleaned) if "uptime" in cleaned.series else None
        self._phases = []
        for phase in phases:
            values = rates[phase] if uptime is None else rates[phase] / uptime
            flowing = RunningSums(values, mark_flowing(cleaned, phase))
            self._phases.append(_PhaseSeries(flowing, Counter(~np.isnan(values))))
        self._uptime = None if uptime is None else RunningSums(uptime, rates["gas"] > 0)
        pressure = histories.series.get("pressure") if settings.pressure else None
        self._pressure = None if pressure is None else RunningSums(pressure, pressure > 0)

    def extract(self, origins: Array, phase_count: int | None = None) -> WellFeatures:
        """Return the features at `origins` of the first `phase_count` phases, by default of all."""
        by_phase = [self._extract_phase(series, origins) for series in self._phases[:phase_count]]
        *inputs, level = (np.stack(arrays, axis=1) for arrays in zip(*by_phase, strict=True))
        sequence, summary, idle = (np.nan_to_num(array, copy=False).astype(np.float32) for array in inputs)
        return WellFeatures(sequence, summary, idle, level)

    def _extract_phase(self, series: _PhaseSeries, origins: Array) -> tuple[Array, Array, Array, Array]:
        readings, first = series.flowing, self.histories.bounds[self.histories.owner(origins)]
        stop = np.maximum(readings.count.after_last_set(origins + 1), first)
        start = readings.count.find_first_set(first).clip(
            np.maximum(first, stop - self._lengths.memory), stop
        )
        level = self._compute_level(readings, start, stop)
        unit = np.where(level > 0, level, np.nan)[:, None]
        idle_count = series.reported[origins + 1] - series.reported[stop]
        unreported_count = (origins + 1 - stop - idle_count).clip(max=2 * self._lengths.level)
        sequence = self._build_sequence(series, start, stop, unit)
        summary = np.column_stack(
            [
                *self._summarise_rates(readings, start, stop, unit),
                *self._summarise_downtime(series, start, stop),
                np.log1p(unreported_count),
                self._summarise_pressure(start, stop),
                sequence[:, -3:].reshape(len(origins), -1),
            ]
        )
        is_lasting = np.interp(idle_count * self.histories.cadence.days, LASTING_OUTAGE_DAYS, (0, 1))
        idle = np.column_stack([idle_count > 0, np.log1p(idle_count) / 2, is_lasting])
        return sequence, summary, idle, level

    def _compute_level(self, readings: RunningSums, start: Array, stop: Array) -> Array:
        """Return max(the recent median, half of the medium-term mean, 2% of the mean of all readings)."""
        recent = medians(readings.latest(start, stop, self._lengths.level))
        means = readings.mean_of_latest(start, stop, (self._lengths.spans[2], _ALL_READINGS))
        return np.nan_to_num(np.fmax(recent, (means * [0.5, 0.02]).max(axis=1)))

    def _build_sequence(self, series: _PhaseSeries, start: Array, stop: Array, unit: Array) -> Array:
        """Return block means, then single periods, oldest first: (origins, step, channel)."""
        widths = np.array(self._lengths.blocks + (1,) * self._settings.history)
        edges = np.maximum(stop[:, None] - widths.sum() + running(widths, np.int64), start[:, None])
        means, counts = series.flowing.mean_between(edges)
        downtime = pressure = np.zeros(1)
        if self._uptime:
            downtime = np.nan_to_num(2 * (1 - self._uptime.mean_between(edges)[0]))
        if self._pressure:
            recent = medians(self._pressure.latest(start, stop, self._lengths.level))
            pressure = _compress(self._pressure.mean_between(edges)[0] / recent[:, None])
        reported = np.diff(series.reported[edges]) / widths
        channels = [_compress(means / unit), counts / widths, reported, widths == 1, downtime, pressure]
        return np.stack(np.broadcast_arrays(*channels), axis=-1, dtype=np.float32)

    def _summarise_rates(self, readings: RunningSums, start: Array, stop: Array, unit: Array) -> list[Array]:
        """Describe the flowing periods alone, so on producing time."""
        spans, width = self._lengths.spans, self._lengths.level
        longer = (readings.latest(start, stop, 12 * width) / unit).astype(np.float32)
        latest = longer[:, -4 * width :]
        steps = np.diff(latest)
        roughness = (np.abs(steps), np.abs(steps[:, -width:]), np.abs(np.diff(steps)))
        peak, since_peak = readings.peak(start, stop, spans[1])
        cumulative = readings.total[readings.count[stop]] - readings.total[readings.count[start]]
        return [
            _compress(readings.mean_of_latest(start, stop, spans) / unit),
            _compress(medians(latest.reshape(len(latest), 4, width))),
            _compress(latest[:, -3:]),
            *(_compress(quantiles(part, (0.15, 0.5, 0.85))) for part in (latest, longer)),
            _compress(np.fmax.reduce(latest[:, -width:], axis=1)),
            *(np.log(medians(part) + 0.003) / 2 + 1.5 for part in roughness),
            (latest == 0).mean(axis=1) * 2,
            np.log((peak / unit[:, 0]).clip(0.1, 1000)) / 2,
            np.log1p(since_peak) / 4,
            np.log1p(cumulative.clip(0) / unit[:, 0]) / 2 - 1,
            np.log1p(readings.count[stop] - readings.count[start]) / 2 - 1,
            unit[:, 0] > 0,
        ]

    def _summarise_downtime(self, series: _PhaseSeries, start: Array, stop: Array) -> list[Array]:
        spans = np.array([*self._lengths.spans[2:], _ALL_READINGS])
        since = np.maximum(stop[:, None] - spans, start[:, None])
        flowing, reported = (
            counter[stop][:, None] - counter[since] for counter in (series.flowing.count, series.reported)
        )
        return [np.sqrt(1 - divide(flowing, reported)), np.log1p(stop - start) / 2 - 1]

    def _summarise_pressure(self, start: Array, stop: Array) -> Array:
        """Describe how much pressure is left and how fast it falls, since a plateau ends when it runs out."""
        if not self._pressure:
            return np.zeros((len(stop), _PRESSURE_FEATURE_COUNT))
        spans, count = self._lengths.spans, self._pressure.count
        means = self._pressure.mean_of_latest(start, stop, spans[:5])
        is_gauge_dead = count[np.maximum(start, stop - spans[2])] == count[stop]
        means[is_gauge_dead] = np.nan
        peak, _ = self._pressure.peak(start, stop, self._lengths.level)
        present = means[:, 0]
        share, ratios = (present / peak).clip(0.02, 2), means[:, 1:] / means[:, :1]
        # Per day and relative to the present pressure, so the inverse of the days until none is left.
        fall = 2 * (ratios[:, 1:] - 1) / (np.minimum(spans[2:5], (stop - start)[:, None]) + 1)
        urgency = np.log1p(300 * fall.clip(0, 1) / self.histories.cadence.days)
        return np.column_stack([present > 0, np.log(share), 1 - share, _compress(ratios), urgency])
