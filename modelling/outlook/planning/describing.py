"""Wells as they can be described before they are drilled."""

from collections.abc import Sequence
from datetime import date
from itertools import compress

import numpy as np

from wells.modelling.field import sites
from wells.modelling.field.field import Field
from wells.modelling.types import indicators, selection
from wells.modelling.types.encoding import Encoder
from wells.modelling.types.indicators import Indicators
from wells.store import attributes
from wells.store.cadences import YEAR
from wells.store.catalogue import Well
from wells.store.histories import Array

from .kriging import Descriptions

# The change from year to year is carried past the newest well for so long, or this share of the years seen.
_TREND_YEARS, _TREND_SHARE = 2, 0.3
_LONGEST = 1.5  # times the longest drilled lateral; more is likelier a slip than a plan
_FEWEST_SHARING = 3  # wells with one value, for a category to say anything
_FEWEST_LATERALS = 3


def _in_years(days: Sequence[date]) -> Array:
    return np.array(days, "datetime64[D]").astype(float) / YEAR


def _is_used_apart(name: str, values: Array, lengths: Array) -> bool:
    """Place, length and date are. Measured depth, for one, would only repeat the length."""
    if values.dtype == object:
        return indicators.holds_dates(values)
    with_length = selection.correlations(np.column_stack([values, lengths]))[0, 1]
    repeats = abs(with_length) > selection.CORRELATION_LIMIT
    return repeats or sites.is_coordinate(name) or sites.is_lateral_length(name)


class Describer:
    """The `drilled` wells alone choose the attributes and set the scales."""

    def __init__(self, field: Field, drilled: Sequence[Well], first_gas: Sequence[date], gas: Array) -> None:
        """`gas` is any measure of what they made, by which an attribute that leaks it is known."""
        connection, wells = field.connection, field.roster.wells
        self._row, self._years = {well.id: row for row, well in enumerate(wells)}, _in_years(first_gas)
        rows = self._rows(drilled)
        lengths = sites.lateral_lengths(connection, wells)
        has_laterals = np.isfinite(lengths[rows]).sum() >= _FEWEST_LATERALS
        usual = np.nanmedian(lengths[rows]) if has_laterals else np.nan
        self._lengths = np.nan_to_num(lengths / usual, nan=1)
        longest = _LONGEST * self._lengths[rows].max()
        early, lately = np.quantile(self._years, [0.1, 0.9])
        self._last_year = lately + min(_TREND_YEARS, _TREND_SHARE * (lately - early))
        places = sites.places(connection, wells)
        self._place = places.in_field_radii(rows) if places else np.full((len(wells), 2), np.nan)
        columns = attributes.columns(connection, [*self._row])
        every = Indicators([well.name for well in wells], columns, "", np.full(len(wells), np.nan))
        every.productivity[rows] = gas
        known = every.take(rows)
        names = [
            name
            for name, values in known.columns.items()
            if not (indicators.known_after_flow(name) or selection.unusable(known, name))
            and not _is_used_apart(name, values, self._lengths[rows])
        ]
        numeric = [name for name in names if columns[name].dtype != object]
        self._scores = np.nan_to_num(Encoder.fit(known, numeric, by_rank=True).scaled(every))
        codes = [_codes(columns[name], rows) for name in names if name not in numeric]
        self._categories = np.reshape(codes, (len(codes), len(wells))).T
        distance = np.hypot(*self._place.T)
        unplaced, far = np.isnan(distance), 3 * np.nan_to_num(distance[rows]).max() + 1
        strange = np.array(every.outliers(known.ranges(numeric), known.categories(names)), object)
        self._doubts = {
            "no lateral length, so the median is used": np.isnan(lengths) & has_laterals,
            "a lateral far longer than any drilled, so its gain is capped": self._lengths > longest,
            "no coordinates": unplaced & ~unplaced[rows].all(),
            "a place far from the drilled wells": distance > far,
            **{f"{name!r} unlike any drilled well's": strange == name for name in names},
        }
        self._lengths = self._lengths.clip(max=longest)

    def doubts(self, wells: Sequence[Well]) -> dict[str, list[str]]:
        """What may be amiss in these wells' attributes, each with the names of the wells."""
        rows = self._rows(wells)
        return {
            doubt: [well.name for well in compress(wells, holds[rows])]
            for doubt, holds in self._doubts.items()
            if holds[rows].any()
        }

    def _rows(self, wells: Sequence[Well]) -> Array:
        return np.array([self._row[well.id] for well in wells])

    def lengths(self, wells: Sequence[Well]) -> Array:
        """Of their laterals, against the drilled wells' median; 1 where there is none."""
        return np.asarray(self._lengths[self._rows(wells)])

    def describe(self, wells: Sequence[Well], first_gas: Sequence[date]) -> Descriptions:
        rows, years = self._rows(wells), _in_years(first_gas)
        trend = (years.clip(max=self._last_year) - self._years.mean()) / 2
        numbers = np.column_stack([self._scores[rows], trend])
        return Descriptions(numbers, self._categories[rows], self._place[rows], years)


def _codes(values: Array, drilled: Array) -> Array:
    names, counts = np.unique(values[drilled].astype(str), return_counts=True)
    code = {name: index for index, name in enumerate(names[counts >= _FEWEST_SHARING]) if name}
    return np.array([code.get(each, np.nan) for each in values])
