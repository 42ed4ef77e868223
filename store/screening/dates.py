"""Records that are dated far from the rest of their well's."""

import numpy as np

from wells.store.cadences import Screening
from wells.store.histories import Array

from .records import Records


def strays(records: Records) -> Array:
    """Rows at either end of a history that lie far from the rest, and are too few to prove it."""
    rules, well, period = records.cadence.screening, records.well, records.period
    gaps = np.flatnonzero(np.diff(period) > rules.gap)
    gappy = np.array(sorted(set(well[gaps][well[gaps] == well[gaps + 1]].tolist())), well.dtype)
    found: list[int] = []
    for start, stop in zip(np.searchsorted(well, gappy), np.searchsorted(well, gappy, "right"), strict=True):
        last = _stray_count(period[start:stop][::-1], rules)
        first = _stray_count(period[start : stop - last], rules)
        found += [*range(start, start + first), *range(stop - last, stop)]
    return np.array(found, int)


def _stray_count(periods: Array, rules: Screening) -> int:
    """How many of the leading periods are strays. The longer a gap, the more records it needs."""
    steps, strays = np.abs(np.diff(periods)), 0
    for place in np.flatnonzero(steps > rules.gap):
        run, inward = place + 1 - strays, np.sort(steps[place + 1 :][: rules.neighbours])
        needed = np.clip(steps[place] // rules.gap, 2, rules.enough_after_gap)
        # A well that always reports this seldom has no strays.
        if run >= needed or len(inward) < run or steps[place] <= 2 * inward[(len(inward) - 1) // 2]:
            break
        strays = int(place) + 1
    return strays
