"""What a row says of who its well is."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from wells.store import well_ids
from wells.store.ingest.recognising.id_columns import NUMBER
from wells.store.labels import API

_BEFORE_THE_NAME = ("lease", "well name", "block", "pad", "field", "county")


@dataclass
class Identity:
    """What one or more rows say of their well."""

    name: str
    unique: bool = False  # whether no two wells can have this id
    places: dict[str, str] = field(default_factory=dict)  # by kind: its lease, its API number and so on
    by_name: Identity | None = None  # what the row says besides its unique id
    is_spare: bool = False  # whether the name is from another column, because the id is blank

    @property
    def api(self) -> well_ids.ApiNumber | None:
        return well_ids.api_number(self.places.get(API, self.name))

    @cached_property
    def full_name(self) -> str:
        """A lease and a number are an id only together."""
        lease = self.places.get("lease") or self.places.get("well name")
        if lease and well_ids.is_well_number(self.name) and self.name[0] in "#0123456789":
            return f"{lease} {self.name}"
        if NUMBER in self.places and not re.search(r"\d", self.name):
            return f"{self.name} {self.places[NUMBER]}"
        return self.name

    def qualified(self, kinds: list[str]) -> str:
        """The full name, with what tells it from its namesakes."""
        texts = {kind: self.places[kind] for kind in kinds if kind in self.places}
        before = [text for kind, text in texts.items() if kind in _BEFORE_THE_NAME]
        after = [text for kind, text in texts.items() if kind not in _BEFORE_THE_NAME]
        return " ".join([*before, self.full_name, *after])

    @property
    def kinds(self) -> list[str]:
        """Those that read best in a name come first."""
        order = (NUMBER, "lease", "lease code", *_BEFORE_THE_NAME, API)
        return sorted(self.places, key=lambda kind: order.index(kind) if kind in order else len(order))
