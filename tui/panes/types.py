"""Browsing the well types."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from textual.message import Message

from wells.modelling.field.status import Status
from wells.modelling.records import cached
from wells.modelling.records.cards import ClassifierCard
from wells.modelling.records.well_types import TYPES, Verdict
from wells.modelling.types.browsing import Ranking, TypeMap
from wells.store.table import Table, counted
from wells.tui.browsing.filters import is_condition
from wells.tui.browsing.workspace import Scope, Workspace
from wells.tui.report import data, models, text, types
from wells.tui.report.grid import Column, Grid
from wells.tui.widgets.keys import key

from .base import Pane
from .page import Filtered, Page, View, message

_NO_TYPES = """
  The wells have no types yet.

  c   cluster them, and train the classifier
  i   ingest the table of attributes that this needs
"""
_NO_CLASSIFIER = "\n  This needs the classifier. Press c to cluster the wells and train it."
_NO_PLANS = """
  No well is planned. Give a well attributes, no production and a
  `first gas date` that is still to come, and press c to rank it.
"""
_REASONS_HEIGHT = 8


class TypesPane(Pane):
    BINDINGS = [
        key("enter", "choose", "list the wells of this type, or open the well", "open", "Enter"),
        key("a", "axis(1, 0)", "next indicator across", "x axis"),
        key("y", "axis(0, 1)", "next indicator up", "y axis"),
        key("c", "app.cluster", "cluster the wells, and train the classifier", "cluster"),
    ]

    class Chosen(Message):
        """The filter now holds a type."""

    def __init__(self, workspace: Workspace) -> None:
        def view(title: str, page: Callable[[Scope, TypeMap], Page], filtered: Filtered) -> View:
            def read(scope: Scope) -> Iterator[Page]:
                yield page(scope, found) if (found := scope.cache.type_map()) else message(_NO_TYPES)

            return View(title, read, filtered)

        super().__init__(
            workspace,
            [
                view("Scatter", self._scatter, Filtered.WELLS),
                view("Map", _map, Filtered.WELLS),
                view("Profile", _profile, Filtered.NOTHING),
                view("Importance", _importance, Filtered.ROWS),
                view("Correlation", _correlation, Filtered.NOTHING),
                view("Confusion", _confusion, Filtered.NOTHING),
                view("Reasons", _reasons, Filtered.WELLS),
                view("Planned", _planned, Filtered.WELLS),
            ],
        )
        self._across, self._up = 3, 2  # the most important indicator, and productivity

    def _scatter(self, scope: Scope, found: TypeMap) -> Page:
        names = [*found.axes]
        return _points(scope, found, names[self._across % len(names)], names[self._up % len(names)])

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "axis":
            return self.view is self.views[0] and bool(self.page.chart)
        if action == "choose":
            return "type" in self.page.table.columns
        return super().check_action(action, parameters)

    def action_axis(self, across: int, up: int) -> None:
        self._across, self._up = self._across + across, self._up + up
        self.reload()

    def action_choose(self) -> None:
        if self.well:
            self.action_open("well")
        elif (row := self.grid_view.row) is not None:
            scope = self.workspace.scope
            earlier = [scope.filter] * (is_condition(scope.filter) and "type=" not in scope.filter)
            self.workspace.scope = replace(scope, filter=" and ".join([*earlier, f"type={TYPES[row]}"]))
            self.post_message(self.Chosen())


def _points(scope: Scope, found: TypeMap, x: str, y: str) -> Page:
    labels = np.where(
        [not scope.where or name in scope.where.names for name in found.wells], found.labels, -1
    )
    tested = [found.productivity[(labels == k) & np.isfinite(found.productivity)] for k in range(len(TYPES))]
    table = Table(
        {
            "type": [*TYPES],
            "wells": [int((labels == k).sum()) for k in range(len(TYPES))],
            "tested": [*map(len, tested)],
            f"median {found.clustering.profile[1].indicator}": [
                float(np.median(own)) if len(own) else None for own in tested
            ],
        }
    )
    marked = Column("type", TYPES, 0, lambda row: text.marked(TYPES[row]), 8)
    explained = found.clustering.quality.productivity_explained
    chart = types.scatter(f"↑ {y}  → {x}", found.axes[x], found.axes[y], labels)
    return Page(
        f"The types explain {explained:.0%} of the spread in log productivity",
        table,
        Grid([marked, *Grid.of(table).columns[1:]]),
        chart=lambda _: chart,
        aside=lambda _: [*_typical(found), "", types.importance_grid(_by_importance(found))],
    )


def _map(scope: Scope, found: TypeMap) -> Page:
    if not found.places:
        return message("\n  A map needs attributes such as latitude and longitude, or x and y.")
    return _points(scope, found, found.places.east_name, found.places.north_name)


def _profile(_: Scope, found: TypeMap) -> Page:
    return Page("The typical tested well of each type", report=lambda _: _typical(found))


def _typical(found: TypeMap) -> list[Any]:
    return [types.profile_grid(found.clustering), "", types.quality(found.clustering)]


def _by_importance(found: TypeMap) -> list[Verdict]:
    return sorted(found.clustering.selection.rows, key=lambda row: (not row.kept, -(row.importance or 0)))


def _importance(_: Scope, found: TypeMap) -> Page:
    rows = _by_importance(found)
    names = ("indicator", "kept", "importance", "reason")
    table = Table({name: [getattr(row, name) for row in rows] for name in names})
    return Page("How much each attribute says of productivity", table, types.importance_grid(rows))


def _correlation(_: Scope, found: TypeMap) -> Page:
    selection = found.clustering.selection
    table = Table(
        {"indicator": selection.usable} | dict(zip(selection.usable, selection.correlations, strict=True))
    )
    return Page("", chart=lambda _: types.Correlations(selection), exported=table)


def _confusion(scope: Scope, _: TypeMap) -> Page:
    known = scope.cache.of_field("models", lambda field: field.models)
    if not (model := cached.served(known, cached.CLASSIFIER)):
        return message(_NO_CLASSIFIER)
    card = model.usable_card(ClassifierCard)
    table, repeats = types.confusion(card), card.options.repeats
    return Page(
        "The types given to held-out wells" + f", each of which counts {repeats} times" * (repeats > 1),
        report=lambda _: [Grid.of(table), "", types.accuracies(card)],
        exported=table,
        aside=lambda _: models.internals(card),
    )


def _reasons(scope: Scope, _: TypeMap) -> Page:
    if not (ranking := scope.cache.ranking()):
        return message(_NO_CLASSIFIER)
    return _ranked(ranking, scope.rows_of(ranking.table), "well")


def _planned(scope: Scope, _: TypeMap) -> Page:
    """A location without a date counts too."""
    if not (ranking := scope.cache.ranking()):
        return message(_NO_CLASSIFIER)
    status, untested = ranking.table["status"], np.isnan(ranking.table["productivity"])
    is_planned = np.equal(status, Status.PLANNED) | (np.equal(status, Status.NOT_PRODUCING) & untested)
    if not is_planned.any():
        return message(_NO_PLANS)
    return _ranked(ranking, [row for row in scope.rows_of(ranking.table) if is_planned[row]], "planned well")


def _ranked(ranking: Ranking, rows: Sequence[int], noun: str) -> Page:
    table = Table({"rank": [*range(1, len(rows) + 1)]} | ranking.table.take([*rows]).columns)
    return Page(
        f"{counted(len(rows), noun)} by expected {ranking.measure}",
        table,
        types.ranked_grid(table),
        aside=lambda row: data.reasons(ranking.expected[rows[row]]),
        aside_height=_REASONS_HEIGHT,
    )
