"""Wells that have attributes and a first gas date, but no production yet."""

from datetime import date
from typing import Any

from wells.store.cadences import Cadence
from wells.store.catalogue import Producer, Well


class Planned(Producer, frozen=True, kw_only=True):
    """To the outlook it is a producer whose record is empty, and ends just before its first gas."""

    planned_for: date
    chance: float  # of being drilled

    @classmethod
    def of(cls, well: Well, cadence: Cadence, planned_for: date, chance: float) -> Planned:
        first_day = planned_for if cadence.days == 1 else planned_for.replace(day=1)
        before = cadence.before(first_day, 1)
        record: dict[str, Any] = dict.fromkeys(Producer.__struct_fields__)
        record |= {"id": well.id, "name": well.name, "cadence": cadence, "provisional": False}
        record |= {"first_date": before, "last_date": before, "periods": 0}
        return cls(**record, planned_for=planned_for, chance=chance)

    @property
    def next_day(self) -> date:
        return self.planned_for
