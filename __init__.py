"""The Python API: the operations that the commands call. Each loads on first use.

import wells
wells.ingest("production.csv", db="field.duckdb")
frame = wells.forecast(horizon=30, db="field.duckdb").frame
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .modelling.forecasting.backtesting.backtest import backtest as backtest
    from .modelling.forecasting.training.train import train as train
    from .modelling.forecasting.training.tuning import tune as tune
    from .modelling.reports.cache import metrics as metrics
    from .modelling.reports.cache import models as models
    from .modelling.reports.decline import set_decline as set_decline
    from .modelling.reports.demo import demo as demo
    from .modelling.reports.detail import show as show
    from .modelling.reports.edit import confirm_readings as confirm_readings
    from .modelling.reports.edit import delete_wells as delete_wells
    from .modelling.reports.edit import merge_wells as merge_wells
    from .modelling.reports.edit import remove_attributes as remove_attributes
    from .modelling.reports.edit import rename_well as rename_well
    from .modelling.reports.edit import set_values as set_values
    from .modelling.reports.edit import undo as undo
    from .modelling.reports.events import event as event
    from .modelling.reports.export import export as export
    from .modelling.reports.forecast import forecast as forecast
    from .modelling.reports.limits import limits as limits
    from .modelling.reports.listing import list_wells as list_wells
    from .modelling.reports.look_back import look_back as look_back
    from .modelling.reports.recovery import eur as eur
    from .modelling.reports.snapshot import snapshot as snapshot
    from .modelling.reports.suspects import suspects as suspects
    from .modelling.reports.type_curves import type_curves as type_curves
    from .modelling.reports.variance import variance as variance
    from .modelling.reports.watch import watch as watch
    from .modelling.types.classify import classify as classify
    from .modelling.types.cluster import cluster as cluster
    from .modelling.types.features import features as features
    from .store.errors import UsageError as UsageError
    from .store.errors import WellsError as WellsError
    from .store.ingest.pipeline import ingest as ingest
    from .store.log import imports as imports
    from .store.log import set_aside as set_aside
    from .store.log import state_units as state_units
    from .tui.report.month import report as report

__version__ = "0.9.1"

_MODULES = {
    "modelling.forecasting.backtesting.backtest": ("backtest",),
    "modelling.forecasting.training.train": ("train",),
    "modelling.forecasting.training.tuning": ("tune",),
    "modelling.reports.cache": ("metrics", "models"),
    "modelling.reports.decline": ("set_decline",),
    "modelling.reports.demo": ("demo",),
    "modelling.reports.detail": ("show",),
    "modelling.reports.edit": (
        "confirm_readings",
        "delete_wells",
        "merge_wells",
        "remove_attributes",
        "rename_well",
        "set_values",
        "undo",
    ),
    "modelling.reports.events": ("event",),
    "modelling.reports.export": ("export",),
    "modelling.reports.forecast": ("forecast",),
    "modelling.reports.limits": ("limits",),
    "modelling.reports.listing": ("list_wells",),
    "modelling.reports.look_back": ("look_back",),
    "modelling.reports.recovery": ("eur",),
    "modelling.reports.snapshot": ("snapshot",),
    "modelling.reports.suspects": ("suspects",),
    "modelling.reports.type_curves": ("type_curves",),
    "modelling.reports.variance": ("variance",),
    "modelling.reports.watch": ("watch",),
    "modelling.types.classify": ("classify",),
    "modelling.types.cluster": ("cluster",),
    "modelling.types.features": ("features",),
    "store.errors": ("UsageError", "WellsError"),
    "store.ingest.pipeline": ("ingest",),
    "store.log": ("imports", "set_aside", "state_units"),
    "tui.report.month": ("report",),
}
_HOME = {name: module for module, names in _MODULES.items() for name in names}


if not TYPE_CHECKING:  # hidden from mypy, which would otherwise accept any name

    def __getattr__(name: str) -> Any:
        if name not in _HOME:
            raise AttributeError(f"module 'wells' has no attribute {name!r}")
        return getattr(import_module(f".{_HOME[name]}", __name__), name)


def __dir__() -> list[str]:
    return sorted(_HOME)
