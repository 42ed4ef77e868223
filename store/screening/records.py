"""What the rules read, and what they say."""

from functools import cached_property

import numpy as np
from msgspec import Struct

from wells.store.cadences import Cadence
from wells.store.histories import Array
from wells.store.suspects import Reason


class Records(Struct, frozen=True, dict=True):
    """Rows of wells of one cadence, sorted by well, then period. NaN is not reported."""

    cadence: Cadence
    well: Array
    period: Array  # days or months since 1970
    provisional: Array
    values: dict[str, Array]

    @cached_property
    def starts(self) -> Array:
        """The row at which each well begins."""
        return np.flatnonzero(np.append(True, self.well[1:] != self.well[:-1]))

    def earlier(self, field: str, rows: Array, count: int) -> Array:
        """A field at these rows and at the same well's `count` rows before each, newest first."""
        back = rows[:, None] - np.arange(count + 1)
        if field not in self.values:
            return np.full(back.shape, np.nan)
        own = (back >= 0) & (self.well[back.clip(0)] == self.well[rows, None])
        return np.where(own, self.values[field][back.clip(0)], np.nan)


class Doubt(Struct, frozen=True):
    field: str
    reason: Reason
    rows: Array
