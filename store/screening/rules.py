"""Which readings are not yet evidence. A well is judged by its own records alone.

Every rule looks a fixed number of readings back and of periods ahead, so new records can change
only the marks just before them.
"""

from collections.abc import Iterator

import numpy as np
from msgspec import Struct

from wells.store.cadences import MONTHLY
from wells.store.histories import Array, days_in
from wells.store.measurements import PHASES, PRESSURES
from wells.store.suspects import WHOLE_RECORD, Reason

from . import dates
from .neighbours import Neighbours, Series
from .records import Doubt, Records

SCREENED = (*PHASES, *PRESSURES)
# What loggers write for "no value": rows of nines, the largest 16-bit numbers, and the largest floats.
_CODES = np.sort(
    [32767, 65535, *(float(f"{'9' * whole}.{'9' * part}") for whole in range(3, 13) for part in range(4))]
)
_OVERFLOW = 1e15
_SURE_CODE = 99_999  # from here on, a gas code needs no neighbour to be told from a reading

# The limits are how many times its neighbours' envelope a reading may be. They were set so that a misplaced
# decimal point is caught, and the forecasts of real wells lose next to nothing.
_JITTERS = 10  # a reading may rise by this many of its well's typical steps
_WIDEST_LIMIT = 5  # on a noisy well, after downtime, or for a pressure whose gas changed too
_LONE_LIMIT = 30  # with only one neighbour, or for a liquid whose gas changed too
_RESTART_LIMIT = 2  # for the first gas after a long pause
_BURST = 20  # two or three readings this high are refuted by a return to the old level
_TRACE = 50  # a lone reading after a pause is this many times under the well's level
_DISTURBED_FOR = 3  # records
_CHANGE = 1.4
_CALM = 0.1  # jitter
_FEWEST_DAYS_ON = 3  # over fewer, a month's rate says little


class _Limits(Struct, frozen=True):
    """On a steady well. Forecasts start from the newest reading, and nothing yet shows what it means."""

    newest: float
    earlier: float
    witnesses: int  # readings on one side that vouch for a level; liquids are hauled away in rare lumps


_LIMITS = {"gas": _Limits(1.5, 2, 3), "oil": _Limits(2, 3, 2), "water": _Limits(2, 4, 2)} | dict.fromkeys(
    PRESSURES, _Limits(1.5, 3, 3)
)


def doubts(records: Records) -> Iterator[Doubt]:
    yield Doubt(WHOLE_RECORD, Reason.PROVISIONAL, np.flatnonzero(records.provisional))
    strays, dated = dates.strays(records), ~records.provisional
    yield Doubt(WHOLE_RECORD, Reason.STRAY_DATE, strays[dated[strays]])
    dated[strays] = False
    for field in records.values.keys() & SCREENED:
        yield from _of_field(records, field, np.flatnonzero(dated & (records.values[field] > 0)))


def is_code(values: Array) -> Array:
    coded = values >= _CODES[0]
    large = values[coded]
    coded[coded] = (_CODES.take(np.searchsorted(_CODES, large), mode="clip") == large) | (large >= _OVERFLOW)
    return coded


def _of_field(records: Records, field: str, rows: Array) -> Iterator[Doubt]:
    typed = records.values[field].take(rows)
    values = typed / _days_on(records, rows) if field in PHASES and records.cadence is MONTHLY else typed
    # Codes vouch for nothing, not even for each other.
    is_coded = is_code(typed)
    coded = np.flatnonzero(is_coded)
    series = Series(records, field, *(each[~is_coded] if len(coded) else each for each in (rows, values)))
    highest = np.full(len(coded), np.nan)
    if len(series.rows):
        place = coded - np.arange(len(coded))
        highest = series.between(rows[coded], place - 1, place).envelope(_LIMITS[field].witnesses)
    # With no neighbour in reach, a code is a stuck gauge. Only a new well's gas could really be one.
    sure = (
        (field != "gas") | (typed[coded] >= _SURE_CODE) | (records.earlier(field, rows[coded], 1)[:, 1] == 0)
    )
    wild = np.where(np.isnan(highest), sure, values[coded] > _LIMITS[field].newest * highest)
    yield Doubt(field, Reason.SENTINEL, rows[coded[wild]])
    if not len(series.rows):
        return
    if field in PRESSURES:
        yield Doubt(field, Reason.WILD_PRESSURE, np.append(_spikes(series), _spikes(series.inverse())))
        return
    yield Doubt(field, Reason.SPIKE, _spikes(series))
    if field == "gas":
        yield from _too_low(series)


def _days_on(records: Records, rows: Array) -> Array:
    """Of months, so that long, short and part months compare."""
    days = days_in(records.period[rows].astype(MONTHLY.dtype))
    if "hours_on" not in records.values:
        return days
    hours = records.values["hours_on"][rows]
    return np.where(hours > 0, (hours / 24).clip(_FEWEST_DAYS_ON, days), days)


def _changed(records: Records, field: str, rows: Array) -> Array:
    now, before = records.earlier(field, rows, 1).T
    return np.asarray((now > _CHANGE * before) | (before > _CHANGE * now))


def _steady(records: Records, field: str, rows: Array) -> Array:
    return (records.earlier(field, rows, 1) > 0).all(axis=1) & ~_changed(records, field, rows)


def _limits(series: Series, places: Array, near: Neighbours) -> Array:
    """Later lines overrule earlier ones."""
    field, records, rows = series.field, series.records, series.rows[places]
    least = np.where(near.none_after, _LIMITS[field].newest, _LIMITS[field].earlier)
    limit = np.where(np.isnan(near.jitter), 2 * least, np.exp(_JITTERS * near.jitter.clip(max=1)))
    limit = limit.clip(least, _WIDEST_LIMIT)
    limit[(records.earlier("gas", rows, _DISTURBED_FOR) == 0).any(axis=1)] = _WIDEST_LIMIT
    if field == "gas":
        paused = series.pause_before(places) > records.cadence.screening.neighbours
        restart = paused & np.isfinite(near.before[:, 0]) & near.none_after
        limit[restart & ~_changed(records, "water", rows)] = _RESTART_LIMIT
    else:  # a typing error is in one column, and a real event shows in the gas too
        limit[_changed(records, "gas", rows)] = _LONE_LIMIT if field in PHASES else _WIDEST_LIMIT
    limit[near.count <= 1] = _LONE_LIMIT
    return np.asarray(np.fmax(limit, _LIMITS[field].newest * near.growth))  # a build-up may go on as it began


def _spikes(series: Series) -> Array:
    """Rows. Few readings rise above both of their next neighbours, so only those are looked at closely."""
    field, records, least = series.field, series.records, _LIMITS[series.field].newest
    rises = series.rises(least)
    following = series.value.take(rises + 1, mode="clip")
    places = rises[~series.followed(rises) | (series.value[rises] > least * following)]
    rows, near = series.rows[places], series.around(places)
    limit = _limits(series, places, near)
    bar = limit * near.envelope(_LIMITS[field].witnesses)
    if field == "gas":  # a real return to an earlier level brings water with it
        alone = near.none_after & _steady(records, "water", rows)
        bar[alone] = np.fmin(bar, np.fmax(limit, _WIDEST_LIMIT) * near.before[:, :2].max(axis=1))[alone]
    # A month whose volume is like the last has at most a wrong time on.
    spikes = rows[(series.value[places] > bar) & ~_steady(records, field, rows)]
    return np.array(sorted({*spikes.tolist(), *_bursts(series, rises)}), int)


def _bursts(series: Series, rises: Array) -> Iterator[int]:
    """The rows of up to three wild readings together, between ordinary ones."""
    places = rises[series.value[rises] > _BURST * series.value[rises - 1]]
    bars = _BURST * series.around(places).reached_by(3).max(axis=0)
    for place, bar in zip(places.tolist(), bars.tolist(), strict=True):
        wild = np.logical_and.accumulate(series.value[place : place + 3] > bar)
        yield from series.rows[place : place + 3][wild].tolist()


def _too_low(gas: Series) -> Iterator[Doubt]:
    """A fall is mostly downtime, and is believed. These two would decide a forecast on their own."""
    inverse = gas.inverse()
    places = inverse.rises(_WIDEST_LIMIT)
    places = places[~gas.followed(places)]
    rows, near = gas.rows[places], inverse.around(places)
    paused = gas.pause_before(places) >= _DISTURBED_FOR
    yield Doubt("gas", Reason.TRACE, rows[paused & (inverse.value[places] > _TRACE * near.envelope(2))])
    if gas.records.cadence is MONTHLY:  # the daily network makes little of one low day
        newest = np.isin(rows + 1, [*gas.records.starts, len(gas.records.well)])
        calm = (near.jitter < _CALM) & ~_changed(gas.records, "water", rows)
        alone = (calm | _steady(gas.records, "water", rows)) & (gas.pause_before(places) == 0)
        deep = inverse.value[places] > _WIDEST_LIMIT * near.before[:, :2].max(axis=1)
        yield Doubt("gas", Reason.DROP, rows[newest & alone & deep])
