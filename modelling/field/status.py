"""The field's one date, and each well's one status."""

from bisect import bisect_left, bisect_right
from datetime import date, timedelta
from enum import StrEnum

from msgspec import Struct

from wells.store.cadences import Cadence
from wells.store.catalogue import Producer

_ENDED_WHEN_IDLE = 730  # days
_LATE_BEHIND_OTHERS = 2  # periods
_QUORUM = 0.05  # of the wells that reported in the time before a date must reach it
_STILL_ABOUT = timedelta(730)  # that time
_CROWD = 3  # wells that vouch for a date by their number alone


class Status(StrEnum):
    FLOWING = "flowing"
    SHUT_IN = "shut in"
    LATE = "late"
    ENDED = "ended"
    NO_GAS_YET = "no gas yet"
    PLANNED = "planned"
    NOT_PRODUCING = "not producing"  # attributes alone, and no first gas date to come


def reported_to(well: Producer) -> date:
    """The last day for which the well has a trusted report of its volumes."""
    return well.cadence.last_day(well.last_reported)


def days_idle(well: Producer) -> int:
    """Without gas or oil, up to its last report; 0 for a well that has never made either."""
    return (well.last_reported - well.last_sale).days if well.last_sale else 0


def is_long_shut_in(well: Producer) -> bool:
    return days_idle(well) > well.cadence.silence.long_shut_in_days


def is_watered_out(well: Producer) -> bool:
    """It is open, and has long made nothing but water."""
    return is_long_shut_in(well) and well.last_flow == well.last_report


class Calendar(Struct, frozen=True):
    """How far the field has reported."""

    today: date | None  # the field's date: the last day that is past. None if no well has dates
    reached: dict[Cadence, date]  # by half of the wells that still report

    @classmethod
    def of(cls, wells: list[Producer], last_ingest: date) -> Calendar:
        if not (dated := [well for well in wells if well.dated]):
            return cls(None, {})
        heard = [well for well in dated if well.last_record] or dated
        # Days that had not come when they were ingested are a mistake, unless half of the field has them.
        possible = [well for well in heard if well.origin <= last_ingest]
        today = _date_of(possible if 2 * len(possible) > len(heard) else heard)
        current: dict[Cadence, list[date]] = {}
        for well in heard:
            if (today - (end := min(today, reported_to(well)))).days <= well.cadence.silence.late_days:
                current.setdefault(well.cadence, []).append(end)
        return cls(today, {cadence: sorted(own)[len(own) // 2] for cadence, own in current.items()})

    def periods_behind(self, well: Producer) -> int:
        """Behind the other wells of its cadence, or behind the field if all of them are late."""
        if not (self.today and well.dated):
            return 0
        return well.cadence.periods_between(reported_to(well), self.reached.get(well.cadence, self.today))

    def status(self, well: Producer) -> Status:
        silence = well.cadence.silence
        today = self.today if self.today and well.dated else well.recorded_to
        unreported = (today - reported_to(well)).days
        if well.days_ended(self.today) or days_idle(well) >= _ENDED_WHEN_IDLE:
            return Status.ENDED
        if unreported > silence.late_days or self.periods_behind(well) >= _LATE_BEHIND_OTHERS:
            return Status.LATE
        if not well.last_sale:
            believed = well.gas_total and not well.last_record  # suspect records are all that it has
            return Status.FLOWING if believed else Status.NO_GAS_YET
        idle = (well.last_idle or date.min) > well.last_sale or is_long_shut_in(well)
        return Status.SHUT_IN if idle else Status.FLOWING


def _date_of(wells: list[Producer]) -> date:
    """The newest day that the records cover, but for a few wells that are ahead of the rest without proof."""
    wells = sorted(wells, key=lambda well: well.recorded_to)
    ends = [well.recorded_to for well in wells]
    believed, reached = [], 0
    for end in sorted(set(ends), reverse=True):
        first = bisect_left(ends, end)
        own = wells[first : bisect_right(ends, end)]
        crowd = not first or reached + len(own) >= _CROWD
        if crowd or any(_goes_on_from(each, ends[first - 1]) for each in own):
            believed.append((end, max(each.cadence.silence.late_days for each in own)))
            reached += len(own)
            behind = first - bisect_left(ends, end - _STILL_ABOUT)
            if reached >= _QUORUM * (reached + behind):
                break
    # A few wells may report a little sooner than the others, but not far sooner.
    return max(day for day, slack in believed if (day - end).days <= slack)


def _goes_on_from(well: Producer, day: date) -> bool:
    """Whether a fair run of records follows that day. Every hole in the well's history counts against it."""
    cadence = well.cadence
    lead = cadence.periods_between(day, well.recorded_to)
    records = well.periods - max(0, cadence.periods_between(well.first_date, day + timedelta(1)))
    return lead <= 1 or records >= min(lead / 2, cadence.screening.neighbours)
