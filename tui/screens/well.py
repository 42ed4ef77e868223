"""One well: its history, forecast and alert, and what else is known of it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Static

from wells.modelling.reports.detail import WellDetail
from wells.modelling.reports.events import take_back
from wells.store.errors import WellsError
from wells.store.table import Result, Table
from wells.tui.browsing.cache import FieldCache
from wells.tui.browsing.workspace import Tour, Workspace
from wells.tui.panes.base import OpenWell
from wells.tui.report import data, text
from wells.tui.widgets.keys import key
from wells.tui.widgets.loading import load, read_ahead
from wells.tui.widgets.reports import ChartView, Report
from wells.tui.widgets.well_view import WellView

from .base import TourScreen
from .dialogs import Choose

_LONG_STEP = 0.05  # of the view


class WellScreen(TourScreen):
    AUTO_FOCUS = ""
    BINDINGS = [
        key("left", "step(-1)", "move a cursor that reads values; with Shift, in long steps", "cursor", "←→"),
        key("right", "step(1)"),
        key("shift+left", "leap(-1)"),
        key("shift+right", "leap(1)"),
        key("plus,equals_sign", "zoom(0.5)", "zoom, as the wheel does; 0 shows everything", "zoom", "+-"),
        key("minus", "zoom(2)"),
        key("0", "zoom(1000000)"),
        key("left_square_bracket", "pan(-0.25)", "pan", shown_as="[ ]"),
        key("right_square_bracket", "pan(0.25)"),
        key("l", "switch('log')", "log scale", "log"),
        key("c", "switch('cumulative')", "cumulative volumes", "cum"),
        key("p", "next_chart", "next chart: liquids, water-gas ratio, pressures, hours on", "chart"),
        key("h", "horizon", "next forecast horizon", "horizon"),
        key("v", "facts", "events, suspect readings, reasons for its type, attributes", "facts"),
        key("a", "add_event", "add an event, on the cursor's date", "event"),
        key("r", "remove_event", "remove one of its events", "remove"),
        key("d", "decline", "review its decline", "decline"),
        key("space", "compare", "keep this well on the charts of others, or no longer", "compare", "Space"),
        key("g", "switch('aligned')", "align the compared wells on first gas", "align"),
    ]

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._view, self._facts = WellView(workspace), Report(can_focus=False)
        self._readout, self._plot = Static(id="readout", markup=False), self._view.plot

    def compose(self) -> ComposeResult:
        yield Horizontal(self._view, self._facts)
        yield self._readout
        yield from self.foot()

    @property
    def current_table(self) -> Table:
        return self._plot.forecast or (self._plot.detail.table if self._plot.detail else Table({}))

    def begin(self, tour: Tour) -> None:
        super().begin(tour)
        self._show_facts(False)

    def reload(self, is_another_well: bool) -> None:
        if is_another_well:
            self.workers.cancel_node(self)
            self._view.clear(self.tour.name)
            self._facts.show(())
        self._view.show(self.tour.name, self.tour.progress)

    def on_well_view_loaded(self, event: WellView.Loaded) -> None:
        self._read_out()
        detail, found, cache = self._plot.detail, self._plot.prospects, self.workspace.scope.cache
        if detail:
            self.now_called(detail.well.name)
        if detail and event.is_whole and found:
            self.set_class(not (detail.history or found.forecast), "bare")
            self._show_facts(self.has_class("details"))
            self.refresh_bindings()
            load(self, lambda: [*_facts(cache, detail, found.log)], self._facts.show, "facts")
            if name := self.tour.following:
                read_ahead(self, partial(cache.records, name))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "remove_event":
            return bool(self._plot.detail and self._plot.detail.events)
        if parameters == ("aligned",) and not (self._plot.compared or self._plot.aligned):
            return False
        if self.has_class("bare"):
            return action in ("turn", "leave", "add_event")
        has_charts = not (self.has_class("details") and self.has_class("narrow"))
        return has_charts or action in ("turn", "leave", "add_event", "facts", "decline")

    def _read_out(self) -> None:
        self._readout.update(self._plot.readout(), layout=False)

    def _draw(self) -> None:
        self._view.draw()
        self._read_out()

    def action_step(self, by: int) -> None:
        self._plot.step(by)
        self._draw()

    def action_leap(self, by: int) -> None:
        self.action_step(by * self._plot.window.stops_in(_LONG_STEP))

    def action_zoom(self, factor: float) -> None:
        self._plot.window.zoom(factor)
        self._draw()

    def action_pan(self, share: float) -> None:
        self._plot.window.pan(share)
        self._draw()

    def action_switch(self, name: str) -> None:
        setattr(self._plot, name, not getattr(self._plot, name))
        self._draw()

    def action_next_chart(self) -> None:
        self._plot.second += 1
        self._draw()

    def action_horizon(self) -> None:
        self._view.horizon += 1
        self.reload(is_another_well=False)

    def action_facts(self) -> None:
        self._show_facts(not self.has_class("details"))

    def _show_facts(self, in_front: bool) -> None:
        self.set_class(in_front, "details")
        self._facts.can_focus = in_front or self.has_class("bare")
        if self.is_mounted:
            self.set_focus(self._facts if self._facts.can_focus else None)

    def action_leave(self) -> None:
        if self.has_class("details") and not self.has_class("bare"):
            self._show_facts(False)
        else:
            super().action_leave()

    def action_compare(self) -> None:
        self.workspace.compare(self.tour.name)
        self.notify(
            text.safe(f"Drawn on the charts of other wells: {', '.join(self.workspace.compared) or 'none'}.")
        )

    def action_decline(self) -> None:
        self.post_message(OpenWell(self.tour, "decline"))

    def action_add_event(self) -> None:
        from . import forms

        cache, name, cursor = self.workspace.scope.cache, self.tour.name, self._plot.window.day
        load(
            self,
            lambda: cursor or cache.roster.calendar.today,
            lambda day: self.app.push_screen(forms.event(cache.db, name, day), self._logged),
            "form",
            holds_keys=True,
        )

    def action_remove_event(self) -> None:
        logged, db = self._plot.detail.events[::-1] if self._plot.detail else [], self.workspace.db

        def remove(place: int | None) -> None:
            if place is not None:
                load(self, lambda: take_back(logged[place], db=db), self._logged, "event", holds_keys=True)

        lines = [Text(text.safe(f"{each.date}  {each.kind:<10} {each.note}")) for each in logged]
        self.app.push_screen(Choose(f"Which event of {self.tour.name} is to be removed?", lines), remove)

    def _logged(self, result: Result | None) -> None:
        if result:
            self.notify(" ".join(result.notes))
            self.post_message(self.Wrote())

    def on_click(self, event: events.Click) -> None:
        if isinstance(event.widget, ChartView) and event.widget.chart:
            self._plot.window.point_at(event.widget.share_at(event))
            self._draw()

    def on_mouse_scroll_up(self) -> None:
        self.action_zoom(0.8)

    def on_mouse_scroll_down(self) -> None:
        self.action_zoom(1.25)


def _facts(cache: FieldCache, detail: WellDetail, log: Table) -> Iterator[Any]:
    analogues = Table({})
    if detail.type:
        with suppress(WellsError), cache.open() as field:  # the attributes that it rests on may be gone
            if found := cache.type_map():
                analogues = found.analogues(field, detail.well.name)
    return data.about(replace(detail, log=log, analogues=analogues))
