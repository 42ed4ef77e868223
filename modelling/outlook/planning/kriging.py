"""Gaussian-process regression on what is known of a well before it is drilled.

    y = mean + linear terms + place + campaign + categories + noise

Each term has a variance of its own, which is learned from the wells. So an attribute that says nothing drops
out, and a field with no pattern on the map is not given one.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wells.store.histories import Array

# Chosen on benchmarks/planned_wells.py.
_REACH = 0.5  # field radii over which wells are alike
_CAMPAIGN_REACH, _CAMPAIGN_YEARS = 0.05, 0.25  # wells this close in both were drilled together
_ROUNDS, _MOST_TO_LEARN_FROM = 10, 300


@dataclass(frozen=True)
class Descriptions:
    """Of some wells, along the first axis."""

    numbers: Array  # (wells, any) normal scores; 0 for a gap
    categories: Array  # (wells, any) codes; NaN for a gap
    place: Array  # (wells, 2) in field radii; NaN for none
    year: Array  # (wells,) of first gas

    def take(self, rows: Array | slice) -> Descriptions:
        return Descriptions(*(each[rows] for each in vars(self).values()))

    def distances(self, others: Descriptions) -> Array:
        """(wells, others); infinite where either has no place."""
        east, north = (self.place[:, None, axis] - others.place[:, axis] for axis in range(2))
        return np.nan_to_num(np.sqrt(east**2 + north**2), nan=np.inf, posinf=np.inf)


def _kernels(wells: Descriptions, others: Descriptions) -> Array:
    """Correlations (term, wells, others), for all terms but the linear ones."""
    distance, years = wells.distances(others), np.abs(wells.year[:, None] - others.year)
    same = (own[:, None] == other for own, other in zip(wells.categories.T, others.categories.T, strict=True))
    campaign = np.exp(-distance / _CAMPAIGN_REACH - years / _CAMPAIGN_YEARS)
    return np.stack([np.exp(-distance / _REACH), campaign, *same], dtype=np.float32)


@dataclass(frozen=True)
class _Variances:
    linear: Array
    kernels: Array
    noise: float

    def covariance(self, wells: Descriptions, others: Descriptions, kernels: Array) -> Array:
        """The 1 is the mean's variance: it is all but unknown, since y has a variance of 1."""
        linear = (wells.numbers * self.linear) @ others.numbers.T
        return np.asarray(1 + linear + np.tensordot(self.kernels.astype(np.float32), kernels, 1))


class Known:
    """Wells with a measured y, newest first. `noise` (wells,) is how much less each is to be trusted."""

    def __init__(self, wells: Descriptions, noise: Array) -> None:
        self.wells, self.noise = wells, noise
        self.kernels = _kernels(wells, wells)
        each = np.arange(len(noise))
        self.kernels[:, each, each] = 1  # also for a well with no place or category

    def take(self, rows: Array | slice) -> Known:
        return Known(self.wells.take(rows), self.noise[rows])

    def precision(self, variances: _Variances) -> Array:
        covariance = variances.covariance(self.wells, self.wells, self.kernels)
        return np.linalg.inv(covariance + np.diag((variances.noise + 1e-4) * self.noise))

    def likeliest(self, y: Array) -> _Variances:
        """By fixed-point steps on the marginal likelihood: v *= (a' K a / trace(P K))^0.7, where a = P y."""
        numbers, kernels = self.wells.numbers, self.kernels.reshape(len(self.kernels), -1)
        found = _Variances(np.full(numbers.shape[1], 0.02), np.full(len(kernels), 0.2), 0.3)
        for _ in range(_ROUNDS):
            precision = self.precision(found)
            weights = precision @ y
            seen, due = (
                kernels @ each.ravel().astype(np.float32) for each in (np.outer(weights, weights), precision)
            )
            found = _Variances(
                found.linear * _step((weights @ numbers) ** 2, (numbers * (precision @ numbers)).sum(axis=0)),
                found.kernels * _step(seen, due),
                found.noise * float(_step(weights**2 @ self.noise, precision.diagonal() @ self.noise)),
            )
        return found


def _step(seen: Array, due: Array) -> Array:
    return np.asarray(((seen.clip(0) + 1e-9) / (due.clip(0) + 1e-9)) ** 0.7)


class Kriging:
    """Of one quantity."""

    def __init__(self, known: Known, y: Array) -> None:
        self._known, self._centre, self._spread = known, y.mean(), y.std() + 1e-9
        self._y, newest = (y - self._centre) / self._spread, slice(_MOST_TO_LEARN_FROM)
        self._variances = known.take(newest).likeliest(self._y[newest])
        self._precision = known.precision(self._variances)

    @cached_property
    def left_out(self) -> Array:
        """What the other wells say of each known well."""
        miss = self._precision @ self._y / self._precision.diagonal()
        return np.asarray(self._centre + self._spread * (self._y - miss))

    def predict(self, wells: Descriptions) -> tuple[Array, Array]:
        """Each well's mean and standard deviation, its own noise included."""
        variances, known = self._variances, self._known.wells
        covariance = variances.covariance(wells, known, _kernels(wells, known))
        weights = covariance @ self._precision
        prior = 1 + wells.numbers**2 @ variances.linear + variances.kernels.sum()
        variance = (prior - (weights * covariance).sum(axis=1)).clip(0) + variances.noise
        return self._centre + self._spread * (weights @ self._y), self._spread * np.sqrt(variance)
