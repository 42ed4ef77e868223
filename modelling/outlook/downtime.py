"""Time off: planned shut-ins, which take their days out of a forecast, and wells' usual hours on."""

from collections.abc import Sequence
from datetime import timedelta

import numpy as np

from wells.modelling.field.events import DateRange
from wells.modelling.field.field import Field
from wells.modelling.forecasting.features.array_math import RunningSums, medians
from wells.store.errors import UsageError
from wells.store.histories import Array, Histories

Downtime = dict[str, list[DateRange]]
"""By well."""


def planned(texts: Sequence[str] | str, field: Field) -> Downtime:
    """From WELL=FIRST..LAST, both days included. The well * is every well."""
    given: Downtime = {}
    for text in [texts] if isinstance(texts, str) else texts:
        name, _, span = text.rpartition("=")
        first, _, last = span.partition("..")
        try:
            closure = DateRange(*np.array([first, last or first], "datetime64[D]").tolist())
            valid = bool(name) and closure.first <= closure.last
        except ValueError, TypeError:
            valid = False
        if not valid:
            raise UsageError(f"Write a shut-in as WELL=2025-03-01..2025-03-10, not {text!r}.")
        for well in field.named([] if name == "*" else [name]):
            given.setdefault(well.name, []).append(closure)
    return given


def merged(closures: list[DateRange]) -> list[DateRange]:
    """In order, and without overlaps."""
    merged: list[DateRange] = []
    for each in sorted(closures):
        if merged and each.first <= merged[-1].last:
            merged[-1] = DateRange(merged[-1].first, max(each.last, merged[-1].last))
        else:
            merged.append(each)
    return merged


def as_array(closures: Sequence[Sequence[DateRange]]) -> Array:
    """(wells, any, 2) each closure's first day and the day after it, padded with closures of no length."""
    days = np.zeros((len(closures), max(map(len, closures), default=0), 2), "datetime64[D]")
    for row, own in enumerate(closures):
        for index, each in enumerate(own):
            days[row, index] = each.first, each.last + timedelta(1)
    return days


def open_days(start: Array, closures: Array, edges: Array) -> Array:
    """(wells, any) the days between neighbouring `edges` that lie after `start` and in no closure."""
    edges = np.maximum(edges, start[:, None])
    days = np.diff(edges).astype(int)
    for first, stop in closures.transpose(1, 2, 0)[..., None]:
        days -= np.diff(edges.clip(first, stop)).astype(int)
    return np.asarray(days)


def recent_uptime(histories: Histories, allowed: Array | bool = True) -> Array:
    """(wells,) the median share of its last flowing periods for which each was on; NaN if unknown."""
    if (uptime := histories.series.get("uptime")) is None:
        return np.full(len(histories), np.nan)
    bounds, count = histories.bounds, histories.cadence.learning.spans[1]
    readings = RunningSums(uptime, (uptime > 0) & (histories.series["gas"] > 0) & allowed)
    return medians(readings.latest(bounds[:-1], bounds[1:], count))
