"""The named columns that a filter can test: of all wells, or of the rows of any one table."""

from collections.abc import Callable, Sequence
from datetime import datetime
from difflib import get_close_matches
from typing import Any, NamedTuple, Protocol

from wells.modelling.field import columns
from wells.modelling.field.where import Cell, Condition
from wells.store import attributes
from wells.store.database import reading
from wells.store.errors import WellsError
from wells.store.table import Result, Table, shortlist
from wells.tui.report import text

from .cache import FieldCache

_SEARCHED = ("type", "status", "stage")


class Facts(Protocol):
    def __len__(self) -> int: ...

    def names(self) -> list[str]: ...

    def cells(self, condition: Condition) -> Sequence[Cell]:
        """Each row's value under the condition's name. It refuses a name or value that does not exist."""

    def values(self, name: str) -> Sequence[Cell]:
        """The same, to suggest from. It is empty where that would take long."""

    def containing(self, words: str) -> list[int]:
        """The rows that hold this text, which is in lower case."""


class Derived(NamedTuple):
    """A column of another report."""

    name: str  # as in that report's CSV
    title: str
    meaning: str
    report: Callable[[FieldCache], Result | None]
    is_gas: bool = False


DERIVED = {
    each.name: each
    for each in (
        Derived("gas_eur_p50", "EUR", "ultimate gas, P50", FieldCache.eur, is_gas=True),
        Derived("gas_eur_p90", "EUR P90", "its low case", FieldCache.eur, is_gas=True),
        Derived("gas_eur_p10", "EUR P10", "its high case", FieldCache.eur, is_gas=True),
        Derived("gas_remaining_p50", "gas left", "P50", FieldCache.eur, is_gas=True),
        Derived("years_left", "years left", "of its life, P50", FieldCache.eur),
        Derived("basis", "basis", "what its EUR rests on", FieldCache.eur),
        Derived("reason", "alert", "why it is on the watch list", FieldCache.watch),
        Derived("since_date", "since", "when that began", FieldCache.watch),
        Derived("gas_lost", "gas lost", "since then", FieldCache.watch, is_gas=True),
        Derived("cause", "cause", "the likely one", FieldCache.watch),
        Derived("expected_p50", "expected productivity", "by its attributes", FieldCache.ranking),
    )
}


def _spelling(name: str) -> str:
    return name.casefold().replace(" ", "_")


class WellFacts:
    """Its rows are the field's wells. Their names are those of `--where`, and DERIVED."""

    def __init__(self, cache: FieldCache) -> None:
        self._cache = cache

    def __len__(self) -> int:
        return len(self._cache.roster.wells)

    def names(self) -> list[str]:
        listed = self._cache.of_field("column names", columns.names)
        return [*self._cache.display.phases, *listed, *self._cache.attributes, *DERIVED]

    def _derived(self, name: str) -> Derived | None:
        """An attribute of that name comes first."""
        if attributes.bare(name) in map(attributes.bare, self._cache.attributes):
            return None
        named = (each for each in DERIVED.values() if _spelling(name) in (each.name, _spelling(each.title)))
        return next(named, None)

    def of_report(self, fact: Derived) -> list[Cell]:
        def aligned() -> list[Cell]:
            table = found.table if (found := fact.report(self._cache)) else None
            by_well = dict(zip(table["well"], table.values(fact.name), strict=True)) if table else {}
            return [by_well.get(well.name) for well in self._cache.roster.wells]

        return self._cache.kept(fact, aligned)

    def title(self, fact: Derived) -> str:
        return text.with_unit(fact.title, self._cache.display.name("gas") if fact.is_gas else None)

    def attribute(self, name: str, like: str = "") -> list[Cell]:
        """`like` is a value that they are to be compared with."""
        key = "attribute", name, columns.form_of(like)
        return self._cache.of_field(
            key, lambda field: columns.attribute_cells(field, name, field.wells, like)
        )

    def _listed(self, typed: str) -> str | None:
        return self._cache.of_field(("listed as", typed), lambda field: columns.listed_as(field, typed))

    def _attribute_named(self, typed: str) -> str:
        try:
            return self._cache.of_field(
                ("named", typed), lambda field: columns.attribute(field, typed, self.names())
            )
        except WellsError:  # which lists more names than the bar has room for
            close = get_close_matches(typed, self.names())
            hint = f"Did you mean {' or '.join(close)}?" if close else "Tab goes through the names."
            raise WellsError(f"There is no column or attribute {typed!r}. {hint}") from None

    def cells(self, condition: Condition) -> Sequence[Cell]:
        if fact := self._derived(condition.name):
            return self.of_report(fact)
        if not (name := self._listed(condition.name)):
            return self.attribute(self._attribute_named(condition.name), condition.value)
        if name in columns.VALUES:
            with self._cache.open() as field:
                columns.check_value(field, name, condition)
        return self._cache.listing().table[name]

    def values(self, name: str) -> Sequence[Cell]:
        if fact := self._derived(name):
            return self.of_report(fact) if self._cache.has(fact) else ()
        listed = self._listed(name)
        return self._cache.listing().table[listed] if listed else self.attribute(self._attribute_named(name))

    def containing(self, words: str) -> list[int]:
        listing = self._cache.listing()
        with reading(self._cache.db) as connection:
            ids = attributes.matching(connection, words)
        rows = {k for k, well in enumerate(listing.wells) if well.id in ids or words in well.name.casefold()}
        for name in _SEARCHED:
            # "low" is a type, and no reason to match every flowing well.
            fitting = {cell for cell in set(listing.table[name]) if cell and cell.startswith(words)}
            rows.update(row for row, cell in enumerate(listing.table[name]) if cell in fitting)
        return sorted(rows)


class TableFacts:
    def __init__(self, table: Table) -> None:
        self._table = table

    def __len__(self) -> int:
        return len(self._table)

    def names(self) -> list[str]:
        return [*self._table.columns]

    def cells(self, condition: Condition) -> Sequence[Cell]:
        return self.values(condition.name)

    def values(self, name: str) -> Sequence[Cell]:
        if _spelling(name) not in self._table.columns:
            raise WellsError(f"There is no column {name!r}. There are: {shortlist(self.names(), 20)}.")
        return [*map(_comparable, self._table.values(_spelling(name)))]

    def containing(self, words: str) -> list[int]:
        rows = zip(*map(self.values, self.names()), strict=True)
        return [k for k, row in enumerate(rows) if any(words in text.cell(each).casefold() for each in row)]


def _comparable(cell: Any) -> Any:
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    return cell.date() if isinstance(cell, datetime) else cell
