"""Reviewing declines, one well after another."""

from collections.abc import Callable
from functools import partial
from textwrap import wrap

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Static

from wells.modelling.field.status import Status
from wells.modelling.records.declines import OwnDecline
from wells.modelling.reports import decline_study
from wells.modelling.reports.decline_study import DeclineStudy, Trial
from wells.store.errors import WellsError
from wells.store.table import Table
from wells.tui.browsing.cache import FieldCache
from wells.tui.browsing.workspace import Workspace
from wells.tui.panes.base import WIDE
from wells.tui.report import data, text
from wells.tui.report.decline_plot import DeclinePlot
from wells.tui.widgets.keys import key
from wells.tui.widgets.loading import load, read_ahead
from wells.tui.widgets.reports import ChartView

from . import forms
from .base import TourScreen
from .dialogs import Confirm

_PARAMETERS = ("qi", "di", "b")
_CURSOR_STEP = 1 / 80  # of the view


class DeclineScreen(TourScreen):
    BINDINGS = [
        key("tab", "choose(1)", "choose the next of qi, Di and b", "qi Di b", "Tab"),
        key("shift+tab", "choose(-1)"),
        key("b", "choose_b"),  # or it would start a backtest
        key("up", "nudge(1)", "nudge it; with Shift or PgUp and PgDn, five times as far", "nudge", "↑↓"),
        key("down", "nudge(-1)"),
        key("shift+up,pageup", "nudge(5)"),
        key("shift+down,pagedown", "nudge(-5)"),
        key("left", "step(-1)", "move the cursor; with Shift, in long steps", "cursor", "←→"),
        key("right", "step(1)"),
        key("shift+left", "step(-8)"),
        key("shift+right", "step(8)"),
        key("left_square_bracket", "fit_from", "fit from the cursor", "fit from", "["),
        key("right_square_bracket", "fit_to", "fit up to the cursor", "fit to", "]"),
        key("equals_sign", "type", "type qi, Di and b", "type", "="),
        key("plus", "zoom(0.5)", "zoom around the cursor", shown_as="+ -"),
        key("minus", "zoom(2)"),
        key("v", "next_chart", "the records, the whole life, or against cumulative gas", "chart"),
        key("m", "model", "leave the well to the model", "model"),
        key("z", "revert", "go back to what is saved", "revert"),
        key("enter", "save(1)", "save, and go to the next well", "save, next", "Enter"),
        key("s", "save(0)", "save, and stay"),
    ]

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._plot: DeclinePlot | None = None
        self._next: DeclinePlot | None = None
        self._title, self._figures = Static(classes="title", markup=False), Static(id="figures", markup=False)
        self._charts = [ChartView() for _ in range(3)]
        self._parameter = self._chart = 0

    def compose(self) -> ComposeResult:
        yield from (self._title, self._figures, self._charts[0])
        yield Horizontal(*self._charts[1:], id="lower")
        yield from self.foot()

    @property
    def current_table(self) -> Table:
        return self._plot.detail.table if self._plot else Table({})

    def reload(self, is_another_well: bool) -> None:
        if is_another_well:
            self._say("Reading…")
            if self._next and self._next.detail.well.name == self.tour.name:
                self._show(self._next)
        self._next = None
        read = partial(_read, self.workspace.scope.cache, self.tour.name)
        load(self, read, self._show_and_read_on, failed=self._say, holds_keys=not self._plot)

    def _show_and_read_on(self, plot: DeclinePlot) -> None:
        """The next well is read ahead, so that it is there at once."""

        def keep(following: DeclinePlot) -> None:
            self._next = following

        self.now_called(plot.detail.well.name)
        self._show(plot)
        if name := self.tour.following:
            read_ahead(self, partial(_read, self.workspace.scope.cache, name), keep)

    def _say(self, words: str) -> None:
        self._plot = None
        self._title.update(f"{text.safe(self.tour.name)}  {self.tour.progress}", layout=False)
        self._figures.update("\n".join(wrap(words, max(20, self.size.width - 2))), layout=False)
        for view in self._charts:
            view.blank()

    def _show(self, plot: DeclinePlot) -> None:
        if earlier := self._plot:  # the data or the units changed, and what is being tried stays
            plot.window.cursor, plot.window.zoomed = earlier.window.cursor, earlier.window.zoomed
            plot.trial = plot.study.tried(earlier.trial.own) if earlier.is_changed else plot.trial
        self._plot = plot
        self._draw()

    def on_resize(self) -> None:
        self._draw()

    def _draw(self) -> None:
        if not (plot := self._plot):
            return
        title = data.well_title(plot.detail, self.tour.progress)
        self._title.update(title, layout=False)
        standing = Text.assemble(("Not saved. " * plot.is_changed, "bold gold1"), (plot.standing(), "dim"))
        figures = [plot.parameters(_PARAMETERS[self._parameter]), plot.outcome(), standing]
        self._figures.update(Text("\n").join(figures), layout=False)
        charts = [plot.records, plot.whole_life, plot.against_cumulative]
        for view, chart in zip(
            self._charts, charts if self.size.width >= WIDE else [charts[self._chart]], strict=False
        ):
            view.show(chart())

    def _try(self, trial: Callable[[DeclinePlot], Trial]) -> None:
        if plot := self._plot:
            try:
                plot.trial = trial(plot)
            except WellsError as refusal:
                self.notify(str(refusal), severity="error")
            else:
                self.status.clear_message()
            self._draw()

    def action_choose(self, by: int) -> None:
        self._parameter = (self._parameter + by) % len(_PARAMETERS)
        self._draw()

    def action_choose_b(self) -> None:
        self.action_choose(_PARAMETERS.index("b") - self._parameter)

    def action_nudge(self, steps: int) -> None:
        self._try(lambda plot: plot.study.nudged(plot.trial, _PARAMETERS[self._parameter], steps))

    def action_fit_from(self) -> None:
        self._try(lambda plot: plot.study.through(plot.window.day, plot.last_day))

    def action_fit_to(self) -> None:
        self._try(lambda plot: plot.study.through(plot.first_day or plot.study.fitted_from, plot.window.day))

    def action_model(self) -> None:
        self._try(lambda plot: plot.study.model)

    def action_revert(self) -> None:
        self._try(lambda plot: plot.study.stored)

    def action_type(self) -> None:
        def typed(own: OwnDecline | None) -> None:
            if own:
                self._try(lambda plot: plot.study.tried(own))

        if plot := self._plot:
            self.app.push_screen(forms.decline(plot.study, plot.trial, plot.detail.units["gas"]), typed)

    def action_step(self, by: int) -> None:
        if (plot := self._plot) and plot.window.day:
            plot.window.step(by * plot.window.stops_in(_CURSOR_STEP), start=0)
            self._chart = 0
            self._draw()

    def action_zoom(self, factor: float) -> None:
        if self._plot:
            self._plot.window.zoom(factor)
            self._chart = 0
            self._draw()

    def on_click(self, event: events.Click) -> None:
        view, plot = self._charts[0], self._plot
        if event.widget is view and plot and plot.window.day and not self._chart:
            plot.window.point_at(view.share_at(event))
            self._draw()

    def action_next_chart(self) -> None:
        self._chart = (self._chart + 1) % len(self._charts)
        self._draw()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "next_chart" or self.app.size.width < WIDE

    def action_save(self, then_by: int) -> None:
        if not ((plot := self._plot) and plot.is_changed):
            self.action_turn(then_by)
            return
        name, trial, db = self.tour.name, plot.trial, self.workspace.db

        def saved(_: None) -> None:
            plot.study.stored = trial
            self._draw()
            self.post_message(self.Wrote())
            if then_by and self.tour.name == name and not plot.is_changed and name != self.tour.names[-1]:
                TourScreen.action_turn(self, then_by)
            self.notify(
                text.safe(
                    f"Saved the decline of {name}." if trial.own else f"{name} follows the model again."
                )
            )

        load(self, lambda: decline_study.save(name, trial.own, db=db), saved, f"save {name}", holds_keys=True)

    def action_turn(self, by: int) -> None:
        if by:
            self.leave_then(partial(super().action_turn, by))

    def action_leave(self) -> None:
        self.leave_then(super().action_leave)

    def leave_then(self, go: Callable[[], object]) -> None:
        def answered(drops: bool | None) -> None:
            if drops:
                self.action_revert()
                self.app.call_later(go)

        if self._plot and self._plot.is_changed:
            self.app.push_screen(
                Confirm(f"The decline of {self.tour.name} is not saved. Drop the change?"), answered
            )
        else:
            self.app.call_later(go)


def _read(cache: FieldCache, name: str) -> DeclinePlot:
    with cache.open([name]) as field:
        if field.status(field.wells[0]) == Status.NOT_PRODUCING:
            raise WellsError("It has no production and is not planned, so it has no decline.")
        study = DeclineStudy(cache.outlook(field))
        return DeclinePlot(cache.records(name), study, study.stored)
