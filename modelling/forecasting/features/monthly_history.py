"""Wells of either cadence as monthly rates, in one table whose last column is the present."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from wells.store.cadences import MONTHLY
from wells.store.histories import Array, Histories
from wells.store.measurements import PHASES

from .array_math import divide, running

MAX_MONTHS = 240  # earlier history says little about the future


def count_silent_months(histories: Histories) -> Array:
    """Count the months from each ended well's last record to the field's date; 0 for the other wells."""
    return np.asarray((histories.days_ended / MONTHLY.days).round().astype(int))


class MonthlyHistory(Struct, frozen=True):
    rates: Array  # (wells, phase, month) per calendar day; NaN where unreported

    @classmethod
    def from_histories(cls, histories: Histories) -> MonthlyHistory:
        """Count months back from each well's last period, so that the newest month is complete."""
        periods_per_month = histories.cadence.periods_per_month
        start, stop = histories.bounds[:-1, None], histories.bounds[1:, None]
        month_count = min(MAX_MONTHS, int(np.ceil(histories.lengths.max() / periods_per_month)))
        offsets = (np.arange(month_count, -1, -1) * periods_per_month).round().astype(int)
        edges = np.maximum(stop - offsets, start)
        rates = np.full((len(histories), len(PHASES), month_count), np.nan, np.float32)
        for index, series in enumerate(histories.rates.values()):
            if (is_known := ~np.isnan(series)).any():
                totals, counts = (running(array)[edges] for array in (np.fmax(series, 0), is_known))
                rates[:, index] = divide(np.diff(totals), np.diff(counts))
        return cls(rates)

    @classmethod
    def from_field_histories(cls, histories: Histories) -> MonthlyHistory:
        """Extend each ended well with zeros to the field's date, so that survivors do not bias the field."""
        rates, silent = cls.from_histories(histories).rates, count_silent_months(histories)
        width = rates.shape[-1]
        source = np.arange(-min(silent.max(), MAX_MONTHS - width), width) + silent[:, None, None]
        shifted = np.take_along_axis(rates, source.clip(0, width - 1), axis=-1)
        zeros = np.where(np.isnan(rates).all(axis=-1, keepdims=True), np.nan, np.float32(0))
        return cls(np.where(source < 0, np.nan, np.where(source < width, shifted, zeros)))

    @classmethod
    def concatenate(cls, parts: Sequence[MonthlyHistory]) -> MonthlyHistory:
        width = max(part.month_count for part in parts)
        padded = [
            np.pad(part.rates, [(0, 0), (0, 0), (width - part.month_count, 0)], constant_values=np.nan)
            for part in parts
        ]
        return cls(np.concatenate(padded))

    @property
    def month_count(self) -> int:
        return int(self.rates.shape[-1])

    def select(self, wells: Array | slice, months_back: int = 0) -> MonthlyHistory:
        """Return these wells as they were known `months_back` months ago."""
        return MonthlyHistory(self.rates[wells, :, : max(1, self.month_count - months_back)])
