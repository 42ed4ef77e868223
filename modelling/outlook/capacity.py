"""What a limit on gas or water holds back of a group's forecast.

Where a limit binds, all of the group's wells are choked alike: by share = min(1, capacity / rate).
What is held back stays in the ground, and is not made up within the forecast.
"""

import numpy as np

from wells.modelling.curves.statistics import MEAN, Band
from wells.modelling.forecasting.features.array_math import divide
from wells.store.histories import Array, later

from .downtime import as_array
from .forecast_batch import ForecastBatch
from .outlook import Outlook

_BY_DAY = 92  # days; after them the steps are months, cut wherever a well starts or stops


class Throughput:
    """Groups' mean rates in finer steps than the report's `edges`, since a limit holds on every day."""

    def __init__(self, outlook: Outlook, groups: int, edges: Array, capacities: dict[str, float]) -> None:
        """`capacities` are per day, in the stored units."""
        self._capacities, first = capacities, np.asarray(outlook.first_day)
        months = np.arange(edges[0], edges[-1], dtype="datetime64[M]").astype("datetime64[D]")
        starts = np.array([well.next_day for well in outlook.living], "datetime64[D]")
        closures = as_array([*map(outlook.closures, outlook.living)]).ravel()
        steps = np.concatenate([edges, later(first, np.arange(_BY_DAY)), months, starts, closures])
        self.steps = np.unique(steps.clip(first, edges[-1]))
        self._days = np.diff(self.steps).astype(int)
        self._period = np.searchsorted(edges, self.steps[:-1], "right") - 1
        self._volumes = {phase: np.zeros((groups, len(self._days))) for phase in outlook.field.display.phases}

    def add(self, batch: ForecastBatch, group: Array) -> None:
        for phase, total in self._volumes.items():
            np.add.at(total, group, np.nan_to_num(batch.volumes(phase, self.steps, Band.MONTH)[:, MEAN]))

    def _by_period(self, values: Array) -> Array:
        return np.add.reduceat(values, np.flatnonzero(np.diff(self._period, prepend=-1)), axis=-1)

    def _share(self, phase: str, volumes: Array) -> Array:
        """That this phase's limit lets through."""
        return np.asarray(np.fmin(1, divide(self._capacities.get(phase, np.inf) * self._days, volumes)))

    def deferred(self, phase: str, cases: Array) -> Array:
        """(groups, STATISTICS, periods), from the unlimited `cases` of that shape.

        A case differs from the mean in every step alike. It meets its own limit, and the other phase's mean.
        """
        mean = self._volumes[phase]
        growth = 1 + np.nan_to_num(divide(cases - cases[:, [MEAN]], self._by_period(mean)[:, None]))
        volumes = mean[:, None] * growth.clip(0)[..., self._period]
        share = self._share(phase, volumes)
        for other in self._capacities.keys() - {phase}:
            share = np.minimum(share, self._share(other, self._volumes[other])[:, None])
        return self._by_period(volumes * (1 - share))

    def binding(self) -> dict[str, Array]:
        """For each limit, the steps (groups, steps) in which it is the one that holds the mean back."""
        shares = {phase: self._share(phase, self._volumes[phase]) for phase in self._capacities}
        least = np.minimum.reduce([*shares.values()])
        return {phase: (share < 1) & (share == least) for phase, share in shares.items()}

    def days_in(self, steps: Array) -> Array:
        """(groups, periods), from a mask of steps."""
        return self._by_period(steps * self._days)
