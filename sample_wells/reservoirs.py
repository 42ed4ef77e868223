"""What each kind of reservoir could deliver if its wells never stopped.

`time` is producing days, shape (wells, any). Every series has that shape and is relative: a rate peaks
near 1, and a pressure is a share of the initial pressure.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from .deliverability import Deliverability
from .draws import Series
from .traits import Traits

_ZONES = 3  # that a conventional well may produce in turn


@dataclass(frozen=True)
class Potential:
    gas: Series
    water: Series
    oil: Series
    deliverability: Deliverability
    lifted_by_gas: bool  # otherwise a pump lifts the water, whatever the gas does

    def select_well(self, index: int) -> Potential:
        """Return one well's series, of shape (time,)."""
        pressures = (
            np.broadcast_to(array, self.gas.shape)[index] for array in vars(self.deliverability).values()
        )
        rates = (self.gas[index], self.water[index], self.oil[index])
        return Potential(*rates, Deliverability(*pressures), self.lifted_by_gas)


def arps(time: Series, decline: Series | float, b: Series | float) -> Series:
    """q / qi = (1 + b D t)^(-1/b), with D per day; flat before t = 0."""
    return np.asarray(np.exp(-np.log1p(b * decline * time.clip(0)) / b))


def _choke_changes(draw: Traits, time: Series) -> Series:
    """A normal level that is drawn anew every few weeks."""
    spell = (time / draw.uniform(15, 90) + draw.uniform()).astype(int)
    return np.take_along_axis(draw.rng.normal(size=(draw.wells, spell.max() + 1)), spell, axis=1)


def tight(draw: Traits, time: Series) -> Potential:
    """Tight gas or shale: clean-up, often a choked plateau, then hyperbolic decline.

    At a constant rate the drawdown grows as sqrt(t) in linear flow and as t in depletion. The plateau ends
    when the flowing pressure reaches the line's. The rate then declines at D = (growth of the drawdown) /
    (the part of it that is not depletion), so sooner and with a lower b in a well that depletes.
    """
    choked = draw.chance(0.5)
    plateau = np.where(choked, draw.log_uniform(30, 600), draw.uniform(0, 20))
    depletion = draw.uniform() ** 1.5  # its share of the drawdown
    growth = (0.5 + 0.5 * depletion) / plateau.clip(80) * draw.log_uniform(0.7, 1.4)
    decline = np.where(choked, (growth / (1 - 0.6 * depletion)).clip(0.0012), draw.log_uniform(0.002, 0.035))
    # Behind a choke that is never opened, rate and pressure fall together, and the decline hardly slows.
    throttled = draw.chance(0.35)
    b = np.where(throttled, draw.uniform(0.1, 0.8), draw.uniform(0.6, 1.8) * (1 - 0.5 * choked * depletion))
    decline = np.where(throttled, draw.log_uniform(0.0015, 0.007), decline)
    # The matrix beyond the fractures declines far more slowly, and flattens the later years.
    matrix_share = draw.chance(0.5) * draw.uniform(0.05, 0.35) * (1 - choked * depletion)
    matrix = arps(time - plateau, draw.log_uniform(0.0002, 0.0015), 1)
    depleted = (1 - matrix_share) * arps(time - plateau, decline, b) + matrix_share * matrix
    held = np.minimum(time, plateau)
    sag = draw.uniform(-0.0002, 0.002) * draw.chance(0.6)
    choke = np.exp(choked * draw.uniform(-0.04, 0.1).clip(0) * _choke_changes(draw, held))
    gas = depleted * choke * np.exp(-choked * held * sag)
    gas *= 1 - draw.uniform(-0.2, 0.9).clip(0) * np.exp(-time / draw.log_uniform(1, 15))
    flowback = draw.log_uniform(0.3, 30) * arps(time, draw.log_uniform(0.01, 0.3), 0.6)
    water = gas * (1 + flowback) * (1 + time / 200) ** draw.normal(0.05, 0.3)
    condensate = gas * (1 + time / draw.log_uniform(30, 500)) ** draw.normal(-0.25, 0.25)
    progress = (held + 1) / (plateau + 1)
    opening = depletion * progress + (1 - depletion) * np.sqrt(progress)
    utilisation = np.where(
        throttled,
        1 - (1 - 0.3 * opening) * depleted ** draw.uniform(0.5, 1.2),
        (opening * choke * (1 - 0.15 * arps(time, draw.log_uniform(0.003, 0.03), 1))).clip(max=1),
    )
    line = draw.uniform(0.08, 0.3)
    reservoir = line + (1 - line) * np.where(throttled, 1, depleted**0.7)
    return Potential(gas, water, condensate, Deliverability(reservoir, line, utilisation), lifted_by_gas=True)


def tight_oil(draw: Traits, time: Series) -> Potential:
    """The oil declines as tight gas does. Below the bubble point, each barrel brings ever more gas."""
    rock = tight(draw, time)
    freed = 1 + draw.log_uniform(0.4, 6) * -np.expm1(-time / draw.log_uniform(60, 1500))
    ratio = freed * (1 + time / 365) ** draw.normal(0.2, 0.2)
    return replace(rock, gas=rock.gas * ratio / 2, oil=rock.gas)


def coalbed(draw: Traits, time: Series) -> Potential:
    """Pumping lowers the pressure. Below the desorption pressure gas ramps up, and then holds for years."""
    first_gas, ramp = draw.log_uniform(5, 500), draw.log_uniform(25, 600)
    age = (time - first_gas).clip(0)
    rise = -np.expm1(-((age / ramp * 1.5) ** draw.uniform(0.8, 2.2)))
    plateau = draw.log_uniform(200, 5000)
    gas = rise * arps(age - ramp - plateau, draw.log_uniform(0.00005, 0.0012), draw.uniform(0.1, 1))
    # The coal near the fracture gives up its gas first, and the far coal only when its neighbours drain it.
    near = draw.chance(0.7) * draw.log_uniform(0.3, 4) * np.exp(-age / draw.log_uniform(50, 350))
    far = draw.chance(0.6) * draw.log_uniform(0.15, 2) * expit(age / draw.uniform(80, 550) - 4)
    gas *= (1 + near + far) / 1.5
    pump_speed = 1 - draw.uniform(0, 0.8) * np.exp(-time / draw.log_uniform(5, 50))
    drained = arps(time - first_gas * draw.uniform(), draw.log_uniform(0.001, 0.03), draw.uniform(0.6, 1.5))
    water = pump_speed * drained * (1 - draw.uniform(0, 0.6) * rise)
    pumped_off = 0.08 + 0.92 * np.exp(-time / (first_gas + 0.4 * ramp))
    return Potential(gas, water, 0 * gas, Deliverability(pumped_off + 0.08, pumped_off), lifted_by_gas=False)


def depleting(draw: Traits, time: Series) -> Potential:
    """A closed onshore reservoir, which follows one Arps curve for decades."""
    plateau = draw.chance(0.35) * draw.log_uniform(100, 1800)
    # A well that is held on a plateau produces a fair share of its gas there.
    plateau_decline = draw.log_uniform(0.4, 3) / plateau.clip(60)
    decline = np.where(plateau > 0, plateau_decline, draw.log_uniform(0.0002, 0.005))
    gas = arps(time - plateau, decline, draw.uniform(0.02, 1) ** 1.5)
    water, condensate = gas ** draw.uniform(0.2, 1.3), gas ** draw.uniform(0.9, 1.5)
    # Capacity falls with cumulative gas, so it is linear in time on the plateau.
    capacity, initial_capacity = gas + decline * (plateau - time).clip(0), 1 + decline * plateau
    reservoir = 0.15 + 0.85 * (capacity / initial_capacity) ** 0.6
    utilisation = np.where(time < plateau, 1 / capacity.clip(1), 1)
    return Potential(gas, water, condensate, Deliverability(reservoir, 0.15, utilisation), lifted_by_gas=True)


def conventional(draw: Traits, time: Series) -> Potential:
    """Permeable sands, produced one after another until each depletes or waters out."""
    gas, water, oil, pressure = np.zeros((4, *time.shape))
    shape = (draw.wells, 1)
    start, share, largest = np.zeros(shape), np.ones(shape), np.full(shape, np.inf)
    usual_life, wetness = draw.log_uniform(250, 4000), draw.log_uniform(0.003, 0.5)
    depletion, cut_off = draw.log_uniform(0.7, 7), draw.uniform(0.2, 0.95)
    recompleted = draw.uniform(0.2, 0.8)
    variety, emptying = draw.rng.uniform(0.5, 1.3), draw.rng.uniform(0.3, 0.9)
    own = Traits(draw.rng, draw.wells)
    for _ in range(_ZONES):
        # Lives differ widely even within a field, and the quicker a sand flows, the sooner it is empty.
        speed = np.exp(own.normal(0, variety))
        life = usual_life * np.exp(own.normal(0, 0.55)) * speed**-emptying
        size = np.minimum(speed * share, largest)
        used = ((time - start) / life).clip(-1, 1)
        plateau = own.uniform(0, 0.7) * own.chance(0.5)
        reservoir = arps(used - plateau, depletion * np.exp(own.normal(0, 0.3)), own.uniform(0.05, 0.9))
        breakthrough = expit((used - own.uniform(0.2, 1.2)) / own.uniform(0.02, 0.2))
        is_open = (used >= 0) & (used < 1)
        rate = size * is_open * reservoir * (1 - cut_off * breakthrough)
        gas += rate
        water += np.sqrt(rate * size) * (wetness * np.exp(own.normal(0, 0.7)) + breakthrough)
        oil += rate * np.exp(own.normal(0, 0.5)) * reservoir ** own.uniform(0, 0.5)
        pressure += is_open * 0.7 * reservoir * (1 - np.minimum(used, plateau))
        start = start + life + np.where(own.uniform() < recompleted, own.log_uniform(10, 900), 1e6)
        share, largest = own.log_uniform(0.05, 0.7), 1.3 * size  # the best sands are opened first
    return Potential(
        gas, water, oil, Deliverability(0.4 + pressure, 0.3 + 0.6 * pressure), lifted_by_gas=True
    )


RESERVOIRS: dict[str, Callable[[Traits, Series], Potential]] = {
    "tight": tight,
    "tight oil": tight_oil,
    "coalbed": coalbed,
    "depleting": depleting,
    "conventional": conventional,
}
