"""Simulated fields for pre-training, with the gaps and reporting errors of real files."""

from typing import NamedTuple

import numpy as np

from wells.modelling.forecasting.features.array_math import running
from wells.modelling.forecasting.features.monthly_history import MAX_MONTHS
from wells.sample_wells.draws import event_days, log_uniform
from wells.sample_wells.fields import simulate_months, simulate_slow_changes
from wells.sample_wells.simulator import simulate_wells
from wells.sample_wells.traits import Traits
from wells.store.cadences import DAILY, MONTHLY, Cadence
from wells.store.histories import Array, Histories, days_in, later
from wells.store.measurements import PHASES

_DAILY_MIX = {"tight": 0.5, "tight oil": 0.05, "coalbed": 0.32, "depleting": 0.09, "conventional": 0.04}
# Monthly data sets hold more old and offshore wells.
_MONTHLY_MIX = {"tight": 0.33, "tight oil": 0.15, "coalbed": 0.14, "depleting": 0.13, "conventional": 0.25}
_DAILY_ROUGHNESS = {"coalbed": (0.15, 1.4), "conventional": (1.2, 5)}
_CALM_FIELD_SHARE = 0.12  # of daily fields, whose wells follow their reservoir closely
_MIXED_FIELD_SHARE = 0.3  # of monthly fields, which hold two reservoirs
_FUTURE_MONTHS = 84  # after the drilling ends
_FIRST_DATE = np.datetime64("2000-01-01")

type _Series = dict[str, Array]  # by name, shape (wells, periods); NaN before a well's records


class SimulatedField(NamedTuple):
    histories: Histories
    cutoffs: Array  # the months before the field's date at which to take examples


def simulate_field(cadence: Cadence, rng: np.random.Generator) -> SimulatedField:
    return _simulate_daily_field(rng) if cadence is DAILY else _simulate_monthly_field(rng)


def _draw_reservoir(mix: dict[str, float], rng: np.random.Generator) -> str:
    return str(rng.choice([*mix], p=[*mix.values()]))


def _simulate_monthly_field(rng: np.random.Generator) -> SimulatedField:
    drilling_months = int(log_uniform(rng, 8, MAX_MONTHS - _FUTURE_MONTHS))
    month_count, parts = drilling_months + _FUTURE_MONTHS, []
    for _ in range(1 + (rng.random() < _MIXED_FIELD_SHARE)):
        kind = _draw_reservoir(_MONTHLY_MIX, rng)
        well_count = int(log_uniform(rng, 1, 8) if rng.random() < 0.2 else log_uniform(rng, 12, 200))
        series = vars(simulate_months(rng, kind, well_count, drilling_months, month_count))
        size = rng.lognormal(0, 0.8) * days_in(
            later(_FIRST_DATE.astype(MONTHLY.dtype), np.arange(month_count))
        )
        series |= {phase: series[phase] * size for phase in PHASES}
        parts.append(_add_reporting_errors(_misreport_liquids(series, rng), kind, rng))
    merged = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    known_months = [drilling_months, int(rng.integers(drilling_months // 3, drilling_months + 24))]
    return SimulatedField(_build_histories(MONTHLY, merged), month_count - np.unique(known_months))


def _simulate_daily_field(rng: np.random.Generator) -> SimulatedField:
    kind = _draw_reservoir(_DAILY_MIX, rng)
    draw = Traits(rng, int(log_uniform(rng, 1, 30)), kinship=rng.uniform(0.3, 0.9))
    drilling_months = int(log_uniform(rng, 1, 60))
    month_count = drilling_months + _FUTURE_MONTHS
    days = round(month_count * MONTHLY.days)
    roughness = log_uniform(rng, *_DAILY_ROUGHNESS.get(kind, (0.4, 1.6)))
    roughness *= log_uniform(rng, 0.03, 0.5) if rng.random() < _CALM_FIELD_SHARE else 1
    wells = simulate_wells(draw, kind, days, roughness)
    slow_changes = simulate_slow_changes(draw, month_count + 1) ** min(roughness, 1)
    slow_changes *= rng.lognormal(0, 0.4, (draw.wells, 1))
    series = {name: np.full((draw.wells, days), np.nan) for name in vars(wells[0])}
    earliest = -1000 if rng.random() < 0.2 else 0  # the records of such a field begin in mid-life
    for row, well in enumerate(wells):
        factor = np.interp(np.arange(days) / MONTHLY.days, np.arange(month_count + 1), slow_changes[row])
        start = int(rng.uniform(earliest, drilling_months * MONTHLY.days))
        for name, values in vars(well).items():
            recorded = (values * factor if name in PHASES else values)[max(0, -start) : days - max(0, start)]
            series[name][row, max(0, start) :][: len(recorded)] = recorded
    known_months = np.append(
        rng.integers(0, drilling_months + 12, 4), rng.integers(0, drilling_months + 60, 2)
    )
    histories = _build_histories(DAILY, _add_reporting_errors(series, kind, rng))
    return SimulatedField(histories, month_count - np.unique(known_months))


def _build_histories(cadence: Cadence, series: _Series) -> Histories:
    """Start each well at its first flow, and omit the wells that never flow."""
    has_flowed = np.maximum.accumulate(np.any([series[phase] > 0 for phase in PHASES], axis=0), axis=1)
    lengths = has_flowed.sum(axis=1)[has_flowed[:, -1]]
    first = later(_FIRST_DATE.astype(cadence.dtype), has_flowed.shape[1] - lengths)
    flat = {name: values[has_flowed] for name, values in series.items()}
    return Histories(cadence, [""] * len(lengths), first, running(lengths, np.int64), flat, 0 * lengths)


def _misreport_liquids(series: _Series, rng: np.random.Generator) -> _Series:
    """Report each liquid as measured, as allocated from the gas, or as occasional loads."""
    gas, reported = series["gas"], dict(series)
    for phase in ("water", "oil"):
        style = rng.choice(["measured", "allocated", "occasional"], p=[0.65, 0.2, 0.15])
        if style == "allocated":
            is_retested = rng.random(gas.shape) < log_uniform(rng, 0.03, 0.3)
            last_test = np.maximum.accumulate(is_retested * np.arange(gas.shape[1]), axis=1)
            ratio = series[phase] / np.where(gas > 0, gas, np.nan) * rng.lognormal(0, 0.4, gas.shape)
            allocated = gas * np.take_along_axis(ratio, last_test, axis=1)
            reported[phase] = np.where(np.isnan(allocated), series[phase], allocated)
        elif style == "occasional":
            frequency = rng.uniform(0.05, 0.9, (len(gas), 1))
            reported[phase] = (
                series[phase] * (rng.random(gas.shape) < frequency) * rng.lognormal(0, 0.5, gas.shape)
            )
    return reported


def _add_reporting_errors(series: _Series, kind: str, rng: np.random.Generator) -> _Series:
    """Omit some measurements and periods, and add the errors that screening lets through."""
    shape = series["gas"].shape
    is_missing = np.zeros(shape, bool)
    if rng.random() < 0.25:
        is_missing |= rng.random(shape) < log_uniform(rng, 0.003, 0.1)
        for start in event_days(rng, shape[1], shape[1]):
            is_missing[:, start : start + int(log_uniform(rng, 1, shape[1] / 12))] = True
    if rng.random() < 0.1:  # some reports omit idle periods
        is_missing |= series["gas"] + series["water"] == 0
    oil_absence = {"tight oil": 0.1, "coalbed": 0.97}.get(kind, 0.6)
    absence = {
        "water": 0.35 if kind == "coalbed" else 0.12,
        "oil": oil_absence,
        "uptime": 0.4,
        "pressure": 0.4,
    }
    error_rate = log_uniform(rng, 0.0003, 0.01)
    reported = {}
    for name, values in series.items():
        reported[name] = np.where(is_missing | (rng.random() < absence.get(name, 0)), np.nan, values)
        is_wrong = rng.random(shape) < error_rate
        factors = (0.1, 0.3, 0.5, 0.7) if name == "uptime" else (0, 0.1, 0.5, 1.5, 2, 3)
        reported[name][is_wrong] *= rng.choice(factors, is_wrong.sum())
    return reported
