"""Where a well is in its life."""

import math
from enum import StrEnum

from wells.store.cadences import MONTHLY, Cadence
from wells.store.catalogue import Producer
from wells.store.recent import Recent

from .status import is_long_shut_in

_STEADY = 3  # percent a month, either way
_NEAR_BEST = 0.85
_SLOW_RISE = 1.1  # times the upper quartile of the first two thirds of the recent steps


class Stage(StrEnum):
    DEWATERING = "dewatering"
    RAMP_UP = "ramp-up"
    PLATEAU = "plateau"
    DECLINE = "decline"


def _halves(recent: Recent, cadence: Cadence) -> tuple[dict[int, float], dict[int, float]]:
    """Flowing rates by step, for about the last two months and the two before them."""
    span = round(60 / (cadence.step * cadence.days))
    known = [(step, rate) for step, rate in enumerate(recent.flowing_gas) if rate][-2 * span :]
    half = len(known) // 2
    return dict(known[:half]), dict(known[len(known) - half :])


def trend(recent: Recent, cadence: Cadence) -> float | None:
    """The change of the flowing gas rate over about the last four months, in percent a month."""
    early, late = _halves(recent, cadence)
    if not early:
        return None
    months = (sum(late) - sum(early)) / len(early) * cadence.step * cadence.days / MONTHLY.days
    growth = math.log(sum(late.values()) / sum(early.values())) / months
    return round(min(999.0, 100 * math.expm1(growth)), 1)


def stage(well: Producer, recent: Recent) -> Stage | None:
    """None where recent production is too little to tell."""
    if not well.first_gas:
        return Stage.DEWATERING if well.last_flow and well.gas_total is not None else None
    if is_long_shut_in(well):
        return None
    if len(rates := [rate for rate in recent.flowing_gas if rate]) < 2:
        return None
    if max(rates[-2:]) < _NEAR_BEST * max(rates) or (change := trend(recent, well.cadence) or 0) < -_STEADY:
        return Stage.DECLINE
    # A ramp-up lifts the outlook for years, so no single step may make one.
    early, late = (sorted(half.values()) for half in _halves(recent, well.cadence))
    if len(late) < 2:
        return Stage.PLATEAU if change <= _STEADY else None
    level = late[len(late) // 2 - 1]
    earlier = rates[: len(rates) * 2 // 3]
    quick = change > _STEADY and level > early[-(len(early) // 2)]
    slow = level > _SLOW_RISE * sorted(earlier)[len(earlier) * 3 // 4]
    # An old well that recovers from a dip stays under the mean of its life.
    lifetime = ((well.gas_total or 0) - (well.gas_suspect or 0)) / well.periods / well.cadence.days
    return Stage.RAMP_UP if (quick or slow) and level > lifetime else Stage.PLATEAU
