"""How a well's readings have changed with its loss, in words, and what that points to."""

import numpy as np
from msgspec import Struct

from wells.modelling.forecasting.features.array_math import divide, gather, medians
from wells.store.histories import Array, Histories
from wells.store.measurements import PRESSURES

SERIES, _UNKNOWN = ("gas", "water", *PRESSURES, "uptime"), np.full(1, np.nan)
# The changes that are worth a word, as shares of the level before.
_GAS, _WATER, _PRESSURE, _HOURS = 0.05, 0.2, 0.04, 0.1
_NO_WATER = 0.2  # of the water before


class Signs(Struct, frozen=True):
    """Each is the level now over the level before the trouble; NaN where one of them is unknown."""

    gas: float
    water: float
    tubing_pressure: float
    casing_pressure: float
    bottomhole_pressure: float
    hours: float  # a day, now
    hours_before: float

    @property
    def changes(self) -> list[str]:
        """Of water and pressures."""
        found = [_change("water", self.water, _WATER)]
        pressures = (self.tubing_pressure, self.casing_pressure, self.bottomhole_pressure)
        for name, ratio in zip(PRESSURES, pressures, strict=True):
            found.append(_change(name.replace("_", " "), ratio, _PRESSURE))
        return [*filter(None, found)]

    @property
    def ratio(self) -> str:
        """Of water to gas."""
        change = _change("water-gas ratio", self.water / self.gas, _WATER) if self.water and self.gas else ""
        return change or "the water is far from its forecast"

    @property
    def time_on(self) -> str | None:
        if self.hours > 0 and self.hours_before - self.hours > _HOURS * 24:
            return f"on for {self.hours:.0f} h a day, from {self.hours_before:.0f}"
        return f"on for {self.hours:.0f} h a day" if 0 < self.hours < (1 - _HOURS) * 24 else None

    @property
    def cause(self) -> str | None:
        """Of a loss of rate. A comparison with a gauge that is not there is false."""
        tubing, casing, bottomhole = self.tubing_pressure, self.casing_pressure, self.bottomhole_pressure
        up, down = 1 + _PRESSURE, 1 - _PRESSURE
        water_falls = self.water < (1 - _WATER) * self.gas  # by more than the gas
        if not self.gas < 1 - _GAS or self.hours < (1 - _HOURS) * self.hours_before:
            return None
        # Liquid in the tubing holds the casing up. Liquid over a dead pump chokes the casing's gas off.
        if casing > up and (tubing < down or (water_falls and not tubing > up)) and not self.water > 1:
            return "liquid loading"
        if self.water < _NO_WATER and water_falls:
            has_pump_signs = casing < down or (bottomhole > up and not tubing < down)
            return (
                "failed pump"
                if has_pump_signs
                else "liquid loading"
                if tubing < down
                else "failed pump or liquid loading"
            )
        at_surface = [each for each in (tubing, casing) if each == each]
        if at_surface and at_surface[0] > up and min(at_surface) > down and not water_falls:
            return "rising line pressure, or a choke"
        return None


def signs(histories: Histories, ends: Array, periods: Array) -> list[Signs]:
    """For so many `periods` of trouble, up to the positions `ends`. Idle periods count only if all are."""
    level, start = histories.cadence.watching.level, histories.bounds[histories.owner(ends), None]
    series, onset = histories.series | histories.rates, (ends + 1 - periods)[:, None]

    def levels(positions: Array, first: Array) -> Array:
        flowing = gather(series["gas"], positions, positions >= first) > 0
        used = np.where(flowing.any(axis=1, keepdims=True), flowing, positions >= first)
        return np.array([medians(gather(series.get(name, _UNKNOWN), positions, used)) for name in SERIES])

    late = levels(ends[:, None] - np.arange(level), np.maximum(onset, start))
    early = levels(onset - 1 - np.arange(2 * level), start)
    values = np.vstack([divide(late, early)[:-1], 24 * late[-1], 24 * early[-1]])
    return [Signs(*each) for each in values.T.tolist()]


def _change(name: str, ratio: float, least: float) -> str:
    if not abs(ratio - 1) >= least:
        return ""
    if not ratio:
        return f"no {name}"
    return (
        f"{name} {ratio:.1f} times as high"
        if ratio >= 2
        else f"{name} {'up' if ratio > 1 else 'down'} {abs(ratio - 1):.0%}"
    )
