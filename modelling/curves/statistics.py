"""The four statistics of every forecast, in the order of their axis. P90 is the low case."""

from enum import Enum

import numpy as np

from wells.store.histories import Array

STATISTICS = ("p90", "p50", "p10", "mean")
LOW, MIDDLE, HIGH, MEAN = range(4)
LEVELS = np.array([0.1, 0.5, 0.9])  # the quantiles that P90, P50 and P10 are
NORMAL_P10 = 1.2816  # standard deviations


# The rows of a forecast's output axis. Rows 2 to 9 hold the P90 and the P10 of each `Band`.
P50_ROW, MEAN_ROW, FLOWING_ROW, OUTPUT_COUNT = 0, 1, 10, 11


class Band(Enum):
    """The sum that P90 and P10 are the cases of. The value lists the output rows of its STATISTICS.

    Each row is a curve of rates whose sum over such a span is that statistic of the sum. Good and bad
    periods partly cancel, so a longer span has a narrower band. All bands share one P50 and one mean.
    """

    DAY = (2, P50_ROW, 6, MEAN_ROW)
    MONTH = (3, P50_ROW, 7, MEAN_ROW)
    YEAR = (4, P50_ROW, 8, MEAN_ROW)
    CUMULATIVE = (5, P50_ROW, 9, MEAN_ROW)  # everything since the origin

    def select_statistics(self, outputs: Array) -> Array:
        """Select shape (..., STATISTICS, time) from `outputs` of shape (..., OUTPUT_COUNT, time)."""
        return outputs[..., self.value, :]


def cases(prefix: str, volumes: Array) -> dict[str, Array]:
    """The columns of a report, from (rows, STATISTICS)."""
    return {f"{prefix}_{name}": volumes[:, index] for index, name in enumerate(STATISTICS)}


def significant(volumes: Array, digits: int = 6) -> Array:
    """Rounded to so many significant digits, but never to less than whole numbers."""
    size = (10.0 ** (digits - 1 - np.floor(np.log10(np.fmax(volumes, 1e-9))))).clip(1)
    return np.asarray(np.rint(volumes * size) / size)


def without_band(point: Array) -> Array:
    """A point forecast (..., 1, lead) as P50 and mean, with NaN for P90 and P10."""
    return np.where(np.isin(np.arange(len(STATISTICS)), (MIDDLE, MEAN))[:, None], point, np.nan)
