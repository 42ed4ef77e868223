"""What all screens share: the open field, the filter on its wells, and the wells that are compared."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from wells.modelling.field.where import Among
from wells.store.catalogue import Producer
from wells.store.errors import WellsError
from wells.store.table import Table

from .cache import FieldCache
from .facts import WellFacts
from .filters import matching


@dataclass(frozen=True)
class Scope:
    """One moment of a workspace, so that a slow read sees no change."""

    cache: FieldCache
    filter: str = ""

    @property
    def db(self) -> Path:
        return self.cache.db

    @property
    def facts(self) -> WellFacts:
        return WellFacts(self.cache)

    @cached_property
    def rows(self) -> Sequence[int]:
        """The places of the chosen wells among all."""
        return matching(self.facts, self.filter)

    @cached_property
    def where(self) -> Among | None:
        wells = self.cache.roster.wells
        return Among.of((wells[row].name for row in self.rows), self.filter) if self.filter else None

    def require_production(self) -> None:
        if not any(isinstance(well, Producer) for well in self.cache.roster.wells):
            raise WellsError(
                "No production is stored yet. Press i to ingest a file, or f for the sample field."
            )

    def rows_of(self, table: Table) -> Sequence[int]:
        """Those of the chosen wells."""
        if not self.where:
            return range(len(table))
        return [row for row, name in enumerate(table["well"]) if name in self.where.names]


@dataclass
class Workspace:
    scope: Scope
    compared: list[str] = field(default_factory=list)

    @property
    def db(self) -> Path:
        return self.scope.db

    def reopen(self, units: str | None) -> None:
        """Forgets all that was read."""
        self.scope = replace(self.scope, cache=FieldCache(self.db, units))

    def compare(self, well: str) -> None:
        """Or no longer, if it was compared."""
        (self.compared.remove if well in self.compared else self.compared.append)(well)


@dataclass
class Tour:
    """The wells that next and previous go through."""

    names: list[str]
    place: int = 0

    @property
    def name(self) -> str:
        return self.names[self.place]

    @property
    def following(self) -> str | None:
        return self.names[self.place + 1] if self.place + 1 < len(self.names) else None

    @property
    def progress(self) -> str:
        return f"{self.place + 1:,} of {len(self.names):,}"
