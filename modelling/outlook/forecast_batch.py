"""A batch of wells' volumes between any two days: where the model, overrides and planned downtime meet."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np
from msgspec import Struct

from wells.modelling.curves.arps import Arps, effective
from wells.modelling.curves.statistics import MEAN, MIDDLE, Band
from wells.modelling.field.events import DateRange
from wells.modelling.field.field import Field
from wells.modelling.field.planned import Planned
from wells.modelling.field.status import Status
from wells.modelling.forecasting.spline import MODEL_DAYS
from wells.modelling.records.declines import OwnDecline
from wells.modelling.records.limits import Limits
from wells.store.cadences import Cadence
from wells.store.catalogue import Producer
from wells.store.histories import Array, Histories, later

from . import own_declines
from .curve import Curve
from .downtime import as_array
from .endings import Endings
from .model_forecast import DeclineFit, ModelForecast


class _OverrideCurves(Struct, frozen=True):
    """Each begins when its well's `ForecastBatch.modelled_days` are over."""

    rows: Array  # of the wells in their batch
    curves: Arps


class Tails(Struct, frozen=True):
    """The Arps curves on which wells end their lives, at P50. Each array is (wells,)."""

    start: Array
    qi: Array  # per day
    di: Array  # nominal, per day
    b: Array
    terminal: Array  # tangent effective, a year
    plateau: Array  # days for which qi holds


@dataclass(frozen=True)
class ForecastBatch:
    """The outlook of some wells of one cadence. Results have shape (wells, STATISTICS, any).

    P90 and P10 are the cases of what their `Band` says. P50 and the mean are the same under every band.
    A planned well's mean allows for its chance of being drilled, and its percentiles do not.
    """

    field: Field
    endings: Endings
    forecast: ModelForecast
    closures: list[list[DateRange]]  # by well, in order and without overlaps
    declines: list[OwnDecline | None]

    @property
    def wells(self) -> list[Producer]:
        return self.forecast.inputs.wells

    @property
    def cadence(self) -> Cadence:
        return self.wells[0].cadence

    @property
    def terminal(self) -> Array:
        return self.forecast.inputs.terminal

    @property
    def fit(self) -> DeclineFit:
        assert self.forecast.fit, "a forecast of the near term has no fit"
        return self.forecast.fit

    @cached_property
    def histories(self) -> Histories:
        """From each well's first flow."""
        long_term = self.forecast.inputs.long_term
        return long_term.histories if long_term else self.field.histories(self.wells)

    @cached_property
    def start(self) -> Array:
        return np.array([well.next_day for well in self.wells], "datetime64[D]")

    @cached_property
    def limits(self) -> list[Limits]:
        return self.endings.of(self.wells)

    @cached_property
    def chances(self) -> Array | None:
        """Of being drilled; None unless the wells are planned."""
        chances = [well.chance for well in self.wells if isinstance(well, Planned)]
        return np.array(chances) if chances else None

    @property
    def analogues(self) -> Array:
        """Of planned wells: how many each rests on, by weight."""
        assert self.forecast.inputs.plans
        return self.forecast.inputs.plans.plans.analogues

    @property
    def is_alive(self) -> Array:
        return np.array([self.field.status(well) != Status.ENDED for well in self.wells])

    @property
    def tail_start(self) -> Array:
        return later(self.start, MODEL_DAYS)

    def days_to(self, days: Array) -> Array:
        """From each well's start, and 0 before it. Shape (wells, 1, any)."""
        return (days - self.start[:, None]).astype(float).clip(0)[:, None]

    @cached_property
    def _closed_spans(self) -> list[tuple[Array, Array]]:
        """The start and stop (wells, 1, 1) of the wells' first closures, second closures and so on."""
        spans = map(self.days_to, as_array(self.closures).swapaxes(0, 1))
        return [(span[..., :1], span[..., 1:]) for span in spans]

    def volumes(self, phase: str, edges: Array, band: Band, life: Array | None = None) -> Array:
        """Between neighbouring days of `edges`, which broadcast against (wells, any).

        Nothing comes before a well's start, in planned downtime, or after `life`, in days from its start.
        """
        curve = self.forecast.build_curve(phase, band)
        cumulative = self._integrate(phase, curve, self.days_to(edges))
        if life is not None:
            np.minimum(cumulative, self._integrate(phase, curve, life), out=cumulative)
        volumes = np.diff(cumulative)
        if self.chances is not None:
            volumes[:, MEAN] *= self.chances[:, None]
        return volumes.clip(0, out=volumes)

    def _integrate(self, phase: str, curve: Curve, time: Array) -> Array:
        """Planned downtime delays the model's curve. An override keeps its dates, and loses those days."""
        overrides = self._override_curves if phase == "gas" else []
        modelled = np.minimum(time, self.modelled_days) if overrides else time
        volumes = curve.integrate(
            modelled - sum(modelled.clip(*span) - span[0] for span in self._closed_spans)
        )
        for override in overrides:
            volumes[override.rows] += self._integrate_override(override, time)
            for start, stop in self._closed_spans:
                until = self._integrate_override(override, time.clip(start, stop))
                volumes[override.rows] -= until - self._integrate_override(override, start)
        return volumes

    def _integrate_override(self, override: _OverrideCurves, time: Array) -> Array:
        return override.curves.cumulative((time - self.modelled_days)[override.rows].clip(0))

    def days_above(self, phase: str, limit: Array) -> Array:
        """Until each case stays below `limit` (wells,), a rate per day."""
        days = self.forecast.build_curve(phase, Band.CUMULATIVE).find_time_below(limit[:, None, None])
        for start, stop in self._closed_spans:
            days += (days > start) * (stop - start)
        for override in self._override_curves if phase == "gas" else ():
            rows = override.rows
            start, duration = self.modelled_days[rows], override.curves.time_to(limit[rows, None, None])
            days[rows] = np.where(duration > 0, start + duration, np.minimum(days[rows], start))
        return days

    @cached_property
    def modelled_days(self) -> Array:
        """(wells, 1, 1) for how long the gas is the model's, before an override takes over."""
        days = [
            max(0, ((decline.start or date.min) - well.next_day).days) if decline else np.inf
            for well, decline in zip(self.wells, self.declines, strict=True)
        ]
        return np.array(days, float)[:, None, None]

    @cached_property
    def gas_tail(self) -> Tails:
        """The override from its start, or else the model's tail."""
        model_tail = self.forecast.build_curve("gas", Band.CUMULATIVE).tail
        assert model_tail
        start, parameters = self.tail_start, np.zeros((5, len(self.wells)))
        for part in (_OverrideCurves(np.arange(len(self.wells)), model_tail), *self._override_curves):
            arps = part.curves
            columns = np.broadcast_arrays(
                arps.qi, np.maximum(arps.di, arps.terminal), arps.b, effective(arps.terminal), arps.hold
            )
            parameters[:, part.rows] = [values[:, MIDDLE, 0] for values in columns]
        for rows in (override.rows for override in self._override_curves):
            start[rows] = later(self.start[rows], self.modelled_days[rows, 0, 0].astype(int))
        return Tails(start, *parameters)

    @cached_property
    def _override_curves(self) -> list[_OverrideCurves]:
        typed = {row: decline for row, decline in enumerate(self.declines) if decline and decline.start}
        windows = {row: decline for row, decline in enumerate(self.declines) if decline and not decline.start}
        overrides = []
        if len(rows := np.array(list(typed), int)):
            terminals = [
                self.endings.given.terminal or own_declines.terminal_of(decline, self.limits[row])
                for row, decline in typed.items()
            ]
            overrides.append(
                _OverrideCurves(rows, own_declines.typed([*typed.values()], self.start[rows], terminals))
            )
        if len(rows := np.array(list(windows), int)):
            curves = own_declines.fitted(
                [*windows.values()], self.histories.select(rows), self.terminal[rows]
            )
            overrides.append(_OverrideCurves(rows, curves))
        return overrides
