"""Simulated daily wells: a reservoir, seen through field operations and meters."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from . import meters, operations
from .draws import Series, smooth
from .reservoirs import RESERVOIRS, Potential
from .traits import Traits


@dataclass(frozen=True)
class SimulatedWell:
    """Daily series, shape (days,). Rates and pressure are relative, as in `Potential`."""

    gas: Series
    water: Series
    oil: Series
    uptime: Series
    pressure: Series


def simulate_wells(draw: Traits, kind: str, days: int, roughness: float = 1.0) -> list[SimulatedWell]:
    """Simulate wells of one reservoir, each from its first day.

    `roughness` is 1 for a well-run onshore well, and up to about 5 for a troubled one.
    """
    uptime = np.stack([operations.uptime(draw.rng, days, roughness) for _ in range(draw.wells)])
    potential = RESERVOIRS[kind](draw, np.cumsum(uptime, axis=1) - uptime)
    return [
        _operate_well(draw.rng, potential.select_well(index), share, roughness)
        for index, share in enumerate(uptime)
    ]


def simulate_well(rng: Generator, kind: str, days: int) -> SimulatedWell:
    return simulate_wells(Traits(rng), kind, days)[0]


def _operate_well(rng: Generator, potential: Potential, share: Series, roughness: float) -> SimulatedWell:
    days = len(share)
    gas_factor, water_factor = operations.interventions(rng, days, roughness)
    surface = operations.flush(rng, share) * gas_factor
    water = potential.water * water_factor * share
    if potential.lifted_by_gas:
        water *= surface ** rng.uniform(0.6, 1.3)
    else:
        choked, pumped = operations.pump_failures(rng, days, roughness)
        surface, water = (
            surface * choked * operations.pump_settings(rng, days) ** min(roughness, 1),
            water * pumped,
        )
    hydrocarbons = surface * share * operations.until_watered_out(rng, days, roughness)
    gas, oil = potential.gas * hydrocarbons, potential.oil * hydrocarbons
    # The choke and the line cause a part of each change in rate. Damage and loading cause the rest.
    flowing = potential.deliverability.compute_flowing_pressure(gas_factor ** rng.uniform(0, 0.8))
    build_up = smooth(1 - share, rng.uniform(1, 5)) * rng.uniform(0.1, 0.5) * (1 - flowing).clip(0)
    return SimulatedWell(
        gas=meters.metered_gas(rng, gas),
        water=meters.metered_water(rng, water, roughness),
        oil=meters.metered_oil(rng, oil),
        uptime=share * (gas + water > 0),
        pressure=meters.metered_pressure(rng, flowing + build_up),
    )
