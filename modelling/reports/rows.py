"""What the rows of wells' forecasts and of totals have in common."""

import math

import numpy as np
from msgspec import Struct

from wells.modelling.curves.statistics import STATISTICS, Band, significant
from wells.modelling.outlook.forecast_batch import ForecastBatch
from wells.modelling.outlook.periods import Period
from wells.store.cadences import YEAR
from wells.store.errors import UsageError, WellsError
from wells.store.histories import Array
from wells.store.units import Display

_MOST_ROWS = 5_000_000
_LONGEST_YEARS = 50


class Rows(Struct, frozen=True):
    """What each row of a forecast holds."""

    actuals: bool
    cumulative: bool

    def summed(self, volumes: Array) -> Array:
        return volumes.cumsum(axis=-1) if self.cumulative else volumes

    def unsummed(self, volumes: Array) -> Array:
        return np.diff(volumes, prepend=0) if self.cumulative else volumes

    def volumes(self, batch: ForecastBatch, phase: str, edges: Array, period: Period) -> Array:
        return self.summed(batch.volumes(phase, edges, Band.CUMULATIVE if self.cumulative else period.band))


def checked_horizon(horizon: int | None, period: Period, wells: int) -> int:
    longest = math.ceil(_LONGEST_YEARS * YEAR / period.days - 1e-6)
    if horizon is None:
        return period.default_horizon
    if not 1 <= horizon <= longest:
        raise UsageError(f"The horizon is {horizon}; use 1 to {longest:,} {period.name}s.")
    if horizon * wells > _MOST_ROWS:
        raise WellsError(f"That is over {_MOST_ROWS:,} well-periods. Choose fewer wells, or a longer --per.")
    return horizon


def case_columns(phase: str, volumes: Array, display: Display) -> dict[str, Array]:
    """From (series, STATISTICS, step)."""
    shown = significant(volumes * display.factor(phase))
    return {f"{phase}_{name}": shown[:, index].ravel() for index, name in enumerate(STATISTICS)}
