"""Several columns that could each be a volume, told apart by their values."""

import math
from dataclasses import replace
from itertools import combinations

from wells.store import units
from wells.store.database import Connection, rows, value
from wells.store.ingest.recognising import asking, dates, headers
from wells.store.ingest.recognising.columns import Columns
from wells.store.measurements import PHASES

from . import numbers

_CLOSE = 0.01  # columns that agree to within this share differ only by rounding


def settled(connection: Connection, columns: Columns) -> Columns:
    """Leaves, for each volume, the one column that holds it, or those that add up to it."""
    candidates = dict(columns.candidates)
    for field in PHASES:
        if len(found := candidates.get(field, [])) > 1 and field not in columns.options.map:
            candidates[field] = _Rivals(connection, columns, field).choose(found)
    return replace(columns, candidates=candidates)


class _Rivals:
    def __init__(self, connection: Connection, columns: Columns, field: str) -> None:
        self.connection, self.columns, self.field = connection, columns, field

    def choose(self, found: list[int]) -> list[int]:
        self.units = {index: self.columns.stated(self.field, index).unit for index in found}
        marks = numbers.decide(self.connection, self.columns, found)
        read = ", ".join(f"coalesce({numbers.expression(f'c{k}', marks[k])}, 0) AS n{k}" for k in found)
        self.connection.execute(f"CREATE OR REPLACE TEMP TABLE rivals AS SELECT {read} FROM raw")
        tests = ", ".join(f"bool_or(n{index} > 0)" for index in found)
        filled = rows(self.connection, f"SELECT {tests} FROM rivals")[0]
        found = [index for index, has_values in zip(found, filled, strict=True) if has_values] or found[:1]
        found = self._without_rates(found)
        if len(found) > 2:
            misfit, total = min(
                (self._misfit(index, [k for k in found if k != index]), index) for index in found
            )
            if misfit <= _CLOSE:
                return [total]
        found = [
            k
            for place, k in enumerate(found)
            if all(self._misfit(k, [each]) > _CLOSE for each in found[:place])
        ]
        if len(found) == 1:
            return found
        addable = all(self._comparable(found[0], index) for index in found)
        if addable and (self._are_oil_and_condensate(found) or not self._ever_together(found)):
            return found
        if self.field == "oil":
            return found[:1]
        raise asking.undecided(self.columns, self.field, found, addable)

    def _name(self, index: int) -> str:
        meaning = headers.meaning(self.columns.layout.headers[index])
        return meaning.name.replace("月", "日") if meaning else ""

    def _without_rates(self, found: list[int]) -> list[int]:
        """A volume beside its own rates is no ambiguity. On daily rows, a month's volume is a running sum."""
        layout = self.columns.layout
        by_month = [index for index in found if headers.says(layout.headers[index], "monthly")]
        parts = self.columns.date_parts
        cadence = self.columns.options.cadence or {2: "monthly", 3: "daily"}.get(len(parts))
        if (
            0 < len(by_month) < len(found)
            and (cadence := cadence or dates.cadence_of(layout.cells(parts[0]))) != "monthly"
        ):
            if cadence == "daily":
                found = [index for index in found if index not in by_month]
            elif not headers.says(layout.headers[parts[0]], "monthly"):
                return found
        plainness = {"period": 0, "month": 0, "day": 1, "hour": 2, "producing-day": 3}
        general = {self.field, "qg", "qw", "qo"}
        return [
            index
            for index in found
            if not any(
                plainness[self.units[other].per] < plainness[self.units[index].per]
                and (self._name(index) == self._name(other) or self._name(index) in general)
                for other in found
            )
        ]

    def _comparable(self, first: int, second: int) -> bool:
        one, other = self.units[first], self.units[second]
        return one.per == other.per and (one.name == units.AS_REPORTED) == (other.name == units.AS_REPORTED)

    def _misfit(self, index: int, parts: list[int]) -> float:
        """How far a column is from the sum of these, in whatever units they are, as a share of its own."""
        if not all(self.units[k].per == self.units[index].per for k in parts):
            return math.inf
        factors = {
            k: units.factor(self.field, self.units[k].name, self.units[index].name)
            if self._comparable(index, k)
            else 1
            for k in parts
        }
        added = " + ".join(f"n{k} * {factors[k]!r}::DOUBLE" for k in parts)
        return float(
            value(self.connection, f"SELECT sum(abs({added} - n{index})) / sum(abs(n{index})) FROM rivals")
        )

    def _ever_together(self, found: list[int]) -> bool:
        """Gas-well gas and casinghead gas are not, where each row is one well."""
        pairs = (f"(n{a} > 0 AND n{b} > 0)" for a, b in combinations(found, 2))
        return bool(value(self.connection, f"SELECT bool_or({' OR '.join(pairs)}) FROM rivals"))

    def _are_oil_and_condensate(self, found: list[int]) -> bool:
        """Not where the oil seems to hold the condensate: it is never less, and at times just that."""
        names = [self._name(index) for index in found]
        if ["cond" in name or name == "凝析油" for name in names] != [False, True] or "oil" in names[1]:
            return False
        oil, condensate = (f"n{index}" for index in found)
        sql = f"""
            SELECT bool_and({oil} >= {condensate}) AND bool_or({oil} = {condensate} AND {oil} > 0) FROM rivals
        """
        return not value(self.connection, sql)
