"""One field's readings, and the neighbours that each is compared with."""

import numpy as np
from msgspec import Struct

from wells.store.histories import Array

from .records import Records


class Neighbours(Struct, frozen=True):
    """Values of shape (readings, neighbours), nearest first, and NaN where there is none."""

    before: Array
    after: Array

    @property
    def count(self) -> Array:
        return np.asarray(np.isfinite(self.before).sum(axis=1) + np.isfinite(self.after).sum(axis=1))

    @property
    def none_after(self) -> Array:
        return np.asarray(np.isnan(self.after[:, 0]))

    def reached_by(self, number: int) -> Array:
        """The level that so many readings reach, shape (side, readings); NaN on a side with fewer."""
        return np.stack([-np.sort(-side, axis=1)[:, number - 1] for side in (self.before, self.after)])

    def envelope(self, number: int) -> Array:
        """The highest that they vouch for: the next one on each side, or so many on one side."""
        return np.asarray(np.fmax.reduce([self.before[:, 0], self.after[:, 0], *self.reached_by(number)]))

    @property
    def jitter(self) -> Array:
        """The median departure of the earlier log steps from their median; NaN unless all are there."""
        steps = np.diff(np.log(self.before))
        return _medians(np.abs(steps - _medians(steps)))[:, 0]

    @property
    def growth(self) -> Array:
        """How many times all earlier ones the reading before was."""
        return np.asarray(self.before[:, 0] / np.fmax.reduce(self.before[:, 1:], axis=1))


def _medians(rows: Array) -> Array:
    """Of rows of odd length, as a column. A row with a NaN has none."""
    ordered = np.sort(rows, axis=1)
    return np.asarray(ordered[:, [rows.shape[1] // 2]] + 0 * ordered[:, -1:])


class Series(Struct, frozen=True):
    """The positive readings of one field. A place is an index into these arrays."""

    records: Records
    field: str
    rows: Array
    value: Array

    def inverse(self) -> Series:
        return Series(self.records, self.field, self.rows, 1 / self.value)

    def around(self, places: Array) -> Neighbours:
        return self.between(self.rows[places], places - 1, places + 1)

    def between(self, rows: Array, before: Array, after: Array) -> Neighbours:
        """For these rows of the records, the readings back from the places `before` and on from `after`.

        Those of another well, or too many periods away, do not count.
        """
        count = self.records.cadence.screening.neighbours
        well, period = self.records.well, self.records.period
        sides = []
        for places in (before[:, None] - np.arange(count), after[:, None] + np.arange(count)):
            inside = places.clip(0, len(self.value) - 1)
            own = (inside == places) & (well[self.rows[inside]] == well[rows, None])
            own &= period[self.rows[inside]] <= period[rows, None] + count
            if self.field != "gas":
                own &= period[self.rows[inside]] >= period[rows, None] - self.records.cadence.screening.memory
            sides.append(np.where(own, self.value[inside], np.nan))
        return Neighbours(*sides)

    def rises(self, factor: float) -> Array:
        """The places of readings over `factor` times the one before, and of each well's first."""
        risen = np.append(True, self.value[1:] > factor * self.value[:-1])
        risen[np.searchsorted(self.rows, self.records.starts).clip(max=len(risen) - 1)] = True
        return np.flatnonzero(risen)

    def followed(self, places: Array) -> Array:
        """Whether the well has another reading soon after."""
        here, there = self.rows[places], self.rows.take(places + 1, mode="clip")
        well, period = self.records.well, self.records.period
        soon = period[there] - period[here] <= self.records.cadence.screening.neighbours
        return np.asarray((there > here) & (well[there] == well[here]) & soon)

    def pause_before(self, places: Array) -> Array:
        """Periods since the reading before, which must be of the same well."""
        return np.asarray(
            self.records.period[self.rows[places]] - self.records.period[self.rows[places - 1]] - 1
        )
