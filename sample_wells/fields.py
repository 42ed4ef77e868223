"""Whole simulated fields, month by month. It is quick enough to make tens of thousands of them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.signal import lfilter

from .draws import Series, log_uniform
from .reservoirs import RESERVOIRS
from .traits import Traits

_MONTH = 365.25 / 12  # days
_BEND_AGES = (0, 9, 18, 30, 48, 72, 108, 160, 240)  # months
_ROUGHNESS = {
    "tight": (0.2, 1.5),
    "tight oil": (0.4, 2.5),
    "coalbed": (0.3, 2),
    "depleting": (0.2, 2),
    "conventional": (1.3, 6),
}
_LEFT_IN_PEACE = {"depleting": 0.6, "tight": 0.3, "tight oil": 0.1, "coalbed": 0.15}  # shares of fields


@dataclass(frozen=True)
class SimulatedField:
    """Series of shape (wells, months), NaN before a well is on the books. Rates are per calendar day."""

    gas: Series
    water: Series
    oil: Series
    uptime: Series
    pressure: Series


class _Processes:
    """Random processes over the months, for each of a field's wells."""

    def __init__(self, draw: Traits, months: int) -> None:
        self.rng, self.shape = draw.rng, (draw.wells, months)

    def happens(self, every: Series | float) -> Series:
        """1 in a month with an event, of which there is one in `every` months."""
        return (self.rng.random(self.shape) * every < 1).astype(float)

    def for_good(self, every: Series, possible: NDArray[np.bool_]) -> Series:
        """The share of each month that comes after the first such event."""
        over = np.maximum.accumulate(self.happens(every) * possible, axis=1)
        return np.asarray(over.cumsum(axis=1) - self.rng.random((self.shape[0], 1))).clip(0, 1)

    def fading(self, shocks: Series, memory: float) -> Series:
        """y[t] = exp(-1 / memory) y[t-1] + x[t]"""
        return np.asarray(lfilter([1], [1, -np.exp(-1 / memory)], shocks))

    def wander(self, size: Series | float, memory: float, shared: bool = False) -> Series:
        """AR(1), with standard deviation `size`. If `shared`, every well has the same."""
        shocks = self.rng.normal(size=(1, self.shape[1]) if shared else self.shape)
        return np.asarray(size * np.sqrt(-np.expm1(-2 / memory)) * self.fading(shocks, memory))

    def noise(self, size: Series) -> Series:
        return np.asarray(size * self.rng.laplace(0, 0.7, self.shape).clip(-4, 3))

    def spells(self, every: Series | float, length: Series | float) -> Series:
        """The share of each month in spells of about `length` months, one in `every` months."""
        month = np.arange(self.shape[1])
        begun = self.happens(every)
        begins = month + self.rng.random(self.shape)
        ends = np.maximum.accumulate(begun * (begins + length * self.rng.lognormal(0, 1, self.shape)), axis=1)
        earlier = np.pad(ends[:, :-1], ((0, 0), (1, 0)))
        inside = np.maximum(earlier - month, begun * (np.minimum(ends, month + 1) - begins))
        return np.asarray(inside.clip(0, 1))


def _starts(rng: Generator, wells: int, drilling: int) -> Series:
    """The month in which each well is ready, with its fraction. Records begin at month 0."""
    earliest = -log_uniform(rng, 6, 200) if rng.random() < 0.25 else 0
    if rng.random() < 0.25:  # one campaign
        return np.asarray(earliest + rng.random((wells, 1)) * min(drilling, log_uniform(rng, 0.5, 12)))
    return np.asarray(earliest + (drilling - earliest) * rng.random((wells, 1)) ** log_uniform(rng, 0.35, 3))


def _roughness(draw: Traits, make: _Processes, kind: str, gas: Series) -> Series:
    """How much goes wrong, where 1 is a well-run onshore well. It varies, and grows as a well weakens."""
    usual = log_uniform(draw.rng, *_ROUGHNESS[kind]) * np.exp(draw.rng.normal(0, 0.3, (draw.wells, 1)))
    strength = (gas + 1e-9) / np.maximum.accumulate(gas + 1e-9, axis=1)
    return np.asarray(usual * strength.clip(0.05) ** -draw.uniform(0, 0.45) * np.exp(make.wander(0.4, 12)))


def _uptime(draw: Traits, make: _Processes, roughness: Series, age: Series) -> Series:
    """The share of each month on production, for wells of `age` months at its end."""
    rng = draw.rng
    stops = make.happens(draw.log_uniform(2, 25) / roughness**0.5) * rng.beta(0.7, 3, make.shape)
    storms = rng.random(make.shape[1]) < 0.02 * roughness.min()
    closed = make.spells(draw.log_uniform(25, 400) / roughness, draw.log_uniform(0.4, 2.5) * roughness**0.5)
    closed = np.where(draw.chance(0.3), np.ceil(closed - 0.2), closed)  # some reports know only whole months
    hazard = draw.log_uniform(0.00002, 0.001) * roughness**2
    abandoned = make.for_good(1 / hazard, age > 3)
    outages = storms * rng.beta(0.8, 2, make.shape[1])
    # Some wells are tested for a few days, and then wait for the pipeline.
    own = Traits(rng, draw.wells)
    tie_in = (own.uniform() < log_uniform(rng, 0.005, 0.4)) * own.log_uniform(1.5, 24)
    started = np.where(age < 1, age.clip(0) * np.where(tie_in > 0, 0.3, 1), (age - tie_in).clip(0, 1))
    return np.asarray(started * (1 - stops) * (1 - outages) * (1 - closed) * (1 - abandoned))


def _build_delay(uptime: Series, age: Series) -> Callable[[Series], Series]:
    """Return a function that moves a series from calendar time to producing time, so downtime delays gas."""
    downtime = age.clip(0, 1) - uptime
    source = np.arange(uptime.shape[1]) - (np.cumsum(downtime, axis=1) - downtime / 2)
    source = np.maximum(source, (age > 0).argmax(axis=1, keepdims=True)).clip(0, uptime.shape[1] - 1.001)
    column, fraction = source.astype(int), source % 1

    def delay(series: Series) -> Series:
        before, after = (np.take_along_axis(series, column + step, axis=1) for step in (0, 1))
        return np.asarray(before + fraction * (after - before))

    return delay


def _surface(
    draw: Traits, make: _Processes, roughness: Series, time: Series, uptime: Series, unrest: float
) -> Series:
    """The factor on a rate from damage, work on the well or the field, line pressure and flush."""
    rng, size = draw.rng, np.abs(draw.rng.normal(size=make.shape))
    work = make.happens(draw.log_uniform(20, 300)) * size * draw.uniform(0.1, 0.5) * (time / 400).clip(0, 1)
    harm = make.happens(draw.log_uniform(10, 150) / roughness) * size * draw.uniform(0.1, 0.5)
    trouble = make.spells(draw.log_uniform(15, 250), draw.log_uniform(0.4, 2)) * rng.uniform(0.3, 1.3)
    damage = make.happens(draw.log_uniform(60, 600)) * rng.uniform(0.2, 1.0, make.shape)
    projects = (rng.random(make.shape[1]) < 1 / log_uniform(rng, 40, 400)) * (time / 400).clip(0, 1)
    settling = 1 + draw.log_uniform(0.1, 2) * np.exp(-time / 300)
    logarithm = (
        make.fading(work, log_uniform(rng, 6, 120))
        - make.fading(harm, log_uniform(rng, 2, 24))
        - trouble
        - make.fading(damage, log_uniform(rng, 24, 300))
        + make.fading(projects * draw.uniform(0, 0.5), log_uniform(rng, 24, 200))
        + make.wander(draw.log_uniform(0.03, 0.22) * roughness**0.5, log_uniform(rng, 12, 80))
        + make.wander(draw.log_uniform(0.015, 0.13) * roughness**0.6, log_uniform(rng, 1.5, 8)) * settling
        + make.wander(log_uniform(rng, 0.015, 0.2), log_uniform(rng, 4, 60), shared=True)
        + make.noise(draw.log_uniform(0.008, 0.1) * roughness**0.5)
    )
    rested = make.fading((1 - uptime) * (time > _MONTH), 2).clip(0, 1.5)
    return np.asarray(np.exp(unrest * logarithm) * (1 + draw.uniform(0, 0.3) * rested))


def _flowback(draw: Traits, kind: str, uptime: Series) -> Series:
    """Return the fracturing water that comes back in a well's first flowing month, however short that is."""
    is_first = (uptime > 0) & (np.cumsum(uptime > 0, axis=1) == 1)
    volume = draw.chance(0.6) * draw.log_uniform(0.3, 20) * draw.rng.lognormal(0, 0.8, (draw.wells, 1))
    return np.asarray(is_first * volume * kind.startswith("tight"))


def _own_shape(rng: Generator, time: Series) -> Series:
    """A factor by age that all of a field's wells share. Only the older wells can tell of it."""
    bends = rng.normal(0, 0.25, len(_BEND_AGES)) * (rng.random() < 0.3)
    return np.exp(np.interp(time / _MONTH, _BEND_AGES, np.cumsum(bends)))


def simulate_slow_changes(draw: Traits, months: int) -> Series:
    """Return a factor (wells, months of age) for slow changes, some of which the whole field shares."""
    make = _Processes(draw, months)
    own = make.wander(draw.log_uniform(0.03, 0.25), log_uniform(draw.rng, 12, 80))
    return np.exp(own) * _own_shape(draw.rng, _MONTH * np.arange(months, dtype=float))


def _drift(draw: Traits, make: _Processes, size: Series | float) -> Series:
    """The factor on one phase alone, from its own behaviour and from how it is measured."""
    slow = make.wander(draw.log_uniform(0.25, 1.6) * size, log_uniform(draw.rng, 3, 40))
    return np.exp(slow + make.noise(draw.log_uniform(0.1, 1) * size))


def simulate_months(rng: Generator, kind: str, wells: int, drilling: int, months: int) -> SimulatedField:
    """Wells of one reservoir, which are drilled in the first `drilling` months."""
    draw = Traits(rng, wells, kinship=min(0.99, rng.uniform(0.55, 1.1)))
    make, own = _Processes(draw, months), Traits(rng, wells)
    ready = _starts(rng, wells, drilling)
    # Some wells are on the books for months before they flow, and a few never do.
    waits = draw.chance(0.3) * draw.log_uniform(1, 14) * np.exp(own.normal(0, 0.6))
    waits[own.uniform() < log_uniform(rng, 0.002, 0.15)] = np.inf
    age = np.arange(1, months + 1) - ready - waits
    time = _MONTH * (age.clip(0) + (age - 1).clip(0)) / 2
    potential = RESERVOIRS[kind](draw, time)
    calm = rng.random() < _LEFT_IN_PEACE.get(kind, 0)
    unrest = log_uniform(rng, 0.01, 0.7) if calm else 1
    roughness = _roughness(draw, make, kind, potential.gas) * unrest**0.5
    uptime = _uptime(draw, make, roughness, age)
    surface = _surface(draw, make, roughness, time, uptime, unrest)
    vintage = rng.normal(0.002, 0.006) * ready.clip(-100, 100)  # later wells are often longer
    size = np.exp(own.normal(0, rng.uniform(0.2, 0.8)) + vintage)
    delay = _build_delay(uptime, age)
    flow = size * uptime * delay(_own_shape(rng, time))
    gas, oil = flow * delay(potential.gas) * surface, flow * delay(potential.oil) * surface
    water = flow * delay(potential.water) * (surface if potential.lifted_by_gas else 1)
    water *= np.exp(own.normal(0, rng.uniform(0.2, 1))) * _drift(draw, make, 0.35 * roughness**0.4)
    water += size * _flowback(draw, kind, uptime)
    water *= 1 - make.spells(draw.log_uniform(10, 3000), 1.5).round()
    oil *= np.exp(own.normal(0, rng.uniform(0.1, 0.6))) * _drift(draw, make, 0.12)
    if kind == "tight oil":  # gas is flared until the pipeline comes
        gas *= _drift(draw, make, 0.18) * (age > draw.chance(0.15) * own.log_uniform(1, 12))
    watered_out = make.for_good(draw.log_uniform(800, 50_000), age > 0)
    unsold = make.spells(draw.log_uniform(100, 2000), 0.8).round()
    gas, oil = gas * (1 - watered_out) * (1 - unsold), oil * (1 - watered_out)
    pressure = delay(potential.deliverability.compute_flowing_pressure(surface ** draw.uniform(0, 0.7)))
    pressure *= np.exp(make.wander(draw.log_uniform(0.01, 0.08), 5) + 0.2 * (1 - uptime))
    listed = np.where(np.arange(1, months + 1) > ready, 1, np.nan)
    return SimulatedField(
        *(listed * each for each in (gas, water, oil, uptime * (gas + water > 0), pressure))
    )
