"""What was found of each well, and what it has cost."""

from enum import StrEnum

import numpy as np

from wells.store.histories import Array

from .window import Window


class Reason(StrEnum):
    MISSING = "missing data"
    SHUT_IN = "shut in"
    FROZEN = "frozen meter"
    DOWNTIME = "downtime"
    COLLAPSE = "water collapse"
    UNDER = "under-performing"
    RATIO = "water-gas ratio"
    SUSPECT = "suspect reading"
    OVERDUE = "overdue"


class Findings:
    """Arrays are (ends,). Volumes are sums of rates per day, over the periods that the trouble has lasted."""

    def __init__(self, window: Window) -> None:
        self._window, count = window, len(window.ends)
        self.reason = np.full(count, "", object)  # "" where all is well
        self.periods = np.zeros(count, int)
        self.newest = np.zeros(count, int)  # periods since a further fall, on top of an older loss
        self.lost, self.downtime = np.zeros((2, count))  # the second is a part of the first
        self.expected = np.zeros(count)  # rate per day, now
        self.course = np.full(window.gas.shape, np.nan, np.float32)  # (ends, width) and in each period

    def offer(
        self,
        rows: Array,
        reason: Reason,
        periods: Array,
        expected: Array,
        over: tuple[Reason, ...] = (),
        time_on: Array | None = None,
    ) -> None:
        """It is taken for the `rows` that have no finding, or one of the reasons `over` with a smaller loss.

        `expected` is their gas in the last columns. `time_on` is by default against the time before.
        """
        window, columns = self._window, slice(-expected.shape[1], None)
        time_on = window.time_on(rows, periods) if time_on is None else time_on
        actual = np.where(window.back < periods[:, None], window.gas[rows], np.nan)[:, columns]
        lost = np.nansum(expected - actual, axis=1).clip(0)
        downtime = np.nansum(expected * (1 - time_on[:, columns]) + 0 * actual, axis=1).clip(0, lost)
        taken = (self.reason[rows] == "") | (np.isin(self.reason[rows], over) & (lost > self.lost[rows]))
        rows = rows[taken]
        self.reason[rows] = reason
        self.periods[rows] = periods[taken]
        self.expected[rows] = expected[taken, -1]
        self.lost[rows], self.downtime[rows] = lost[taken], downtime[taken]
        self.course[rows] = np.nan
        self.course[rows, columns] = expected[taken]
