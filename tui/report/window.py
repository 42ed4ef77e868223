"""The part of a time axis that is in view, and a cursor on it. Positions are days since 1970."""

from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np

from wells.store.histories import Array

_SHORTEST = 10  # periods


@dataclass
class Window:
    stops: Array  # at which the cursor can stand
    extent: tuple[float, float]
    cursor: float | None = None
    zoomed: tuple[float, float] | None = None

    @property
    def span(self) -> tuple[float, float]:
        return self.zoomed or self.extent

    @property
    def day(self) -> date | None:
        """On which the cursor stands."""
        return None if self.cursor is None else date(1970, 1, 1) + timedelta(int(self.cursor))

    def _place(self, left: float, width: float) -> None:
        first, last = self.extent
        left = float(np.clip(left, first, max(first, last - width)))
        self.zoomed = None if width >= last - first else (left, left + width)

    def zoom(self, factor: float) -> None:
        """Around the cursor, or else the right edge."""
        left, right = self.span
        anchor = right if self.cursor is None else self.cursor
        factor = max(factor, _SHORTEST * np.diff(self.stops).max(initial=1) / max(1, right - left))
        self._place(anchor - (anchor - left) * factor, (right - left) * factor)

    def pan(self, share: float) -> None:
        left, right = self.span
        self._place(left + share * (right - left), right - left)
        if self.cursor is not None:
            self.point_at((self.cursor - left) / max(1, right - left))

    def point_at(self, share: float) -> None:
        left, right = self.span
        self.cursor = self.stops[np.abs(self.stops - (left + share * (right - left))).argmin()]

    def step(self, by: int, start: float) -> None:
        """The first step puts the cursor at `start`."""
        place = (
            np.searchsorted(self.stops, start)
            if self.cursor is None
            else np.searchsorted(self.stops, self.cursor) + by
        )
        self.cursor = cursor = self.stops[np.clip(place, 0, len(self.stops) - 1)]
        left, right = self.span
        self._place(np.clip(left, cursor - (right - left), cursor), right - left)

    def stops_in(self, share: float) -> int:
        """How many a share of the view holds, and at least one."""
        left, right = self.span
        return max(1, round(share * (right - left) / max(1, np.median(np.diff(self.stops, prepend=0)))))
