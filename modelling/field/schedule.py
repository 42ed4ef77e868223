"""When each well began or is to begin, by its attributes; and so which wells are planned."""

from collections.abc import Sequence
from datetime import date
from functools import cached_property
from statistics import mode

from wells.store.cadences import Cadence
from wells.store.catalogue import Producer, Well
from wells.store.database import Connection
from wells.store.errors import WellsError

from . import past
from .planned import Planned

_SAME_START_DAYS, _LONGEST_DELAY_DAYS = 62, 730


class Schedule:
    """Of all `wells` of a field whose date is `today`. It reads nothing until a well needs its date."""

    def __init__(self, connection: Connection, wells: list[Well], today: date | None) -> None:
        self._connection, self._today = connection, today
        self._producers = [well for well in wells if isinstance(well, Producer)]

    @cached_property
    def _written(self) -> dict[int, past.WrittenDate]:
        return past.first_gas(self._connection)

    @cached_property
    def first_gas(self) -> dict[int, date]:
        """By well id. Of two readings, a producer takes the nearer to its records, and another the later."""
        began = {well.id: well.first_gas or well.origin for well in self._producers}
        return {
            well: min(written.readings, key=lambda day: abs(day - began.get(well, date.max)))
            for well, written in self._written.items()
            if written.readings
        }

    @cached_property
    def cadence(self) -> Cadence:
        """Of planned wells: the field's usual one."""
        return mode(well.cadence for well in self._producers)

    @cached_property
    def _opening(self) -> date:
        return min(well.first_date for well in self._producers if well.dated)

    def began_earlier(self, well: Producer) -> bool:
        """Than its records. A date shortly before them, within the field's records, is a slipped plan."""
        stated = self.first_gas[well.id]
        gap = ((well.first_gas or well.origin) - stated).days
        return well.dated and gap > (_SAME_START_DAYS if stated < self._opening else _LONGEST_DELAY_DAYS)

    def is_planned(self, well: Well) -> bool:
        """Records that show no flow at all are no production."""
        if isinstance(well, Planned):
            return True
        if not self._today or (isinstance(well, Producer) and (well.first_flow or well.gas_total)):
            return False
        return self.first_gas.get(well.id, self._today) > self._today

    def planned(self, wells: Sequence[Well]) -> list[Planned]:
        """Among these. It refuses a date that reads two ways."""
        if not (wells := [*filter(self.is_planned, wells)]):
            return []
        from . import sites

        for well in wells:
            if len((written := self._written[well.id]).readings) > 1:
                raise WellsError(
                    f"{well.name}'s first gas date, {written.text!r}, could be {written.readings[0]} or"
                    f" {written.readings[1]}. Ingest its file with --again and --date-order dmy or mdy."
                )
        chances = zip(wells, sites.chances(self._connection, wells).tolist(), strict=True)
        return [Planned.of(well, self.cadence, self.first_gas[well.id], chance) for well, chance in chances]

    def lapsed(self, wells: Sequence[Well]) -> dict[str, str]:
        """By name, the dates of those with no production whose date is past, unreadable or left out.

        A date counts as left out where the well has a chance of being drilled.
        """
        if not (idle := [w for w in wells if not isinstance(w, Producer) and not self.is_planned(w)]):
            return {}
        from . import sites

        texts = dict.fromkeys(sites.given_a_chance(self._connection), "none")
        texts |= {well: written.text for well, written in self._written.items()}
        return {well.name: texts[well.id] for well in idle if well.id in texts}

    def advice(self, well: Well) -> str:
        """On how to get a forecast for a well that has no production."""
        if self.is_planned(well):
            return "It is planned, so `wells forecast` and `wells eur` cover it."
        if not self._today:
            return "A planned well is forecast from others, and no well has dated production."
        written = self._written.get(well.id)
        return (f"Its first gas date, {written.text!r}, has passed or is no date. " if written else "") + (
            "A `first gas date` after the field's date makes it a planned well, and"
            f" `wells type-curves {well.name}` forecasts it without one."
        )
