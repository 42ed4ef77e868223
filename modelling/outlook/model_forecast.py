"""The forecast path: from a batch of wells' histories to one curve for each well and phase."""

from dataclasses import replace

from msgspec import Struct, structs

from wells.modelling.curves import fitting
from wells.modelling.curves.statistics import Band
from wells.modelling.forecasting.features.monthly_history import MonthlyHistory
from wells.modelling.forecasting.features.peers import PeerWells, build_peer_features
from wells.modelling.forecasting.features.readings import clean_gas, estimate_uptime, trim_unreported_end
from wells.modelling.forecasting.model import Forecaster
from wells.modelling.forecasting.rate_curves import RateCurves
from wells.store.catalogue import Producer
from wells.store.histories import Array, Histories
from wells.store.measurements import PHASES

from . import adjustments
from .curve import Curve
from .planning.blending import PlannedRates, blend_plans
from .tail import build_tail


class LongTermInputs(Struct, frozen=True):
    histories: Histories  # from each well's first flow
    peers: PeerWells


class ForecastInputs(Struct, frozen=True):
    """All that is read from the database for some wells of one cadence."""

    wells: list[Producer]
    forecaster: Forecaster
    recent_histories: Histories
    is_long_shut_in: Array  # (wells,)
    plans: PlannedRates | None
    terminal: Array  # (wells,) the terminal decline, tangent effective per year
    long_term: LongTermInputs | None  # None to forecast the near term only


class DeclineFit(Struct, frozen=True):
    """Of each well's gas so far, with only the time on that the gas confirms."""

    points: fitting.Points
    arps: fitting.Fit


class ModelForecast(Struct, frozen=True):
    inputs: ForecastInputs
    curves: RateCurves
    fit: DeclineFit | None  # None in a forecast of the near term only

    def build_curve(self, phase: str, band: Band) -> Curve:
        """Every band has the tail decline of the cumulative one, so that all share one P50 and one mean."""
        days, outputs = self.curves.days, self.curves.rates[:, PHASES.index(phase)]
        rates = band.select_statistics(outputs).astype(float)
        if not self.fit:
            return Curve(days, rates)
        b = adjustments.choose_tail_exponent(self.fit.arps)
        tail = build_tail(days, Band.CUMULATIVE.select_statistics(outputs), b, self.inputs.terminal)
        return Curve(days, rates, structs.replace(tail, qi=rates[..., -1:]))


def _fit_decline(histories: Histories) -> DeclineFit:
    if "uptime" in histories.series:
        histories = replace(histories, series=histories.series | {"uptime": estimate_uptime(histories)})
    points = fitting.Points.of(histories, is_stable=True)
    return DeclineFit(points, fitting.fit(points))


def forecast_wells(inputs: ForecastInputs) -> ModelForecast:
    """Run the whole path. It does not use the database, so it can run in any thread."""
    forecaster, histories, fit = inputs.forecaster, trim_unreported_end(inputs.recent_histories), None
    if long_term := inputs.long_term:
        complete_histories = clean_gas(long_term.histories)
        peer_features = build_peer_features(
            MonthlyHistory.from_histories(complete_histories), long_term.peers
        )
        curves, fit = forecaster.predict_life(histories, peer_features), _fit_decline(complete_histories)
        curves = adjustments.continue_clean_declines(
            curves, inputs.wells, fit.arps, inputs.terminal, forecaster.near_term_days
        )
        curves = adjustments.limit_choked_wells(curves, complete_histories, forecaster.near_term_days)
    else:
        curves = forecaster.build_predictor(histories)(histories.ends)
    curves = adjustments.continue_constant_yields(curves, histories)
    curves = adjustments.remove_restart_from_p50(curves, inputs.wells, inputs.is_long_shut_in)
    if inputs.plans:
        curves = blend_plans(curves, inputs.plans)
    return ModelForecast(inputs, adjustments.mask_absent_phases(curves, inputs.wells), fit)
