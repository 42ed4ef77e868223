"""The grammar that chooses wells: `pad=P01`, `depth<2500`, `type!=low and well=TG-*`."""

import operator
import re
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from typing import Any

from msgspec import Struct

from wells.store.errors import UsageError

Cell = str | float | date | None

_ORDERS: dict[str, Callable[[Any, Any], bool]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "<": operator.lt,
    ">": operator.gt,
}
_SIGN = r"==|!=|<=|>=|=|<|>"
_QUOTED = r"\"[^\"]*\"|'[^']*'"
# `and` joins only where another comparison follows, so `operator=Oak and Ash` needs no quotes.
_NEXT = rf"\s*(?:{_QUOTED}|(?:(?!\sand\s)[^=<>!])+?)\s*(?:{_SIGN})"
_CONDITION = re.compile(
    rf"\s*({_QUOTED}|[^=<>!]+?)\s*({_SIGN})\s*({_QUOTED}|[^=<>]+?)\s*(?:\sand\s(?={_NEXT})|$)",
    re.IGNORECASE | re.DOTALL,
)


class Condition(Struct, frozen=True):
    name: str
    sign: str
    value: str
    exact: bool = False  # the value was quoted, so it is no list and has no wildcards

    def __str__(self) -> str:
        return f"{self.name}{self.sign}{self.value}"

    @property
    def parts(self) -> list[str]:
        """The values of a list such as P01,P02."""
        return [self.value] if self.exact else [each.strip() for each in self.value.split(",")]

    def holds(self, cells: Sequence[Cell]) -> list[bool]:
        """For each well's value. A well that has none meets only `!=`."""
        kind = next((cell for cell in cells if cell is not None), None)
        if kind is None:
            return [self.sign == "!="] * len(cells)
        if self.sign in _ORDERS:
            bound, compare = self._typed(self.value, kind), _ORDERS[self.sign]
            return [cell is not None and compare(cell, bound) for cell in cells]
        equals = self._matcher(kind)
        return [(cell is not None and equals(cell)) == (self.sign == "=") for cell in cells]

    def _matcher(self, kind: Cell) -> Callable[[Any], bool]:
        if not isinstance(kind, str):
            if re.fullmatch(r"\d{1,3}(,\d{3})+", self.value):
                raise UsageError(f"In {str(self)!r}, leave out the thousands comma, or put a space after it.")
            return {self._typed(each, kind) for each in self.parts}.__contains__
        patterns = [re.escape(each.casefold()) for each in (self.value, *self.parts)]
        if not self.exact:
            patterns = [re.sub(r"(\\\*)+", ".*", each).replace(r"\?", ".") for each in patterns]
        pattern = re.compile("|".join(patterns), re.DOTALL)
        return lambda cell: bool(pattern.fullmatch(cell.casefold()))

    def _typed(self, text: str, kind: Cell) -> float | date:
        if isinstance(kind, str):
            raise UsageError(
                f"{self.name!r} holds text, so compare it with = or !=, not as in {str(self)!r}."
            )
        try:
            return date.fromisoformat(text) if isinstance(kind, date) else float(text)
        except ValueError:
            form = "dates, such as 2025-03-01" if isinstance(kind, date) else "numbers, such as 2500.5"
            raise UsageError(f"{self.name!r} holds {form}, and {text!r} is none.") from None


class Among(Condition, frozen=True):
    """Wells that a caller has chosen in its own way. `value` says how."""

    names: frozenset[str] = frozenset()

    @classmethod
    def of(cls, names: Iterable[str], description: str) -> Among:
        return cls("well", "=", description, names=frozenset(names))

    def __str__(self) -> str:
        return self.value

    def holds(self, cells: Sequence[Cell]) -> list[bool]:
        return [cell in self.names for cell in cells]


Where = str | Sequence[str] | Among | None


def parse(where: Where) -> list[Condition]:
    if isinstance(where, Among):
        return [where]
    conditions = []
    for text in [where] if isinstance(where, str) else where or ():
        place = 0
        while not place or place < len(text):
            if not (found := _CONDITION.match(text, place)) or not found[3].strip():
                raise UsageError(
                    f"Cannot read the condition {text!r}. Write it like pad=P01, depth<2500 or type!=low,"
                    " and join several with `and`."
                )
            name, value = _unquoted(found[1]), _unquoted(found[3])
            conditions.append(Condition(name, found[2].replace("==", "="), value, value != found[3]))
            place = found.end()
    return conditions


def _unquoted(text: str) -> str:
    return text[1:-1] if re.fullmatch(_QUOTED, text) else text
