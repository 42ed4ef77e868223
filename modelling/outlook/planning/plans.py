"""A new well's forecast: the size of its first two years, times the shape of its analogues' lives.

Both are held as square roots of volumes, whose errors are nearly normal.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

import numpy as np

from wells.modelling.curves.statistics import HIGH, LOW, NORMAL_P10, OUTPUT_COUNT, P50_ROW, Band
from wells.modelling.field.field import Field
from wells.modelling.field.planned import Planned
from wells.modelling.outlook import ages
from wells.modelling.records.well_types import TYPES
from wells.store.cadences import MONTHLY
from wells.store.catalogue import Producer, Well
from wells.store.histories import Array
from wells.store.measurements import PHASES

from .describing import Describer
from .kriging import Descriptions, Known, Kriging

FEWEST_ANALOGUES, MOST_ANALOGUES = 8, 1000
MONTHS = 76  # of each analogue's life: five years, after a few months of age, and room to smooth the last
_SIZE_MONTHS, _EARLY_MONTHS = 24, 6
# These were chosen on benchmarks/planned_wells.py.
_HALF_LIFE, _MOST_HALVINGS = 2.0, 3  # an analogue's weight halves with so many years of age
_NEIGHBOURS = 20
_ANALOGUES_SHARE = 0.4  # of the size; the rest is the regression's
_DRIFT = 0.17  # of a size, times the root of the years ahead: completions, spacing and pressure all change


@dataclass(frozen=True)
class Analogues:
    """Producing wells, newest first."""

    wells: list[Producer]
    volumes: Array  # (wells, phase, MONTHS): recorded, then forecast. NaN for an unreported phase
    recorded_months: Array  # (wells,)


@dataclass(frozen=True)
class Plans:
    """Of some wells."""

    cumulative: Array  # (wells, phase, OUTPUT_COUNT, MONTHS + 1) by each month's end
    analogues: Array  # (wells,) how many equal ones would say as much as its weighted ones

    def rates(self, begin: Array, end: Array) -> Array:
        """Means per day between days (wells, any) after first gas: (wells, phase, OUTPUT_COUNT, any)."""
        rates = np.asarray((self._made_by(end) - self._made_by(begin)) / (end - begin)[:, None, None]).clip(0)
        for side, bound in ((LOW, np.minimum), (HIGH, np.maximum)):
            rows = [band.value[side] for band in Band]
            rates[:, :, rows] = bound(rates[:, :, rows], rates[:, :, [P50_ROW]])
        return rates

    def _made_by(self, days: Array) -> Array:
        months = (days / MONTHLY.days).clip(0, MONTHS - 1e-6)[:, None, None]
        before, after = (np.take_along_axis(self.cumulative, months.astype(int) + k, -1) for k in (0, 1))
        return np.asarray(before + (after - before) * (months % 1))


class _Size(NamedTuple):
    """Of some wells, as the root of their mean monthly volume."""

    middle: Array
    spread: Array  # between wells like these, which lifts the mean
    doubt: Array  # that, with all else that widens the band


class _Phase:
    """What the analogues that report it make of one phase, at the usual lateral length."""

    def __init__(self, known: Known, lives: Array) -> None:
        self.reported = ~np.isnan(lives[:, 0])
        lives = lives[self.reported]
        sizes = np.sqrt(lives[:, :_SIZE_MONTHS].mean(axis=1))
        self._shapes = lives / np.where(sizes > 0, sizes**2, np.inf)[:, None]
        self._sizes = sizes.clip(max=np.quantile(sizes, 0.99))
        self._kriging = Kriging(known if self.reported.all() else known.take(self.reported), self._sizes)

    def cumulative(self, wells: Descriptions, weights: Array, years_ahead: Array) -> Array:
        """(wells, OUTPUT_COUNT, MONTHS), from `weights` (wells, analogues). NaN if most lack the phase."""
        shares = _shares(weights[:, self.reported])
        middle, spread = self._kriging.predict(wells)
        middle = middle.clip(0) + _ANALOGUES_SHARE * (shares @ self._sizes - middle.clip(0))
        few = 1 + 4 / len(self._sizes)  # the spread of a few wells is itself in doubt
        size = _Size(middle, spread, few * np.hypot(spread, _DRIFT * middle * np.sqrt(years_ahead)))
        shares = _shares(shares * self._sizes + 1e-12)  # a trickle's wild ratios must not shape the curve
        months = _product(size, self._shapes, shares).cumsum(axis=-1)
        sums = np.maximum.accumulate(_product(size, self._shapes.cumsum(axis=1), shares), axis=-1)
        cases = np.zeros((len(middle), OUTPUT_COUNT, MONTHS))
        for band in (Band.DAY, Band.MONTH, Band.YEAR):
            cases[:, band.value] = months
        cases[:, Band.CUMULATIVE.value] = sums  # last, since all bands share its P50
        return np.where((_shares(weights) @ self.reported >= 0.5)[:, None, None], cases, np.nan)


class Planner:
    """What a field's analogues teach. No well's plan depends on which others are asked for."""

    def __init__(self, field: Field, analogues: Analogues) -> None:
        self._field, wells = field, analogues.wells
        births, volumes = [*map(ages.born, wells)], np.nan_to_num(analogues.volumes)
        sold = volumes[:, PHASES.index("gas" if volumes[:, PHASES.index("gas")].any() else "oil")]
        early, size = (sold[:, :months].sum(axis=1) for months in (_EARLY_MONTHS, _SIZE_MONTHS))
        self.describer = Describer(field, wells, births, size)
        drilled = self.describer.describe(wells, births)
        self._lately = np.quantile(drilled.year, 0.9)
        halvings = ((self._lately - drilled.year) / _HALF_LIFE).clip(0, _MOST_HALVINGS)
        noise = 2**halvings * (1 + 6 / analogues.recorded_months.clip(1))  # a young well's size is a forecast
        self._known = Known(drilled, noise / noise.min())
        self._steepness = Kriging(self._known, np.sqrt(early / (size + 1e-9)))
        lives = analogues.volumes / self.describer.lengths(wells)[:, None, None]
        self._phases = {
            index: _Phase(self._known, lives[:, index])
            for index in np.flatnonzero(np.isfinite(lives[..., 0]).sum(axis=0) >= FEWEST_ANALOGUES / 2)
        }
        kinds = np.array([own.type if (own := field.types.get(well.name)) else "" for well in wells])
        self._kinds = kinds[:, None] == TYPES

    def plans(self, wells: Sequence[Well], first_gas: Sequence[date]) -> Plans:
        new = self.describer.describe(wells, first_gas)
        weights = self._nearness(new) * self._like_shape(new) * self._like_type(wells) / self._known.noise
        cumulative = np.full((len(wells), len(PHASES), OUTPUT_COUNT, MONTHS), np.nan)
        for index, phase in self._phases.items():
            cumulative[:, index] = phase.cumulative(new, weights, (new.year - self._lately).clip(0.5, 4))
        cumulative *= self.describer.lengths(wells)[:, None, None, None]
        from_nothing = np.concatenate([0 * cumulative[..., :1], cumulative], axis=-1)
        return Plans(from_nothing, 1 / (_shares(weights) ** 2).sum(axis=1))

    def _nearness(self, wells: Descriptions) -> Array:
        distance = wells.distances(self._known.wells)
        rank = min(_NEIGHBOURS, distance.shape[1] - 1)
        reach = np.partition(distance, rank, axis=1)[:, rank, None] + 1e-3
        ratio = np.divide(distance, reach, out=np.zeros_like(distance), where=np.isfinite(reach))
        return np.asarray((1 + ratio.clip(max=30) ** 2) ** -2)

    def _like_shape(self, wells: Descriptions) -> Array:
        """Analogues of which the same steepness was to be expected. It keeps coalbed and shale apart."""
        expected, spread = self._steepness.predict(wells)
        return np.asarray((1 + ((expected[:, None] - self._steepness.left_out) / spread[:, None]) ** 2) ** -3)

    def _like_type(self, wells: Sequence[Well]) -> Array:
        """Weights under which each type counts by a planned well's own chance of being of it."""
        usual, types = _shares(self._kinds.sum(axis=0) + 1.0), self._field.types
        scheduled = self._field.schedule.first_gas
        typed = {
            well.name for well in wells if isinstance(well, Planned) or well.id in scheduled
        } & types.keys()
        chances = np.array([types[well.name].likelihoods if well.name in typed else usual for well in wells])
        return np.asarray(np.where(self._kinds.any(axis=1), (chances / usual) @ self._kinds.T, 1) + 0.02)


def _shares(weights: Array) -> Array:
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def _product(size: _Size, shapes: Array, shares: Array) -> Array:
    """(wells, STATISTICS, months) of (r u)^2, for a size r and the root u of a weighted analogue's shape.

    The low side bends away from zero, which a normal root would reach where the spread is wide.
    """
    root, square = shares @ np.sqrt(shapes), shares @ shapes
    middle, spread, doubt = (each[:, None] for each in size)
    reach = NORMAL_P10 * np.sqrt(doubt**2 * root**2 + middle**2 * (square - root**2).clip(0))
    centre = middle * root
    low = centre * np.exp(-reach / (centre + 1e-12))
    return np.stack([low**2, centre**2, (centre + reach) ** 2, (middle**2 + spread**2) * square], axis=1)
