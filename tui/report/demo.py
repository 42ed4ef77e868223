"""The view of the demo: a little of each report."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from wells.modelling.reports.demo import Demo

from . import models, types
from .forecasts import forecast, totals_grid, units
from .grid import Grid
from .recovery import recovery_grid
from .views import heading
from .watch import watch_grid


def demo(result: Demo) -> Iterator[Any]:
    yield from models.trained(result.trained)
    yield heading("A 90-day forecast")
    yield from (part for part in forecast(result.forecast) if not isinstance(part, Grid) and part != "")
    yield heading("Its ultimate recovery")
    yield recovery_grid(result.eur.table)
    yield heading("Well types")
    yield types.profile_grid(result.clustered.clustering)
    yield heading("The best planned locations, typed by the 2D-CNN")
    yield types.ranked_grid(result.locations.table.take(np.argsort(result.locations.table["rank"])[:5]))
    yield heading(f"A budget with the planned wells: {units(result.budget.table)}")
    yield totals_grid(result.budget)
    yield heading("Wells that need attention most")
    yield Grid([replace(each, values=each.values[:5]) for each in watch_grid(result.watch).columns])
