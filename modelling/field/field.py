"""One database as every report sees it: the chosen wells, the field's date, and what is known of each."""

from collections.abc import Sequence
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec import Struct

from wells.modelling.records import cached, well_types
from wells.modelling.records.declines import DECLINES, OwnDecline
from wells.store import catalogue, log, recent, suspects
from wells.store import units as unit_names
from wells.store.cadences import CADENCES, Cadence
from wells.store.catalogue import Producer, Well
from wells.store.database import Connection
from wells.store.errors import WellsError
from wells.store.measurements import PHASES
from wells.store.recent import Recent

from . import past, stage
from .events import EventLog
from .schedule import Schedule
from .stage import Stage
from .status import Calendar, Status, is_long_shut_in
from .where import Condition

if TYPE_CHECKING:
    from wells.store.histories import Histories

Names = Sequence[str] | str


class Roster(Struct, frozen=True):
    """All wells of a database. A caller that opens the same data often can keep it."""

    wells: list[Well]
    calendar: Calendar
    recent: dict[int, Recent] = {}  # by id, of those that have been asked for

    @classmethod
    def of(cls, connection: Connection) -> Roster:
        wells = catalogue.wells(connection)
        producers = [well for well in wells if isinstance(well, Producer)]
        return cls(wells, Calendar.of(producers, log.last_day(connection)))


class Field:
    """Each part is read when it is first asked for, so quick commands stay quick."""

    def __init__(
        self,
        connection: Connection,
        names: Names = (),
        as_of: date | None = None,
        units: str | None = None,
        roster: Roster | None = None,
    ) -> None:
        self.connection, self.as_of = connection, as_of
        self.names = names
        self.conditions: list[Condition] = []
        self.roster = roster or Roster.of(connection)
        self.calendar = self.roster.calendar
        self.display = unit_names.Display(unit_names.stored(connection), units)
        self._status: dict[int, Status] = {}
        self.wells = self.named(names)

    def named(self, names: Names) -> list[Well]:
        """Of all wells, chosen or not."""
        return catalogue.choose(self.connection, self.roster.wells, names)

    @cached_property
    def whole(self) -> Field:
        """With every well chosen."""
        return Field(self.connection, as_of=self.as_of, roster=self.roster)

    def narrow(self, condition: Condition, wells: list[Well]) -> None:
        """Keep these wells, which meet the condition. `open_field` does so before anything is read."""
        self.conditions.append(condition)
        self.wells = wells

    @cached_property
    def producers(self) -> list[Producer]:
        """The chosen wells that have production. It refuses if there is none."""
        return self._chosen([well for well in self.wells if isinstance(well, Producer)])

    @cached_property
    def producing_or_planned(self) -> list[Producer]:
        """The chosen wells that have a forecast, with the planned ones last. It refuses if there is none."""
        producing = [
            well for well in self.wells if isinstance(well, Producer) and not self.schedule.is_planned(well)
        ]
        return self._chosen([*producing, *self.schedule.planned(self.wells)])

    @property
    def cadences(self) -> list[Cadence]:
        """Of the chosen wells. A planned well takes the field's usual one."""
        own = {well.cadence for well in self.wells if isinstance(well, Producer)}
        if any(map(self.schedule.is_planned, self.wells)):
            own.add(self.schedule.cadence)
        return [each for each in CADENCES.values() if each in own]

    def _chosen(self, found: list[Producer]) -> list[Producer]:
        ids = {well.id for well in found}
        if self.names and (idle := [well for well in self.wells if well.id not in ids]):
            when = f"up to {self.as_of}" if self.as_of else "yet"
            raise WellsError(f"{idle[0].name} has no production {when}. {self.schedule.advice(idle[0])}")
        if found:
            return found
        if self.conditions:
            raise WellsError(f"No producing well meets {self.description}.")
        if self.as_of:
            raise WellsError(f"No production is stored up to {self.as_of}.")
        raise WellsError(
            "This database holds no production. Load some with `wells ingest FILE`,"
            " check --db, or try `wells demo`."
        )

    @property
    def description(self) -> str:
        return " and ".join(map(str, self.conditions))

    def status(self, well: Well) -> Status:
        if self.schedule.is_planned(well):
            return Status.PLANNED
        if not isinstance(well, Producer):
            return Status.NOT_PRODUCING
        if well.id not in self._status:
            self._status[well.id] = self._status_of(well)
        return self._status[well.id]

    def _status_of(self, well: Producer) -> Status:
        status, today = self.calendar.status(well), self.calendar.today or well.recorded_to
        if (self.events.abandoned(well) or date.max) <= today:
            return Status.ENDED
        is_silent = status in (Status.LATE, Status.ENDED)
        return Status.SHUT_IN if is_silent and self.events.is_down(well, today) else status

    def is_long_shut_in(self, well: Producer) -> bool:
        """With no logged day on which it comes back."""
        return is_long_shut_in(well) and not self.events.is_down(well, well.last_reported)

    @cached_property
    def events(self) -> EventLog:
        return EventLog(self.connection, self.roster.wells, self.as_of)

    def recent(self, wells: Sequence[Well]) -> list[Recent]:
        known = self.roster.recent
        unread = [well for well in wells if isinstance(well, Producer) and well.id not in known]
        known |= recent.recent(self.connection, unread)
        return [known.setdefault(well.id, recent.NOTHING) for well in wells]

    def stages(self, wells: Sequence[Well]) -> list[Stage | None]:
        """An ended well has none."""
        return [
            stage.stage(well, own)
            if isinstance(well, Producer) and self.status(well) != Status.ENDED
            else None
            for well, own in zip(wells, self.recent(wells), strict=True)
        ]

    def records(
        self,
        wells: Sequence[Producer],
        series: Sequence[str] | None = None,
        stand_ins: bool = False,
        since: date | Sequence[date] = date.min,
    ) -> Histories:
        """Of wells of one cadence, without suspect readings. By default, the series that models read."""
        from wells.store import production

        wanted = series or production.MODEL_SERIES
        return production.histories(self.connection, wells, wanted, stand_ins, self.calendar.today, since)

    def actuals(self, wells: Sequence[Producer], since: date) -> Histories:
        """Volumes and time on from that day, with the reading before a suspect one in its place."""
        cadence = wells[0].cadence
        earlier = cadence.before(since, cadence.screening.neighbours)
        in_doubt = suspects.wells_in_doubt_on(self.connection, earlier)  # their stand-in lies further back
        firsts = [date.min if well.id in in_doubt else earlier for well in wells]
        return self.records(wells, (*PHASES, "uptime"), stand_ins=True, since=firsts)

    def histories(
        self,
        wells: Sequence[Producer],
        series: Sequence[str] | None = None,
        since: date | Sequence[date] = date.min,
    ) -> Histories:
        """The records as models see them: without logged downtime and excluded periods."""
        histories = self.records(wells, series, since=since)
        for row, well in enumerate(wells):
            if hidden := self.events.unrepresentative(well):
                histories.blank(row, ((each.first, each.last) for each in hidden))
        return histories

    def remembered_from(self, well: Producer, day: date, further: int = 0) -> date:
        """The first period that the near term reads, for an origin on that day or `further` periods back.

        It is `date.min` for a well that must be read whole: it has long been idle, or events hide its end.
        """
        periods, flowed = well.cadence.learning.memory + further, well.last_gas or well.last_oil
        if not flowed or (day - well.first_date).days <= periods * well.cadence.days:
            return date.min
        first, hidden = well.cadence.before(day, periods), self.events.unrepresentative(well)
        is_hidden = any(each.first <= end <= each.last for each in hidden for end in (day, flowed))
        return date.min if is_hidden or flowed < first else first

    @cached_property
    def types(self) -> dict[str, well_types.WellType]:
        return well_types.types(self.connection)

    def require_types(self) -> dict[str, well_types.WellType]:
        if not self.types:
            raise WellsError("The wells have no types yet. Run `wells cluster`, then `wells classify`.")
        return self.types

    @cached_property
    def models(self) -> list[cached.Model]:
        return cached.models_of(self.connection)

    @cached_property
    def declines(self) -> dict[str, OwnDecline]:
        return DECLINES.all(self.connection)

    def decline(self, well: Producer) -> OwnDecline | None:
        """The engineer's own, if it is in force."""
        return self.in_force(well, own) if (own := self.declines.get(well.name)) else None

    def in_force(self, well: Producer, own: OwnDecline) -> OwnDecline | None:
        """A decline rests once its well has long made no gas since it was typed.

        A look back ignores one that was typed, or whose window begins, after that day.
        """
        if not own.start:
            has_points = well.last_gas and own.fit_from < well.last_gas
            return own if has_points and not self.is_long_shut_in(well) else None
        if self.as_of and (own.start - self.as_of).days > 1:
            return None
        idle = well.last_reported - max(own.start, well.last_gas or own.start)
        rests = idle.days > well.cadence.silence.long_shut_in_days
        return None if rests and not self.events.is_down(well, well.last_reported) else own

    @cached_property
    def schedule(self) -> Schedule:
        return Schedule(self.connection, self.roster.wells, self.calendar.today)

    def began_before_its_records(self, well: Producer) -> bool:
        """Whether its attributes say so."""
        if well.id in self.schedule.first_gas:
            return self.schedule.began_earlier(well)
        return bool(self.prior_gas.get(well.id))

    @cached_property
    def prior_gas(self) -> dict[int, float]:
        return past.prior_gas(self.connection)
