"""What the app has read of one database, in one system of units, kept until the data change."""

import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from wells.modelling.field.field import Field, Names, Roster
from wells.modelling.field.opening import open_field
from wells.modelling.field.where import Where
from wells.modelling.records import well_types
from wells.modelling.reports.listing import WellList, listed
from wells.store import attributes, catalogue, units
from wells.store.database import Connection, reading
from wells.store.table import WithTotals

if TYPE_CHECKING:
    from wells.modelling.outlook.outlook import Outlook
    from wells.modelling.reports.detail import WellDetail
    from wells.modelling.reports.watch import Watch
    from wells.modelling.types.browsing import Ranking, TypeMap

_WELLS_KEPT = 30


class FieldCache:
    """Its parts may take long, so ask for them off the interface's thread. Each is worked out once."""

    def __init__(self, db: Path, units: str | None = None) -> None:
        self.db, self.units = db, units
        self._kept: dict[Hashable, Any] = {}
        self._last_wells: dict[str, WellDetail] = {}
        self._locks: dict[Hashable, threading.Lock] = {}

    def kept[T](self, key: Hashable, make: Callable[[], T]) -> T:
        with self._locks.setdefault(key, threading.Lock()):
            if key not in self._kept:
                self._kept[key] = make()
        return cast(T, self._kept[key])

    def has(self, key: Hashable) -> bool:
        return key in self._kept

    def _stored[T](self, read: Callable[[Connection], T]) -> T:
        def make() -> T:
            with reading(self.db) as connection:
                return read(connection)

        return self.kept(read, make)

    def of_field[T](self, key: Hashable, read: Callable[[Field], T], where: Where = None) -> T:
        def make() -> T:
            with self.open(where=where) as field:
                return read(field)

        return self.kept(key, make)

    @contextmanager
    def open(self, wells: Names = (), where: Where = None) -> Iterator[Field]:
        with reading(self.db):  # so that the file is attached once for all three
            roster, types = self._stored(Roster.of), self._stored(well_types.types)
            with open_field(self.db, wells, where=where, units=self.units, roster=roster) as field:
                field.types = types
                yield field

    def outlook(self, field: Field) -> Outlook:
        """Cache the peer wells, which take longer to read than one well."""
        from wells.modelling.outlook.outlook import Outlook
        from wells.modelling.outlook.peer_sample import read_peer_wells

        return Outlook(field, load_peers=lambda field: self.kept("peers", lambda: read_peer_wells(field)))

    @property
    def roster(self) -> Roster:
        return self._stored(Roster.of)

    @property
    def display(self) -> units.Display:
        return units.Display(self._stored(units.stored), self.units)

    @property
    def attributes(self) -> list[str]:
        return self._stored(attributes.names)

    @property
    def well_names(self) -> list[str]:
        """Much sooner than the roster."""
        return self._stored(catalogue.names)

    def listing(self) -> WellList:
        return self.of_field("listing", listed)

    def records(self, well: str) -> WellDetail:
        from wells.modelling.reports.detail import on_record

        if not (found := self._last_wells.get(well)):
            with self.open([well]) as field:
                found = on_record(field)
            self._last_wells = dict([*self._last_wells.items(), (well, found)][-_WELLS_KEPT:])
        return found

    def at_hand(self, well: str) -> WellDetail | None:
        """Its records, if they need not be read."""
        return self._last_wells.get(well)

    def watch(self) -> Watch:
        from wells.modelling.outlook.outlook import Outlook
        from wells.modelling.reports.watch import watch_list

        return self.of_field("watch", lambda field: watch_list(Outlook(field)))

    def eur(self, by: str | None = None, where: Where = None) -> WithTotals:
        from wells.modelling.reports.recovery import eur

        return self.kept(("eur", by, where), lambda: eur(by=by, where=where, units=self.units, db=self.db))

    def type_map(self) -> TypeMap | None:
        from wells.modelling.types.browsing import TypeMap

        return self.of_field("type map", TypeMap.of)

    def ranking(self) -> Ranking | None:
        from wells.modelling.types.browsing import ranking

        found = self.type_map()
        return self.of_field("ranking", lambda field: ranking(field, found)) if found else None
