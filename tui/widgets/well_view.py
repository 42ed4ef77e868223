"""One well's charts, under its name and why it is on the watch list."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.message import Message
from textual.widgets import Static

from wells.modelling.reports.detail import WellDetail
from wells.modelling.reports.prospects import Prospects, prospects
from wells.tui.browsing.workspace import Workspace
from wells.tui.report import data, text, watch
from wells.tui.report.well_plot import WellPlot

from .loading import stream
from .reports import ChartView

_MOST_CHARTS, _ROWS_PER_CHART = 4, 9


class WellView(Vertical):
    """The records are drawn first, and the forecast and the alert when they are worked out."""

    @dataclass
    class Loaded(Message):
        is_whole: bool

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace, self.plot = workspace, WellPlot()
        self.horizon = 0  # a place among the cadence's
        self._title, self._why = Static(classes="title", markup=False), Static(classes="why", markup=False)
        self._charts = [ChartView(classes="gas"), *(ChartView() for _ in range(_MOST_CHARTS - 1))]

    def compose(self) -> ComposeResult:
        yield from (self._title, self._why, *self._charts)

    def clear(self, title: str = "") -> None:
        self.workers.cancel_node(self)
        self.plot.show(None, [])
        self._title.update(text.safe(title), layout=False)
        self._why.display = False
        for view in self._charts:
            view.blank()
        self.post_message(self.Loaded(is_whole=False))

    def show(self, name: str, remark: str = "") -> None:
        cache, horizon = self.workspace.scope.cache, self.horizon
        others = [each for each in self.workspace.compared if each != name]
        has_records = False
        if not others and (ready := cache.at_hand(name)):
            self._show_records(ready, [], remark)
            has_records = True

        def steps() -> Iterator[Callable[[], None]]:
            nonlocal has_records
            if has_records:
                yield lambda: None  # so that they are drawn before more is read
            else:
                detail, *compared = map(
                    cache.records, [name, *(each for each in others if each in cache.well_names)]
                )
                has_records = True
                yield lambda: self._show_records(detail, compared, remark)
            with cache.open([name]) as field:
                found = prospects(field, cache.outlook, horizon)
            yield lambda: self._show_prospects(found)

        def failed(message: str) -> None:
            if not has_records:
                self.clear(name)
            self._why.display = True
            self._why.update(message)

        stream(self, steps, lambda step: step(), failed=failed)

    def _show_records(self, detail: WellDetail, compared: list[WellDetail], remark: str) -> None:
        self.plot.show(detail, compared)
        self._title.update(data.well_title(detail, remark), layout=False)
        self._why.display = self._why.display and bool(self.plot.prospects)
        self.draw()
        self.post_message(self.Loaded(is_whole=False))

    def _show_prospects(self, found: Prospects) -> None:
        self.plot.prospects, self._why.display = found, bool(found.alert)
        if found.alert:
            self._why.update(watch.story(found.alert.table.records()[0]))
        self.draw()
        self.post_message(self.Loaded(is_whole=True))

    def on_resize(self) -> None:
        self.draw()

    def draw(self) -> None:
        if not self.plot.detail:
            return
        self.plot.most = max(2, min(_MOST_CHARTS, self.app.size.height // _ROWS_PER_CHART - 1))
        charts = self.plot.charts()
        for place, view in enumerate(self._charts):
            view.show(charts[place] if place < len(charts) else None)
