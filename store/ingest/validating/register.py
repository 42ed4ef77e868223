"""The wells that are known so far, by their names, API numbers and places."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

from wells.store import labels, well_ids
from wells.store.database import Connection, rows
from wells.store.labels import API, OTHER_ID, Label
from wells.store.well_ids import ApiNumber

_SAYS_NOTHING = ("field", "lease", "block", "county", "pad")  # in "North Field", and not in "Smith Unit"


@dataclass(frozen=True)
class Stored:
    """What a database knew of its wells when the ingest began."""

    names: dict[int, str]
    cadences: dict[int, str | None]
    labels: list[Label]
    next_id: int

    @classmethod
    def of(cls, connection: Connection) -> Stored:
        wells = rows(connection, "SELECT id, name, cadence FROM wells")
        names = {well: name for well, name, _ in wells}
        cadences = {well: cadence for well, _, cadence in wells}
        return cls(names, cadences, labels.stored(connection), labels.next_well_id(connection))


@lru_cache(maxsize=2**18)
def comparable(kind: str, text: str) -> str:
    """Equal for two spellings of one lease, field or API number."""
    if kind == API:
        return api.well if (api := well_ids.api_number(text)) else well_ids.key(text)
    plain = re.sub(r"\(.*\)$", "", text) if kind == "field" else text  # the reservoir, in Texas
    words = [
        word.lstrip("0") or "0" for word in re.findall(r"\w+", plain.casefold()) if word not in _SAYS_NOTHING
    ]
    return well_ids.key(" ".join(words) or text)


class Unsure(NamedTuple):
    """An id that was taken for a known well with nothing to confirm it."""

    sheet: int
    name: str
    periods: int  # in which their gas must differ for that to be questioned


@dataclass
class _Index:
    by_key: dict[str, set[int]] = field(default_factory=lambda: defaultdict(set))
    # Each (suffix, well) of a ten-digit number:
    by_api: dict[str, set[tuple[str, int]]] = field(default_factory=lambda: defaultdict(set))
    with_kind: dict[str, set[int]] = field(default_factory=lambda: defaultdict(set))
    with_label: dict[tuple[str, str], set[int]] = field(default_factory=lambda: defaultdict(set))

    def add(self, well: int, kind: str, text: str) -> bool:
        """False if it was known already."""
        if kind in (API, OTHER_ID) and (api := well_ids.api_number(text)):
            is_new = (api.suffix, well) not in self.by_api[api.well]
            self.by_api[api.well].add((api.suffix, well))
            self.by_key[well_ids.key(text)].add(well)
            return self._add_label(well, API, text) or is_new
        if kind != OTHER_ID:
            return self._add_label(well, kind, text)
        self.with_kind[OTHER_ID].add(well)
        wells = self.by_key[well_ids.key(text)]
        is_new = well not in wells
        wells.add(well)
        return is_new

    def _add_label(self, well: int, kind: str, text: str) -> bool:
        wells = self.with_label[kind, comparable(kind, text)]
        is_new = well not in wells
        wells.add(well)
        self.with_kind[kind].add(well)
        return is_new


class Register:
    def __init__(self, stored: Stored, kept_apart: Collection[int] = ()) -> None:
        self.stored = stored
        self.kept_apart = kept_apart  # wells that only a sure match may mean
        self.unsure: dict[int, Unsure] = {}
        self.relatives: dict[int, int] = {}  # for a new well, a stored one with its name or API number
        self.names = dict(stored.names)
        self.learned: list[Label] = []
        self._by_name = {name: well for well, name in stored.names.items()}
        self._next_id = stored.next_id
        self._other_ids = Counter(well_ids.key(each.text) for each in stored.labels if each.kind == OTHER_ID)

    @cached_property
    def _index(self) -> _Index:
        """Built only for a sheet that has more than the stored names to go by."""
        index = _Index()
        for well, name in self.stored.names.items():
            index.add(well, OTHER_ID, name)
        for label in self.stored.labels:
            index.add(label.well_id, label.kind, label.text)
        return index

    def is_new(self, well: int) -> bool:
        return well not in self.stored.names

    def named(self, name: str) -> int | None:
        """The well of exactly this name."""
        return self._by_name.get(name)

    @cached_property
    def _as_written(self) -> set[tuple[int, str, str]]:
        return {(label.well_id, label.kind, label.text) for label in self.stored.labels}

    def was_stored_with(self, well: int, places: dict[str, str]) -> bool:
        """In just these spellings, which is quick to tell."""
        return all((well, kind, text) in self._as_written for kind, text in places.items())

    def may_have_namesakes(self, name: str) -> bool:
        return bool(self._other_ids) and well_ids.key(name) in self._other_ids

    def called(self, name: str) -> set[int]:
        """The wells that have, or had, this id in any spelling."""
        if api := well_ids.api_number(name):
            return set() if (well := self.with_api(api, alone=False)) is None else {well}
        return self._index.by_key.get(well_ids.key(name), set())

    def with_api(self, api: ApiNumber, alone: bool) -> int | None:
        """A short form means sidetrack 00, unless there is only one wellbore that it could mean.

        `alone` says that the sheet has no other form of this number.
        """
        forms = self._index.by_api.get(api.well, set())
        fullest = [
            (suffix, well)
            for suffix, well in sorted(forms)
            if not any(
                well == same and len(longer) > len(suffix) and longer.startswith(suffix)
                for longer, same in forms
            )
        ]
        if same := [well for suffix, well in fullest if suffix.ljust(4, "0") == api.suffix.ljust(4, "0")]:
            # Of several completions that share it, the number alone means none.
            by_number = (well for well in same if well_ids.api_number(self.names[well]))
            return same[0] if len(set(same)) == 1 else next(by_number, None)
        if alone and len(fullest) == 1:
            suffix, well = fullest[0]
            return well if suffix.startswith(api.suffix) or api.suffix.startswith(suffix) else None
        return None

    def fitting(self, wells: set[int], places: dict[str, str]) -> set[int]:
        """Those that are not known to lie elsewhere."""
        for kind, text in places.items():
            wells = (wells - self._index.with_kind[kind]) | (wells & self.labelled(kind, text))
        return wells

    def labelled(self, kind: str, text: str) -> set[int]:
        return self._index.with_label.get((kind, comparable(kind, text)), set())

    def has_id(self, well: int, name: str) -> bool:
        """In just this form, apart from spelling."""
        return well in self._index.by_key.get(well_ids.key(name), ())

    def has_other_ids(self, well: int) -> bool:
        """Other than forms of an API number."""
        return well in self._index.with_kind[OTHER_ID]

    def has_any(self, well: int, kinds: Iterable[str]) -> bool:
        return any(well in self._index.with_kind[kind] for kind in kinds)

    def add(self, name: str) -> int:
        well, self._next_id = self._next_id, self._next_id + 1
        self.names[well], self._by_name[name] = name, well
        self._index.add(well, OTHER_ID, name)
        return well

    def learn(self, well: int, kind: str, text: str) -> None:
        if self._index.add(well, kind, text):
            self.learned.append(Label(well, kind, text))
            self._other_ids.update([well_ids.key(text)] if kind == OTHER_ID else [])
