"""One well from first gas to its end, as gas per day: the records, the fitted curve and the outlook."""

import numpy as np
from msgspec import Struct

from wells.modelling.curves import fitting
from wells.modelling.curves.arps import Arps, nominal
from wells.modelling.curves.statistics import MIDDLE
from wells.store.cadences import MONTHLY, YEAR
from wells.store.histories import Array, later

from . import own_declines
from .life import Life

_FEWEST_POINTS = 4  # a fit of fewer is mostly its prior
_STEP = round(MONTHLY.days)


class WholeLife(Struct, frozen=True):
    """In the report's unit. Days ahead are the middles of months."""

    fit_days: Array
    fit: Array  # (days,) NaN where the well was idle, or before the fit begins
    days_ahead: Array
    ahead: Array  # (STATISTICS, days) NaN where that case has ended
    remaining: Array  # (STATISTICS,)
    qi: float  # of the fit, at its start; 0 if the decline is too short to show one
    di: float  # nominal, per year
    b: float
    basis: str | None
    limit: float
    years_left: float
    ended_by: str


def whole_life(life: Life) -> WholeLife:
    """Of a batch of one well."""
    factor, alive, fit = life.field.display.factor("gas"), life.batch.is_alive[0], _fit(life)
    edges = later(life.batch.start[0], _STEP * np.arange(2 + int(life.days_left.max() / _STEP) * alive))
    lasts = np.arange(1, len(edges)) * _STEP <= life.days_left[0, :, None] * alive
    histories, periods = life.batch.histories, life.batch.histories.periods(0)
    share, (_, on) = own_declines.usual_share(histories), fitting.time_on(histories)
    time = np.cumsum(on) - on / 2 - fit.start
    qi = fit.qi * (fit.points >= _FEWEST_POINTS)
    floor = np.minimum(nominal(life.batch.terminal), fit.di)
    fitted = Arps(qi, fit.di, fit.b, floor).rate(time.clip(0)) * share
    return WholeLife(
        fit_days=periods,
        fit=np.where((time >= 0) & (on > 0) & (qi > 0), fitted * factor, np.nan),
        days_ahead=later(edges[:-1], _STEP // 2),
        ahead=np.where(lasts, life.volumes("gas", edges)[0] / _STEP * factor, np.nan),
        remaining=life.remaining("gas")[0] * factor * alive,
        qi=qi.item() * factor,
        di=fit.di.item() * YEAR,
        b=fit.b.item(),
        basis=life.basis(0),
        limit=life.limit.item() * factor,
        years_left=life.days_left[0, MIDDLE] / YEAR * alive,
        ended_by=life.ended_by[0],
    )


def _fit(life: Life) -> fitting.Fit:
    """Through the engineer's window, if there is one."""
    own = life.batch.declines[0]
    return own_declines.fit([own], life.batch.histories) if own and not own.start else life.fit
