"""Tables, charts, CSV and JSON, for the commands and the app.

A module of views loads on first use, because CSV and JSON need neither Rich nor the views.
"""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

_VIEWS = (
    *("asking", "data", "demo", "events", "forecasts", "ingests", "models", "month", "recovery"),
    *("type_curves", "types", "variance", "views", "watch"),
)

if TYPE_CHECKING:
    from . import asking as asking
    from . import data as data
    from . import demo as demo
    from . import events as events
    from . import forecasts as forecasts
    from . import ingests as ingests
    from . import models as models
    from . import month as month
    from . import recovery as recovery
    from . import type_curves as type_curves
    from . import types as types
    from . import variance as variance
    from . import views as views
    from . import watch as watch
else:

    def __getattr__(name: str) -> ModuleType:
        if name not in _VIEWS:
            raise AttributeError(name)
        return import_module(f".{name}", __name__)
