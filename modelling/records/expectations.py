"""Each well's expected productivity, as `classify` last stored it."""

import math
from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from wells.store.database import Connection
from wells.store.documents import Topic

_NAMED_PUSHES = 3


class Expectation(Struct, frozen=True):
    low: float
    middle: float
    high: float
    pushes: dict[str, float]  # what the strongest indicators add to log productivity, strongest first

    def pushed(self, sign: int) -> str | None:
        """The strongest that push it up (1) or down (-1), in words."""
        named = [f"{name} {math.expm1(push):+.0%}" for name, push in self.pushes.items() if push * sign > 0]
        return "; ".join(named[:_NAMED_PUSHES]) or None


class Basis(Struct, frozen=True):
    measure: str  # of productivity
    checksum: int  # of the model and the attributes


EXPECTATIONS = Topic("expectations", Expectation)  # by well
BASIS = Topic("well types", Basis).at("basis")


def columns(expected: Sequence[Expectation]) -> dict[str, list[Any]]:
    return {
        "expected_p90": [own.low for own in expected],
        "expected_p50": [own.middle for own in expected],
        "expected_p10": [own.high for own in expected],
        "pushed_up": [own.pushed(1) for own in expected],
        "pushed_down": [own.pushed(-1) for own in expected],
    }


def replace(connection: Connection, basis: Basis | None, by_well: dict[str, Expectation]) -> None:
    BASIS.put(connection, basis)
    EXPECTATIONS.put_all(connection, by_well)
