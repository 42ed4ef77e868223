"""Fitting Arps curves to many wells at once, on producing time from the peak."""

from functools import cached_property

import numpy as np
from msgspec import Struct

from wells.store.histories import Array, Histories, days_in

from .arps import TERMINAL, Arps, nominal

_POINTS, _STABLE_POINTS = 36, 72
_B_RANGE = (0.0, 2.0)
# What a well's decline is taken to be before its data speak: ln(Di per day) and b, each with its spread.
_USUAL_LOG_DECLINE, _LOG_DECLINE_SPREAD = float(np.log(0.003)), 1.0
_USUAL_B, _B_SPREAD = 0.8, 0.3
_HELD = 1e4  # a held value weighs this many times as much as all points together
_SCATTER_SHARE = 0.9
_LOG_DECLINE_RANGE = (np.log(1e-5), np.log(0.2))


def time_on(histories: Histories, phase: str = "gas") -> tuple[Array, Array]:
    """By position: the share of a flowing period for which the well was on, and the producing days."""
    days = days_in(histories.period_at(np.arange(histories.bounds[-1]))) if histories.cadence.days > 1 else 1
    uptime = histories.series.get("uptime", np.ones(1))
    share = np.where(uptime > 0, uptime, 1).clip(0.1, 1)
    return share, share * days * (histories.rates[phase] > 0)


class Points(Struct, frozen=True, dict=True):
    """Each well's flowing history as medians of equal blocks. Arrays are (wells, points)."""

    time: Array  # producing days since the first flow
    rate: Array  # per producing day; NaN past a well's last point
    now: Array  # (wells,) producing days so far

    @classmethod
    def of(
        cls, histories: Histories, phase: str = "gas", allowed: Array | bool = True, is_stable: bool = False
    ) -> Points:
        """`allowed` masks the positions that may be used.

        The blocks end with the newest period. With `is_stable` there are more of them and they begin with the
        first period, so that new records leave the earlier points as they were.
        """
        max_count = _STABLE_POINTS if is_stable else _POINTS
        share, on = time_on(histories, phase)
        rate, flowing = histories.rates[phase] / share, histories.rates[phase] > 0
        points = np.full((2, len(histories), max_count), np.nan)
        used = flowing & allowed
        for well in range(len(histories)):
            own = histories.span(well)
            time = np.cumsum(on[own]) - on[own] / 2
            series = np.stack([time[used[own]], rate[own][used[own]]])
            count = series.shape[1]
            width = (
                max(-(-count // max_count), min(histories.cadence.declining.shortest_point, count // 3), 1)
                | 1
            )
            kept = slice(count - count % width) if is_stable else slice(count % width, None)
            blocks = series[:, kept].reshape(2, -1, width)
            # The median of an odd number of periods lies on a clean curve, and resists outliers.
            points[:, well, : blocks.shape[1]] = np.sort(blocks, axis=-1)[..., width // 2]
        return cls(points[0], points[1], np.add.reduceat(on, histories.bounds[:-1]))

    @property
    def count(self) -> Array:
        return np.asarray((~np.isnan(self.rate)).sum(axis=1))

    @cached_property
    def _supported(self) -> Array:
        """Past the first three, which may hold a sharp peak, no point is above both of its neighbours."""
        rate = np.pad(np.nan_to_num(self.rate), ((0, 0), (0, 1)))
        rate[:, 3:-1] = np.minimum(rate[:, 3:-1], np.maximum(rate[:, 2:-2], rate[:, 4:]))
        return rate[:, :-1]

    @cached_property
    def peak_rate(self) -> Array:
        return np.asarray(self._supported.max(axis=1))

    @property
    def peak(self) -> Array:
        """The last point within 3% of the highest, which is the end of any plateau."""
        near = (self._supported >= 0.97 * self.peak_rate[:, None]) & (self._supported > 0)
        return np.where(near.any(axis=1), near.shape[1] - 1 - near[:, ::-1].argmax(axis=1), 0)


class Held(Struct, frozen=True):
    """What a fit must come to after the last record. Each is (wells,), and NaN where it is free."""

    rate: Array
    decline: Array  # nominal, per day
    b: Array


class Fit(Struct, frozen=True):
    """Arps parameters at the peak, for each well."""

    qi: Array
    di: Array
    b: Array
    start: Array  # producing days before the peak
    elapsed: Array  # and since
    points: Array
    scatter: Array  # the trimmed mean of the absolute residuals, in log rate

    def onward(self, terminal: Array | float) -> Arps:
        """The same curves, with time counted from the last record. Shape (wells, 1)."""
        floor = nominal(terminal)
        rate = Arps(self.qi, self.di, self.b, np.minimum(floor, self.di)).rate(self.elapsed)
        decline = self.di / (1 + self.b * self.di * self.elapsed)
        return Arps(rate[:, None], decline[:, None], self.b[:, None], floor[..., None])


def fit(points: Points, from_peak: Array | bool = True, held: Held | None = None) -> Fit:
    """Maximum a posteriori fit of ln q = ln qi - ln(1 + b Di t) / b, with Cauchy-like errors.

    The noise level comes from the residuals, so a clean history overrules the prior, and a short
    or noisy one leans on it. Later points count more.
    """
    first = np.where(from_peak, points.peak, 0).astype(int)[:, None]
    used = (np.arange(points.rate.shape[1]) >= first) & ~np.isnan(points.rate)
    start = np.nan_to_num(np.take_along_axis(points.time, first, axis=1))
    time, target = np.where(used, points.time - start, 0), np.log(np.where(used, points.rate, 1))
    count = used.sum(axis=1)
    emphasis = used * (0.3 + 0.7 * time / time.max(axis=1, keepdims=True).clip(1))
    centre = np.stack(
        np.broadcast_arrays(target.max(axis=1, where=used, initial=-50), _USUAL_LOG_DECLINE, _USUAL_B), 1
    )
    pull = np.array([1e-4, _LOG_DECLINE_SPREAD**-2, _B_SPREAD**-2])
    theta = centre.copy()
    for round_ in range(24):
        miss, jacobian = _linearised(theta, time, target)
        typical = np.take_along_axis(
            np.sort(np.where(used, np.abs(miss), np.inf)), count[:, None] // 2, axis=1
        )
        # Errors of neighbouring points are alike, so they say less than their size suggests.
        noise = (
            3 * np.where(used.any(axis=1, keepdims=True), typical, 1)
            + np.where(count < 6, 0.1, 1e-4)[:, None]
        )
        # A poor first guess would pass for noise, so the first rounds follow the data closely.
        weight = emphasis / (noise**2 + miss**2) if round_ >= 10 else emphasis / (1e-6 + 0.01 * np.abs(miss))
        if held:
            off, gradient = _off_held(theta, points.now[:, None] - start, held)
            miss, jacobian = np.hstack([miss, np.nan_to_num(off)]), np.dstack([jacobian, gradient])
            weight = np.hstack([weight, _HELD * (1 + weight.sum(axis=1, keepdims=True)) * ~np.isnan(off)])
        weighted = jacobian * weight[:, None]
        curvature = weighted @ jacobian.transpose(0, 2, 1) + np.diag(pull)
        slope = (weighted * miss[:, None]).sum(axis=-1) + pull * (centre - theta)
        pinned = ((theta[:, 2] <= _B_RANGE[0]) & (slope[:, 2] < 0)) | (
            (theta[:, 2] >= _B_RANGE[1]) & (slope[:, 2] > 0)
        )
        curvature[pinned, 2, 2] *= 1e9
        step = np.linalg.solve(curvature, slope[..., None])[..., 0]
        theta += step / (np.abs(step).max(axis=1, keepdims=True) / 0.7).clip(1)
        theta[:, 1], theta[:, 2] = theta[:, 1].clip(*_LOG_DECLINE_RANGE), theta[:, 2].clip(*_B_RANGE)
    qi = np.where(count > 0, np.exp(theta[:, 0]), 0)
    scatter = _compute_scatter(_linearised(theta, time, target)[0], used)
    return Fit(qi, np.exp(theta[:, 1]), theta[:, 2], start[:, 0], points.now - start[:, 0], count, scatter)


def _compute_scatter(residuals: Array, is_used: Array) -> Array:
    """Return shape (wells,): the mean of the smallest `_SCATTER_SHARE` of the absolute `residuals`.

    Unlike their median, it hardly changes when one point is added or removed.
    """
    ordered = np.sort(np.where(is_used, np.abs(residuals), np.inf))
    weights = (_SCATTER_SHARE * is_used.sum(axis=1, keepdims=True) - np.arange(is_used.shape[1])).clip(0, 1)
    return np.asarray(np.vecdot(np.where(weights > 0, ordered, 0), weights) / weights.sum(axis=1).clip(1e-9))


def _linearised(theta: Array, time: Array, target: Array) -> tuple[Array, Array]:
    """Residuals (wells, points), and the model's derivatives (wells, 3, points)."""
    reach, b = np.exp(theta[:, 1:2]) * time, theta[:, 2:].clip(1e-4)
    fall, slowed = np.log1p(b * reach) / b, reach / (1 + b * reach)
    return target - theta[:, :1] + fall, np.stack([np.ones_like(time), -slowed, (fall - slowed) / b], axis=1)


def _off_held(theta: Array, now: Array, held: Held) -> tuple[Array, Array]:
    """As `_linearised`, for three more points: ln q and ln D at the time `now` (wells, 1), and b.

    ln D = ln Di - ln(1 + b Di t).
    """
    rate, by_rate = _linearised(theta, now, np.log(held.rate)[:, None])
    reach, b, zero = np.exp(theta[:, 1:2]) * now, theta[:, 2:], np.zeros_like(now)
    decline = (
        np.log(held.decline.clip(np.exp(_LOG_DECLINE_RANGE[0])))[:, None]
        - theta[:, 1:2]
        + np.log1p(b * reach)
    )
    by_decline = np.stack([zero, 1 / (1 + b * reach), -reach / (1 + b * reach)], axis=1)
    by_b = np.stack([zero, zero, zero + 1], axis=1)
    return np.hstack([rate, decline, held.b[:, None] - b]), np.dstack([by_rate, by_decline, by_b])


def plain_forecast(histories: Histories, phase: str, horizon: int) -> Array:
    """The Arps baseline: rates (wells, lead) from the fitted curve alone."""
    middle = (np.arange(horizon) + 0.5) * histories.cadence.days
    return fit(Points.of(histories, phase)).onward(TERMINAL).rate(middle)
