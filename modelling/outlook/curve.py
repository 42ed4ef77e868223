"""One phase's forecast as a function of time: linear between the days of a grid, then an Arps tail."""

import numpy as np
from msgspec import Struct

from wells.modelling.curves.arps import Arps
from wells.store.histories import Array


class Curve(Struct, frozen=True):
    """Time is in producing days after each well's last record. Results are (wells, STATISTICS, any)."""

    days: Array  # (points,)
    rates: Array  # (wells, STATISTICS, points) per day
    tail: Arps | None = None  # from the last of `days`

    def integrate(self, time: Array) -> Array:
        """Return the volume up to `time`, of shape (wells, 1 or STATISTICS, any)."""
        end, widths = self.days[-1], np.diff(self.days)
        cumulative = np.zeros(self.rates.shape)
        np.cumsum(
            (self.rates[..., 1:] + self.rates[..., :-1]) * (widths / 2), axis=-1, out=cumulative[..., 1:]
        )
        volumes = np.repeat(cumulative[..., -1:], time.shape[-1], axis=-1)
        # Each part is computed only for the columns of `time` that reach into it.
        on_grid, in_tail = (np.flatnonzero(side.any(axis=(0, 1))) for side in (time < end, time > end))
        if len(on_grid):
            early = np.minimum(time[..., : on_grid[-1] + 1], end)
            piece = np.searchsorted(self.days[1:], early)
            before, first, last = (
                np.take_along_axis(values, piece, axis=-1)
                for values in (cumulative, self.rates, self.rates[..., 1:])
            )
            elapsed = early - self.days[piece]
            volumes[..., : on_grid[-1] + 1] = before + elapsed * (
                first + (last - first) * (elapsed / widths[piece] / 2)
            )
        if self.tail and len(in_tail):
            volumes[..., in_tail[0] :] += self.tail.cumulative((time[..., in_tail[0] :] - end).clip(0))
        return volumes

    def find_time_below(self, rate: Array) -> Array:
        """Return when the curve falls below `rate` (wells, 1, 1) for the last time."""
        assert self.tail
        is_above = (self.rates >= rate) & (self.rates > 0)
        first, last = self.rates[..., :-1], self.rates[..., 1:]
        crosses = is_above[..., :-1] & ~is_above[..., 1:]
        share_below = np.divide(rate - last, first - last, out=np.zeros(crosses.shape), where=crosses)
        crossing = (crosses * (self.days[1:] - share_below * np.diff(self.days))).max(axis=-1, keepdims=True)
        return np.where(is_above[..., -1:], self.days[-1] + self.tail.time_to(rate), crossing)
