"""Each well's one alert, from its readings, its reports and its events."""

import math
import statistics
from collections.abc import Iterator
from datetime import date, timedelta

import numpy as np
from msgspec import Struct

from wells.modelling.field.field import Field
from wells.modelling.field.status import Status, reported_to
from wells.modelling.forecasting.model import Forecaster
from wells.modelling.outlook import own_declines
from wells.modelling.outlook.outlook import Outlook
from wells.modelling.runtime.overlapping import overlapped
from wells.store import production, recent
from wells.store.catalogue import Producer
from wells.store.events import Kind
from wells.store.histories import Array, Histories, days_in, later
from wells.store.table import counted

from .departures import examine
from .evidence import SERIES, Signs, signs
from .findings import Findings, Reason
from .window import Known, window_width

_UNDER_WORTH_SAYING = 0.97
_ROOM_PER_PERIOD = 2  # a period of the window takes about as much memory as this many of history


class Alert(Struct, frozen=True):
    """Volumes are in the stored unit. `last` and `expected` are those of one period."""

    well: str
    reason: Reason
    since: date
    periods: int | None = None
    lost: float = 0.0
    downtime: float = 0.0  # a part of `lost`
    last: float | None = None
    expected: float | None = None
    evidence: tuple[str, ...] = ()
    cause: str | None = None
    recent_gas: list[float | None] = []
    is_new: bool = True  # whether it began, or got worse, in the last few periods
    course: Array | None = None  # the expected gas of each period from `since` on


class _Batch(Struct, frozen=True):
    wells: list[Producer]
    model: Forecaster
    histories: Histories
    ends: Array  # the positions of their last readings
    known: Known

    @classmethod
    def read(cls, outlook: Outlook, wells: list[Producer]) -> _Batch:
        field, cadence = outlook.field, wells[0].cadence
        since = [field.remembered_from(well, _last_read(well), window_width(cadence)) for well in wells]
        histories = field.histories(wells, since=since)
        ends, known = _last_readings(wells, histories), _known(field, wells, histories)
        return cls(wells, outlook.served[cadence].forecaster, histories, ends, known)

    def examine(self) -> Findings:
        return examine(self.model, self.histories, self.ends, self.known)


def alerts(outlook: Outlook, wells: list[Producer]) -> Iterator[Alert]:
    """Of wells that have not ended. One that is in logged downtime has none."""
    field, today = outlook.field, outlook.field.calendar.today
    awake = [well for well in wells if not field.events.is_down(well, today or well.recorded_to)]
    longest = max((well.cadence.watching.longest for well in awake), default=0)
    batches = production.batches(awake, _ROOM_PER_PERIOD * longest, recent=True)
    for batch, findings in overlapped(_Batch.examine, (_Batch.read(outlook, each) for each in batches)):
        histories, ends = batch.histories, batch.ends
        signs_of = _signs(field, batch.wells, findings)
        for row, well in enumerate(batch.wells):
            if field.status(well) == Status.LATE and field.events.explained(well, today) <= reported_to(well):
                yield _missing(field, well, _recent_gas(histories, row, ends[row]))
            elif findings.reason[row]:
                yield _of_finding(histories, row, ends[row], findings, *signs_of[row])


def _signs(field: Field, wells: list[Producer], findings: Findings) -> dict[int, tuple[Signs, Signs]]:
    """By the row of each finding, how it began and how it stands. Only these wells' pressures are read."""
    if not len(rows := np.flatnonzero(findings.reason != "")):
        return {}
    listed, cadence, periods = [wells[row] for row in rows], wells[0].cadence, findings.periods[rows]
    reach = periods + 2 * cadence.watching.level
    since = [
        cadence.before(_last_read(well), back) for well, back in zip(listed, reach.tolist(), strict=True)
    ]
    histories = field.histories(listed, SERIES, since)
    ends = _last_readings(listed, histories)
    # Pressures and water drift with the months, so an old loss is judged by how it began.
    telling = periods.clip(max=cadence.watching.looks_back[-1])
    at_first, now = signs(histories, ends - periods + telling, telling), signs(histories, ends, periods)
    return dict(zip(rows.tolist(), zip(at_first, now, strict=True), strict=True))


def _missing(field: Field, well: Producer, gas: list[float | None]) -> Alert:
    since, periods = reported_to(well) + timedelta(1), field.calendar.periods_behind(well)
    is_new = periods <= well.cadence.watching.looks_back[1]
    return Alert(well.name, Reason.MISSING, since, periods, last=gas[-1], recent_gas=gas, is_new=is_new)


def _last_read(well: Producer) -> date:
    """Its last trusted gas, so that a suspect reading hides no trouble."""
    return max(well.last_gas or date.min, well.last_idle or date.min)


def _last_readings(wells: list[Producer], histories: Histories) -> Array:
    read = np.array([*map(_last_read, wells)], histories.cadence.dtype)
    return np.asarray(histories.ends - (histories.last - np.maximum(read, histories.first)).astype(int))


def _known(field: Field, wells: list[Producer], histories: Histories) -> Known:
    cadence = histories.cadence

    def positions(days: list[date]) -> Array:
        """One before the first, for a day before the well began; the first, for one that is not read."""
        began = np.array([well.first_flow or well.origin for well in wells], cadence.dtype)
        periods = np.array(days, cadence.dtype)
        return (
            np.where(periods < began, -1, (periods - histories.first).astype(int).clip(0))
            + histories.bounds[:-1]
        )

    explained = positions([field.events.explained(w, field.calendar.today) for w in wells])
    worked = positions([_last_workover(field, well) for well in wells])
    usual = None
    if "uptime" in histories.series and field.calendar.today:
        since = cadence.before(field.calendar.today, cadence.watching.looks_back[-1])
        usual = recent.usual_uptime(field.connection, cadence, since)
    own = own_declines.along(histories, [field.decline(well) for well in wells])
    return Known(own, explained, np.maximum(explained, worked), usual or np.nan)


def _last_workover(field: Field, well: Producer) -> date:
    """Its last day, once it is done."""
    ends = (each.last_day for each in field.events.of(well, Kind.WORKOVER))
    return max((day for day in ends if day <= well.recorded_to), default=date.min)


def _recent_gas(histories: Histories, row: int, end: int) -> list[float | None]:
    first = max(histories.bounds[row], end + 1 - histories.cadence.watching.shown)
    return [None if math.isnan(each) else each for each in histories.series["gas"][first : end + 1].tolist()]


def _state(histories: Histories, row: int, end: int, findings: Findings, now: Signs) -> Iterator[str]:
    """How the well stands now."""
    reason, periods, cadence = findings.reason[row], int(findings.periods[row]), histories.cadence
    gas = histories.rates["gas"][end + 1 - periods : end + 1]
    if reason == Reason.SHUT_IN:
        yield f"no gas for {counted(periods, cadence.period)}"
        return
    if reason != Reason.DOWNTIME:
        level = statistics.median(gas[gas > 0][-cadence.watching.looks_back[0] :].tolist())
        if level < _UNDER_WORTH_SAYING * findings.expected[row]:
            yield f"gas {1 - level / findings.expected[row]:.0%} under what was expected"
    if reason == Reason.RATIO:
        yield now.ratio
    if now.time_on:
        yield now.time_on
    if idle := np.count_nonzero(gas == 0):
        yield f"no gas on {idle} of {counted(periods, cadence.period)}"


def _of_finding(
    histories: Histories, row: int, end: int, findings: Findings, at_first: Signs, now: Signs
) -> Alert:
    cadence, reason, periods = histories.cadence, Reason(findings.reason[row]), int(findings.periods[row])
    own_periods = later(histories.first[row], np.arange(end + 1 - periods, end + 1) - histories.bounds[row])
    last: date = own_periods[-1].item()

    def began(back: int) -> date:
        return cadence.before(last, back - 1)

    evidence = []
    if newest := int(findings.newest[row]):
        evidence.append(f"fell again on {began(newest)}")
    if reason == Reason.FROZEN:
        evidence.append(f"the same gas for {counted(periods, cadence.period)}")
    else:
        evidence += _state(histories, row, end, findings, now)
        lead = "at first " * (periods > cadence.watching.looks_back[-1])
        evidence += [lead + ", ".join(at_first.changes)] if at_first.changes else []
    gas = _recent_gas(histories, row, end)
    return Alert(
        histories.names[row],
        reason,
        began(periods),
        periods,
        lost=findings.lost[row] * cadence.days,
        downtime=findings.downtime[row] * cadence.days,
        last=gas[-1],
        expected=findings.expected[row] * cadence.days,
        evidence=tuple(evidence),
        cause=at_first.cause if reason in (Reason.UNDER, Reason.COLLAPSE, Reason.RATIO) else None,
        recent_gas=gas,
        course=findings.course[row, -periods:] * days_in(own_periods),
        is_new=0 < (newest or periods) <= cadence.watching.looks_back[1],
    )
