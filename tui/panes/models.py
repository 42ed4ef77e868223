"""The model cache, and the scores of the model under the cursor."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from wells.modelling.records.cached import CLASSIFIER
from wells.modelling.reports import cache
from wells.tui.browsing.workspace import Scope, Workspace
from wells.tui.report import models
from wells.tui.widgets.keys import key
from wells.tui.widgets.loading import load

from .base import Pane
from .page import Filtered, Page, View

_EMPTY = """
 No model is cached, so forecasts use the base model.

 t   adapt the forecaster to this field
 b   backtest it beside last value and Arps
 c   cluster the wells and train the classifier
"""


class ModelsPane(Pane):
    BINDINGS = [
        key("t", "app.train", "adapt the forecaster to this field", "train"),
        key("b", "app.backtest", "measure accuracy beside the baselines", "backtest"),
        key("p", "pin", "serve this model whatever is trained later, or no longer", "pin"),
        key("tab", "app.focus_next", "go between the list and the scores, to scroll them", "scores", "Tab"),
    ]

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, [View("Models", _read, Filtered.ROWS)])

    def action_pin(self) -> None:
        view, db = self.grid_view, self.workspace.db
        if view.row is not None:
            number = view.table["id"][view.row]
            pin, unpin = (None, number) if view.table["pinned"][view.row] else (number, None)
            load(self, lambda: cache.models(pin=pin, unpin=unpin, db=db), lambda _: self.reload(), "pin")


def _read(scope: Scope) -> Iterator[Page]:
    db = scope.db
    found = cache.models(db=db)
    if len(table := found.table):
        yield Page("", table, models.models_grid(found), report=lambda row: _scores(table["id"][row], db))
    else:
        yield Page("", report=lambda _: [_EMPTY, *models.metrics(cache.metrics(db=db), detail=True)])


def _scores(number: int, db: Path) -> Iterator[Any]:
    own, everything = cache.metrics(model=number, db=db), cache.metrics(db=db)
    if own.models[0].kind == CLASSIFIER:
        return models.metrics(replace(own, backtests={}, look_backs=[]), detail=True)
    shown = replace(own, backtests=everything.backtests, look_backs=everything.look_backs, comparison=[])
    return models.metrics(shown, detail=True)
