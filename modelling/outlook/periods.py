"""The days, months and years that a report sums volumes over."""

import numpy as np
from msgspec import Struct

from wells.modelling.curves.statistics import Band
from wells.store.cadences import CADENCES, YEAR
from wells.store.histories import Array, later


class Period(Struct, frozen=True):
    dtype: str
    days: float
    default_horizon: int
    band: Band

    @property
    def name(self) -> str:
        return self.band.name.lower()

    def edges(self, first_day: Array, horizon: int, whole: bool) -> Array:
        """The first day of each period, and the day after the last. Unless `whole`, the first is a part."""
        edges = later(first_day.astype(self.dtype)[..., None], np.arange(horizon + 1)).astype("datetime64[D]")
        return edges if whole else np.maximum(edges, first_day[..., None])


PERIODS = {
    **{
        each.period: Period(each.dtype, each.days, each.default_horizon, Band[each.period.upper()])
        for each in CADENCES.values()
    },
    "year": Period("datetime64[Y]", YEAR, 5, Band.YEAR),
}
