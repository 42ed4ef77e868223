"""Quick sums over any stretch of any well's readings."""

import numpy as np

from wells.store.histories import Array


def gather(values: Array, positions: Array, inside: Array) -> Array:
    return np.where(inside, values[positions.clip(0, len(values) - 1)], np.nan)


def running(values: Array, dtype: type = np.float64) -> Array:
    total: Array = np.zeros(len(values) + 1, dtype)
    np.cumsum(values, out=total[1:], dtype=dtype)
    return total


def divide(top: Array, bottom: Array) -> Array:
    return top / np.where(bottom > 0, bottom, np.nan)


def quantiles(rows: Array, levels: tuple[float, ...]) -> Array:
    """Along the last axis, skipping NaN; many times faster than `np.nanquantile` on short rows."""
    ordered = np.sort(rows, axis=-1)
    known = ~np.isnan(ordered) @ np.ones(rows.shape[-1], np.float32)  # `sum` is slow on short rows
    place = (known[..., None] - 1).clip(0) * np.array(levels)
    low, high = (np.take_along_axis(ordered, end(place).astype(int), axis=-1) for end in (np.floor, np.ceil))
    return np.asarray((low + high) / 2)


def medians(rows: Array) -> Array:
    return quantiles(rows, (0.5,))[..., 0]


class Counter:
    """How many of the positions before a given one are set in a mask."""

    def __init__(self, mask: Array) -> None:
        self._is_empty = not mask.any()  # as for a phase that the field does not report
        # They are few, so searching them beats a running count.
        self._unset = np.zeros(0, int) if self._is_empty else np.flatnonzero(~mask)
        self._set_before = self._unset - np.arange(len(self._unset))

    def __getitem__(self, positions: Array) -> Array:
        return 0 * positions if self._is_empty else positions - np.searchsorted(self._unset, positions)

    def find_first_set(self, positions: Array) -> Array:
        """Return the first set position at or after each of `positions`; past the end if there is none."""
        count = self[positions]
        return np.asarray(count + np.searchsorted(self._set_before, count, "right"))

    def after_last_set(self, positions: Array) -> Array:
        """The start of the run of unset positions that ends just before each of these."""
        count = self[positions]
        return np.asarray(count + np.searchsorted(self._set_before, count))


class RunningSums:
    """One series with only its usable periods kept, and running sums over them."""

    def __init__(self, values: Array, usable: Array) -> None:
        self.count = Counter(usable)
        self.values = values[usable] if usable.any() else np.zeros(1)
        self.total = running(self.values)

    def mean_between(self, edges: Array) -> tuple[Array, Array]:
        """The mean and number of readings between neighbouring positions on the last axis."""
        index = self.count[edges]
        count = np.diff(index)
        return divide(np.diff(self.total[index]), count), count

    def latest(self, start: Array, stop: Array, count: int) -> Array:
        """The last `count` readings in positions start:stop, padded in front with NaN."""
        index = self.count[stop][:, None] - np.arange(count, 0, -1)
        return gather(self.values, index, index >= self.count[start][:, None])

    def mean_of_latest(self, start: Array, stop: Array, counts: tuple[int, ...]) -> Array:
        high = self.count[stop][:, None]
        low = np.maximum(high - np.array(counts), self.count[start][:, None])
        return divide(self.total[high] - self.total[low], high - low)

    def peak(self, start: Array, stop: Array, width: int) -> tuple[Array, Array]:
        """The highest mean over a whole block of `width` readings in start:stop, and readings since."""
        first = self.count[start]
        blocks = (self.count[stop] - first) // width
        back = blocks[:, None] - np.arange(blocks.max(initial=1) + 1)  # of their edges, newest first
        means = -np.diff(self.total[first[:, None] + width * back.clip(0)]) / width
        return np.where(blocks > 0, means.max(axis=1), np.nan), width * means.argmax(axis=1)
