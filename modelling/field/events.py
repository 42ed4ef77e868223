"""What the logged events mean for each well."""

from collections.abc import Collection, Sequence
from datetime import date, timedelta
from functools import cached_property

from msgspec import Struct, structs

from wells.store import catalogue, events
from wells.store.catalogue import Producer, Well
from wells.store.database import Connection
from wells.store.events import Event, Kind

FOR_GOOD = date(2999, 12, 31)  # the last day of an abandonment
_SPOILS_A_MONTH = 7  # days down; fewer leave its volume a fair guide to the well


class DateRange(Struct, frozen=True, order=True):
    first: date
    last: date


class EventLog:
    """Of all `wells` of a field. A look back to `as_of` knows what was logged or had happened by then."""

    def __init__(self, connection: Connection, wells: list[Well], as_of: date | None) -> None:
        self._connection, self._wells, self._as_of = connection, wells, as_of

    def read(self, kinds: Collection[Kind] = tuple(Kind)) -> list[tuple[Well, Event]]:
        """Oldest first. Those of a deleted well wait, in case it comes back."""
        if not (stored := events.stored(self._connection, kinds)):
            return []
        called, found = catalogue.by_any_name(self._connection, self._wells), {}
        for event in filter(None, map(self._as_known, stored)):
            if well := called.get(event.well):
                # Two wells that were merged may both have had it.
                found[event.key_under(well.name)] = well, event
        return [*found.values()]

    def _as_known(self, event: Event) -> Event | None:
        day = self._as_of
        if not day or event.last_day <= day or (event.entered or date.min) <= day:
            return event
        return structs.replace(event, until=day) if event.date <= day else None

    @cached_property
    def _acting(self) -> dict[int, list[Event]]:
        found: dict[int, list[Event]] = {}
        for well, event in self.read([kind for kind in Kind if kind != Kind.NOTE]):
            found.setdefault(well.id, []).append(event)
        return found

    def of(self, well: Well, *kinds: Kind) -> list[Event]:
        """Oldest first. Notes are not among them."""
        return [event for event in self._acting.get(well.id, ()) if event.kind in kinds]

    def abandoned(self, well: Well) -> date | None:
        """Its first day without production. A date that the well has produced after does not hold."""
        if well.id not in self._acting:
            return None
        sold = (well.last_sale if isinstance(well, Producer) else None) or date.min
        return next((event.date for event in self.of(well, Kind.ABANDON) if event.date >= sold), None)

    def explained(self, well: Producer, today: date | None) -> date:
        """The day up to which its losses are explained, when the field's date is `today`; else `date.min`.

        Data lag behind the calendar, so a date just after them holds for what was known when it was logged.
        """
        today, lag = today or well.recorded_to, timedelta(well.cadence.watching.stale_days)
        days = [
            each.date if each.date <= today else each.entered or today
            for each in self.of(well, Kind.EXPLAINED)
            if each.date <= today or each.date <= (each.entered or today) + lag
        ]
        return max(days, default=date.min)

    def down(self, well: Well) -> list[DateRange]:
        """Its downtime, and its workovers that have an end date."""
        return [
            DateRange(event.date, event.last_day)
            for event in self._acting.get(well.id, ())
            if event.kind == Kind.DOWNTIME or (event.kind == Kind.WORKOVER and event.until)
        ]

    def closed(self, well: Well) -> list[DateRange]:
        """The days on which it makes nothing."""
        end = self.abandoned(well)
        return self.down(well) + ([DateRange(end, FOR_GOOD)] if end else [])

    def is_down(self, well: Producer, day: date) -> bool:
        """Whether logged downtime holds this day, and accounts for all the time since its last sale."""
        if well.id not in self._acting or not well.last_sale:
            return False
        slack = timedelta(well.cadence.silence.late_days)
        reached = well.last_sale + slack
        for each in self.down(well):
            if each.first <= min(day, reached):
                if each.last >= day:
                    return True
                reached = max(reached, each.last + slack)
        return False

    def unrepresentative(self, well: Producer) -> list[DateRange]:
        """The days that say nothing of how the well will do, and that models therefore do not see."""
        if well.id not in self._acting:
            return []
        margin = timedelta(_SPOILS_A_MONTH - 1 if well.cadence.days > 1 else 0)
        # Cut by the margin at both ends, a stretch touches the months in which it has that many days.
        down = [
            DateRange(each.first + margin, each.last - margin)
            for each in self.down(well)
            if each.last - each.first >= margin
        ]
        return down + [DateRange(event.date, event.last_day) for event in self.of(well, Kind.EXCLUDE)]

    def revision(self, wells: Sequence[Producer]) -> list[object]:
        """Changes whenever what models see of these wells does. It is empty if they see everything."""
        return [
            (well.name, each.first, min(each.last, well.recorded_to))
            for well in wells
            for each in self.unrepresentative(well)
            if each.first <= well.recorded_to
        ]
