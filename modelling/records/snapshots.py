"""What a snapshot says of itself."""

import shlex
from datetime import date, datetime

from msgspec import Struct

from wells.store import documents, snapshots
from wells.store.database import Connection
from wells.store.errors import WellsError
from wells.store.table import shortlist
from wells.store.units import AS_REPORTED, factor

from .limits import Limits


class SnapshotCard(Struct, frozen=True):
    name: str
    taken: datetime
    release: str
    day: date  # the field's date. The snapshot's months begin on the day after
    months: int
    wells: int
    chosen_by: str  # its --where; empty for the whole field
    units: dict[str, str]  # of its volumes, by phase
    methods: list[str]  # the models that were served
    limits: list[Limits]
    own_declines: int
    gas_remaining: float  # the sum of the wells' means
    size: int  # bytes

    def factor(self, phase: str, stored: dict[str, str]) -> float:
        """To the unit that is stored now, which is another if all production has been ingested anew."""
        pair = self.units[phase], stored.get(phase, AS_REPORTED)
        return 1 if AS_REPORTED in pair else factor(phase, *pair)


def damaged(name: str, cause: object) -> WellsError:
    return WellsError(
        f"The snapshot {name!r} is damaged ({cause}). Restore a copy of the database,"
        f" or remove it with: wells snapshot {shlex.quote(name)} --remove"
    )


def _card(name: str, text: str) -> SnapshotCard:
    try:
        return documents.loads(text, SnapshotCard)
    except ValueError as error:
        raise damaged(name, error) from None


def cards(connection: Connection) -> list[SnapshotCard]:
    """Oldest first."""
    return [_card(name, text) for name, text in snapshots.cards(connection).items()]


def spelling(connection: Connection, name: str) -> str | None:
    """The stored name that differs from this one in letter case at most."""
    return next(
        (each for each in snapshots.cards(connection) if each.casefold() == name.strip().casefold()), None
    )


def stored_name(connection: Connection, name: str) -> str:
    if found := spelling(connection, name):
        return found
    others = [*reversed(snapshots.cards(connection))]
    hint = f"There are: {shortlist(others)}." if others else "Take one with `wells snapshot NAME`."
    raise WellsError(f"There is no snapshot {name!r}. {hint}")


def named(connection: Connection, name: str) -> SnapshotCard:
    name = stored_name(connection, name)
    return _card(name, snapshots.cards(connection)[name])
