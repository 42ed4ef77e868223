"""Each well's economic limit, longest life and terminal decline."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from msgspec import structs

from wells.modelling.field import columns, where
from wells.modelling.field.field import Field
from wells.modelling.records.limits import LIMITS, MAX_LIFE, Limits
from wells.store import catalogue
from wells.store.catalogue import Well
from wells.store.errors import WellsError


def meeting(field: Field, limits: Limits) -> list[Well]:
    """Of all wells. None, if an attribute that it names has been removed."""
    wells = field.roster.wells
    with suppress(WellsError):
        for condition in where.parse(limits.where):
            is_of_names = columns.listed_as(field, condition.name) == "well" and condition.sign in ("=", "!=")
            wells = (_by_any_name if is_of_names else columns.meeting)(field.whole, wells, condition)
        return wells
    return []


def _by_any_name(field: Field, wells: list[Well], condition: where.Condition) -> list[Well]:
    """So that a well keeps its limits when it is renamed."""
    called = catalogue.by_any_name(field.connection, wells)
    fits = structs.replace(condition, sign="=").holds([*called])
    named = {well.id for well, holds in zip(called.values(), fits, strict=True) if holds}
    return [well for well in wells if (well.id in named) == (condition.sign == "=")]


class Endings:
    """What is `given` for one report overrules what is stored."""

    def __init__(self, field: Field, given: Limits | None = None) -> None:
        self._field, self.given = field, given or Limits()

    @cached_property
    def stored(self) -> list[Limits]:
        return LIMITS.get(self._field.connection) or []

    @cached_property
    def _by_well(self) -> dict[int, Limits]:
        found: dict[int, Limits] = {}
        for limits in reversed(self.stored):
            combined: dict[Limits, Limits] = {}
            for well in meeting(self._field, limits):
                stronger = found.get(well.id, self.given)
                found[well.id] = combined.get(stronger) or combined.setdefault(
                    stronger, stronger.over(limits)
                )
        return found

    def of(self, wells: Sequence[Well]) -> list[Limits]:
        return [self._by_well.get(well.id, self.given) for well in wells]

    @property
    def months(self) -> int:
        """More than any life touches."""
        stored = max([MAX_LIFE, *(each.max_life or 0 for each in self.stored)])
        return int(12 * (self.given.max_life or stored)) + 2
