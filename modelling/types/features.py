"""The features operation: which indicators the filters keep, and why."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec import structs

from wells.modelling.field.opening import open_field
from wells.modelling.field.where import Where
from wells.modelling.records import presets
from wells.modelling.records.well_types import Selection
from wells.store.database import Location
from wells.store.table import Result, Table

from . import indicators
from .cluster import last_settings
from .selection import select


@dataclass(frozen=True)
class Features(Result):
    target: str
    selection: Selection


def features(
    *,
    target: str | None = None,
    keep: Sequence[str] = (),
    drop: Sequence[str] = (),
    seed: int = 0,
    where: Where = None,
    db: Location = None,
) -> Features:
    """Judged on the chosen wells. Nothing is stored."""
    with open_field(db, where=where) as field:
        wells = indicators.load(field, target or last_settings(field.connection, presets.DEFAULT.name).target)
    selection = select(wells.tested, keep, drop, seed)
    table = Table.of_records([structs.asdict(row) for row in selection.rows])
    return Features(table, wells.target, selection, notes=[f"The target is {wells.target!r}."])
