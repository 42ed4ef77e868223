"""How true volumes turn into reported ones."""

import numpy as np
from numpy.random import Generator

from .draws import Series, log_uniform, regime_levels, regimes, wander


def _noise(rng: Generator, days: int, size: float, unevenness: float) -> Series:
    """Heavy-tailed relative noise, in calm and rough spells."""
    size_by_day = size * np.exp(regime_levels(rng, days, 250, unevenness))
    white = rng.standard_t(3.5, days).clip(-6, 5) * size_by_day.clip(0, 0.45)
    return np.exp(white + wander(rng, days, size * rng.uniform(0.3, 1.5), log_uniform(rng, 1.5, 12)))


def _by_the_load(rng: Generator, liquid: Series) -> Series:
    load = (liquid.mean() + 1e-9) * log_uniform(rng, 0.1, 3)
    return np.diff(np.floor(np.cumsum(liquid) / load), prepend=0) * load


def metered_gas(rng: Generator, gas: Series) -> Series:
    return gas * _noise(rng, len(gas), log_uniform(rng, 0.002, 0.055), 0.5)


def metered_water(rng: Generator, water: Series, roughness: float) -> Series:
    """Water is allocated from tests, gauged in tanks or counted by the truck load."""
    days = len(water)
    drift = wander(rng, days, log_uniform(rng, 0.03, 0.5) * roughness**0.5, log_uniform(rng, 10, 300))
    retests = regime_levels(rng, days, log_uniform(rng, 30, 600), log_uniform(rng, 0.02, 0.7))
    water = water * np.exp(drift + retests)
    style = rng.choice(["allocated", "gauged", "slugging", "hauled", "held"], p=[0.3, 0.32, 0.22, 0.1, 0.06])
    if style == "allocated":
        return water * _noise(rng, days, log_uniform(rng, 0.003, 0.08), 0.7)
    if style == "held":
        spell = regimes(rng, days, log_uniform(rng, 7, 120))
        return np.asarray((np.bincount(spell, water) / np.bincount(spell).clip(1))[spell] * (water > 0))
    water *= _noise(rng, days, log_uniform(rng, 0.05, 0.4), 0.6)
    if style == "slugging":  # spells of much and little water, around a steady mean
        unrest = np.exp(regime_levels(rng, days, 200, 0.5)) * log_uniform(rng, 0.15, 0.7)
        swing = wander(rng, days, 1, log_uniform(rng, 0.7, 10)) * unrest.clip(0, 1.2)
        water *= np.exp(swing) if rng.random() < 0.6 else (1 + swing).clip(0)
    if style == "hauled":
        return _by_the_load(rng, water)
    missed = log_uniform(rng, 0.001, 0.15) * np.exp(regime_levels(rng, days, 150, 1.2))
    return water * (rng.random(days) > missed)


def metered_oil(rng: Generator, oil: Series) -> Series:
    days = len(oil)
    oil = oil * np.exp(wander(rng, days, log_uniform(rng, 0.02, 0.3), log_uniform(rng, 10, 300)))
    oil *= _noise(rng, days, log_uniform(rng, 0.01, 0.25), 0.5)
    return _by_the_load(rng, oil) if rng.random() < 0.1 else oil


def metered_pressure(rng: Generator, pressure: Series) -> Series:
    days = len(pressure)
    drift = wander(rng, days, log_uniform(rng, 0.005, 0.07), log_uniform(rng, 10, 200))
    return pressure * np.exp(drift) * _noise(rng, days, log_uniform(rng, 0.001, 0.025), 0.5)
