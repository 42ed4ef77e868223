"""Widgets that show what the CLI prints: a chart at the widget's size, and a scrolling report."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any, cast

from rich.console import Group
from rich.text import Text
from textual import events
from textual.app import RenderResult
from textual.containers import VerticalScroll
from textual.widget import Widget
from textual.widgets import Static

if TYPE_CHECKING:
    from wells.tui.report.chart import Chart
    from wells.tui.report.types import Correlations


class ChartView(Widget):
    chart: Chart | Correlations | None = None

    def show(self, chart: Chart | Correlations | None) -> None:
        self.chart, self.display = chart, chart is not None
        self.refresh()

    def blank(self) -> None:
        """It keeps its room, since laying the screen out anew takes longer than drawing."""
        self.chart = None
        self.refresh()

    def render(self) -> RenderResult:
        return replace(self.chart, height=self.size.height) if self.chart else ""

    def share_at(self, click: events.Click) -> float:
        """How far along the x axis it was."""
        chart = cast("Chart", self.render())
        return chart.share_at(click.screen_x - self.content_region.x, self.size.width)


class Report(VerticalScroll):
    def __init__(self, id: str | None = None, can_focus: bool = True) -> None:
        self._content = Static(markup=False)
        super().__init__(self._content, id=id, can_focus=can_focus)

    def show(self, parts: Iterable[Any]) -> None:
        first, *rest = [*parts] or [""]
        if isinstance(first, Text) and first.plain.startswith("\n"):  # a heading needs no room above it here
            first = first[1:]
            first.style = "bold"
        self._content.update(Group(first, *rest))
