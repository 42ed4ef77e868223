"""What happens to a well in the field: downtime, interventions and failures."""

import numpy as np
from numpy.random import Generator

from .draws import Series, event_days, log_uniform, regime_levels, smooth, wander


def uptime(rng: Generator, days: int, roughness: float) -> Series:
    """The share of each day on production. `roughness` multiplies the rate of long stops."""
    share = np.ones(days)
    trouble = np.exp(regime_levels(rng, days, 200, 0.8)) / log_uniform(rng, 8, 120)
    for day in np.flatnonzero(rng.random(days) < trouble):
        length = rng.geometric(0.6)
        share[day : day + length] *= rng.beta(2.2, 0.9, len(share[day : day + length]))
    short = [(day, rng.lognormal(0.4, 0.8)) for day in event_days(rng, days, log_uniform(rng, 60, 900))]
    every = log_uniform(rng, 300, 3000) / roughness
    long = [
        (day, rng.lognormal(2.6, 0.7) * roughness ** rng.uniform(0, 2))
        for day in event_days(rng, days, every)
    ]
    for day, length in short + long:
        start = day + rng.random()
        span = np.arange(day, min(days, int(start + length) + 1))
        share[span] *= 1 - (np.minimum(span + 1, start + length) - np.maximum(span, start)).clip(0)
    if rng.random() < 0.08 * roughness:  # intermittent flow late in life
        late = np.arange(days) > rng.uniform(300, 3000)
        share[late] *= rng.beta(2.5, 1, late.sum()) * (rng.random(late.sum()) > rng.uniform(0, 0.3))
    if rng.random() < 0.2 * roughness:  # suspended, for months or for good
        suspended = int(rng.uniform(200, 7000))
        share[suspended : suspended + (int(log_uniform(rng, 60, 700)) if rng.random() < 0.5 else days)] = 0
    return share.round(3)


def flush(rng: Generator, share: Series) -> Series:
    """The gain in rate from pressure that built up while the well was closed."""
    fast = rng.uniform(0, 0.5) * smooth(1 - share, log_uniform(rng, 2, 8))
    slow = rng.uniform(0, 1.2) * smooth(1 - share, log_uniform(rng, 15, 70))
    restart = 1 - rng.uniform(0, 0.9) * smooth((share == 0).astype(float), log_uniform(rng, 1, 6))
    return (1 + fast + slow) * restart


def interventions(rng: Generator, days: int, roughness: float) -> tuple[Series, Series]:
    """Factors on gas and on water from compression, tubing, liquid loading and offset fracs."""
    time = np.arange(days)
    gas, water = np.zeros(days), np.zeros(days)

    def pulse(day: int, rise: float, fade: float) -> Series:
        since = (time - day + 1).clip(0)
        return np.asarray((1 - np.exp(-since / rise)) * np.exp(-since / fade))

    for day in event_days(rng, days, log_uniform(rng, 300, 2000) / min(roughness, 1)):
        lift = pulse(day, log_uniform(rng, 0.5, 20), log_uniform(rng, 50, 600))
        gas += rng.uniform(0.1, 0.6) * lift * min(1, day / 300)
    for day in event_days(rng, days, log_uniform(rng, 60, 1000) / roughness):
        step = pulse(day, log_uniform(rng, 0.3, 4), log_uniform(rng, 8, 200))
        gas += rng.normal(-0.07, 0.13) * roughness**0.7 * step
    for day in event_days(rng, days, 1800 / min(roughness, 1)):
        hit = pulse(day, 0.5, log_uniform(rng, 8, 120))
        gas -= rng.uniform(0, 0.4) * hit
        water += rng.uniform(0.5, 2.5) * hit
    for day in event_days(rng, days, 2000 / min(roughness, 1)):  # a clean-out, or a choke that is opened
        gas += rng.uniform(0.4, 1.7) * pulse(day, log_uniform(rng, 0.1, 1), log_uniform(rng, 8, 80))
    gas += wander(rng, days, log_uniform(rng, 0.015, 0.12) * roughness, log_uniform(rng, 30, 400))
    return np.exp(gas), np.exp(water)


def pump_failures(rng: Generator, days: int, roughness: float) -> tuple[Series, Series]:
    """Factors on gas and water: the water stops at once, and the rising column chokes the gas."""
    working = np.ones(days)
    for day in event_days(rng, days, log_uniform(rng, 200, 1500) / roughness):
        working[day : day + int(rng.lognormal(2.2, 0.7)) + 1] = rng.uniform(0, 0.25) * rng.integers(2)
    column = smooth(1 - working, log_uniform(rng, 5, 30))
    return 1 - rng.uniform(0.4, 0.95) * column, working * (1 + column)


def pump_settings(rng: Generator, days: int) -> Series:
    """A factor on gas that steps with each change of the pump or the casing valve, and then stays."""
    steps = np.zeros(days)
    changed = event_days(rng, days, log_uniform(rng, 3, 100))
    steps[changed] = rng.standard_t(2.5, len(changed)).clip(-8, 8) * log_uniform(rng, 0.01, 0.06)
    return np.exp((500 * smooth(steps * np.exp(regime_levels(rng, days, 300, 0.5)), 500)).clip(-1, 0.7))


def until_watered_out(rng: Generator, days: int, roughness: float) -> Series:
    """1, or in a few wells a fall to 0 while the water goes on."""
    last = rng.uniform(20, 3000) if rng.random() < 0.05 * roughness else np.inf
    return np.asarray(((last - np.arange(days)) / log_uniform(rng, 1, 90)).clip(0, 1))
