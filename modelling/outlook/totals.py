"""Adding wells up. Means add; percentiles do not."""

import numpy as np

from wells.modelling.curves.statistics import HIGH, LOW, MEAN, NORMAL_P10
from wells.store.cadences import YEAR, Cadence
from wells.store.histories import Array

# Of a well's mean: its own band leaves out the rare days at zero. Set on benchmarks/totals.py.
_DOWNTIME_RISK = 0.1
# Over years the wells share more of their error: the model's own, and whatever is done to the field.
_LASTING_CORRELATION, _LASTING_DAYS = 0.2, 3 * YEAR
# New wells share any change in practice. This covers the totals' misses in benchmarks/planned_wells.py.
_PLANNED_CORRELATION = 0.5


class Totals:
    """Sums of one phase by group and period.

    With s the distance from a well's mean to its P90 or P10, the total's distance is
    sqrt((1 - r) sum(s^2) + r sum(s)^2), where r is the correlation between wells.
    """

    def __init__(self, groups: int, days_ahead: Array) -> None:
        """`days_ahead` (periods,) is how far after the field's date each period ends."""
        self._days_ahead, periods = days_ahead, len(days_ahead)
        self._mean = np.zeros((groups, periods))
        self.planned = np.zeros((groups, periods))  # the part of the mean that planned wells make
        self._reported = np.zeros(groups, bool)
        self._shared, self._own = np.zeros((2, groups, 2, periods))  # below the mean, then above

    def add(self, volumes: Array, group: Array, cadence: Cadence, chances: Array | None = None) -> None:
        """`volumes` is (wells, STATISTICS, periods), NaN if never reported; `group` numbers each well's.

        Planned wells come with their `chances` of being drilled, which their means already allow for.
        """
        self._reported[group[~np.isnan(volumes[:, MEAN, 0])]] = True
        low, mean, high = (np.nan_to_num(volumes[:, each]) for each in (LOW, MEAN, HIGH))
        chance = np.ones((len(mean), 1, 1)) if chances is None else chances[:, None, None]
        drilled = mean[:, None] / chance.clip(1e-9)
        sides = np.concatenate([drilled - low[:, None], high[:, None] - drilled], axis=1)
        spread = np.hypot(sides.clip(0), _DOWNTIME_RISK * drilled)
        if chances is None:
            ends = [cadence.declining.correlation, _LASTING_CORRELATION]
            correlation = np.interp(self._days_ahead, [0, _LASTING_DAYS], ends)
        else:
            correlation = np.full(len(self._days_ahead), _PLANNED_CORRELATION)
            np.add.at(self.planned, group, mean)
        undrilled = chance * (1 - chance) * (NORMAL_P10 * drilled) ** 2
        np.add.at(self._mean, group, mean)
        np.add.at(self._shared, group, np.sqrt(correlation) * chance * spread)
        np.add.at(self._own, group, (1 - correlation * chance) * chance * spread**2 + undrilled)

    def add_certain(self, volumes: Array) -> None:
        """Volumes (groups, periods) that have been measured."""
        self._mean += volumes

    @property
    def volumes(self) -> Array:
        """(groups, STATISTICS, periods), with the mean as P50. NaN where no well reports the phase."""
        below, above = np.sqrt(self._own + self._shared**2).transpose(1, 0, 2)
        mean = np.where(self._reported[:, None] | self._mean.any(axis=1, keepdims=True), self._mean, np.nan)
        return np.stack([(mean - below).clip(0), mean, mean + above, mean], axis=1)
