"""Units: converting between them, and choosing them for output."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from .database import Connection, rows
from .errors import UsageError, WellsError
from .measurements import PHASES, PRESSURES

AS_REPORTED = "as reported"
QUANTITY = {"gas": "gas", "water": "liquid", "oil": "liquid", "hours_on": "time"} | dict.fromkeys(
    PRESSURES, "pressure"
)
_SYSTEMS = {
    "field": {"gas": "Mcf", "liquid": "bbl", "pressure": "psi"},
    "metric": {"gas": "m3", "liquid": "m3", "pressure": "kPa"},
}


@dataclass(frozen=True)
class Unit:
    name: str = AS_REPORTED
    per: str = "period"  # or day, producing-day, hour, month

    def __str__(self) -> str:
        return self.name if self.per == "period" else f"{self.name} per {self.per}"

    @property
    def is_rate(self) -> bool:
        return self.per not in ("period", "month")


@cache
def table() -> dict[str, dict[str, list[Any]]]:
    import tomllib

    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def size(field: str, unit: str) -> float:
    """In m3, kPa or hours."""
    return _size(QUANTITY[field], unit)


def _size(quantity: str, unit: str) -> float:
    if unit not in table()[quantity] and (found := re.fullmatch(r"e(-?\d+)(.+)", unit)):
        return float(10.0 ** int(found[1]) * _size(quantity, found[2]))
    return float(table()[quantity][unit][0])


def scaled(quantity: str, unit: str, power: int) -> str:
    """The name of 10^power of a unit: a listed one if there is one, else such as e5m3."""
    if not power:
        return unit
    wanted = 10.0**power * _size(quantity, unit)
    apart = {name: math.log10(wanted / _size(quantity, name)) for name in table()[quantity]}
    family = {name: round(each) for name, each in apart.items() if abs(each - round(each)) < 1e-9}
    root = next(iter(family))
    return next((name for name, each in family.items() if not each), f"e{family[root]}{root}")


def per_gas(liquid: str, gas: str) -> tuple[str, float]:
    """The customary unit of a ratio, such as bbl/MMcf or m3/e6m3; and its factor from liquid over gas."""
    power = 3 * round(math.log10(3e5 / size("gas", gas)) / 3)
    return f"{liquid}/{scaled('gas', gas, power)}", 10.0**power


def factor(field: str, source: str, target: str) -> float:
    return 1.0 if source == target else size(field, source) / size(field, target)


def stored(connection: Connection) -> dict[str, str]:
    """By field. Only our own names pass, because they go into SQL."""
    return {field: unit for field, unit in rows(connection, "FROM units") if field in QUANTITY}


def phases(stored: dict[str, str]) -> tuple[str, ...]:
    """Those that reports have columns for: gas and water always, and oil where the field reports it."""
    return tuple(phase for phase in PHASES if phase != "oil" or phase in stored)


@dataclass(frozen=True)
class Display:
    """The units of a report: the database's own, or those of the field or metric system."""

    stored: dict[str, str]
    system: str | None = None

    def __post_init__(self) -> None:
        if self.system not in (None, *_SYSTEMS):
            raise UsageError(f"units is {self.system!r}; use field or metric.")
        if self.system and self.stored.get("gas") == AS_REPORTED:
            raise WellsError(
                "The stored gas has no stated unit, so it cannot be converted. State it once, such as with:"
                " wells units gas=Mcf"
            )

    @property
    def phases(self) -> tuple[str, ...]:
        return phases(self.stored)

    @property
    def next_system(self) -> str | None:
        """The one after this that shows other units, and after the last the database's own again."""
        systems = [None, *_SYSTEMS]
        for system in systems[systems.index(self.system) + 1 :]:
            if any(Display(self.stored, system).name(field) != unit for field, unit in self.stored.items()):
                return system
        return None

    def name(self, field: str) -> str | None:
        unit = self.stored.get(field)
        convert = self.system and unit not in (None, AS_REPORTED) and QUANTITY[field] != "time"
        return _SYSTEMS[str(self.system)][QUANTITY[field]] if convert else unit

    def factor(self, field: str) -> float:
        """From the stored unit to the report's."""
        return factor(field, self.stored[field], str(self.name(field))) if field in self.stored else 1

    def converted(self, field: str, values: Iterable[float | None]) -> list[float | None]:
        """In the report's unit, without the last digits that converting disturbs."""
        scale = self.factor(field)
        return [value and float(f"{value * scale:.14g}") for value in values]

    def columns(self, length: int, fields: tuple[str, ...] = ()) -> dict[str, Any]:
        return {f"{field}_unit": [self.name(field)] * length for field in fields or self.phases}
