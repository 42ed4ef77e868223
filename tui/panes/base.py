"""A tab: its views, and the widgets that show a page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Literal

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.message import Message
from textual.timer import Timer
from textual.widgets import Static

from wells.store.table import Table
from wells.tui.browsing.facts import Facts, TableFacts
from wells.tui.browsing.filters import matching
from wells.tui.browsing.workspace import Scope, Tour, Workspace
from wells.tui.report import text
from wells.tui.widgets.filter_bar import Checked
from wells.tui.widgets.grid_view import GridView
from wells.tui.widgets.keys import key
from wells.tui.widgets.loading import load, read_ahead, stream
from wells.tui.widgets.reports import ChartView, Report
from wells.tui.widgets.switcher import Switcher

from .page import Filtered, Page, View, message

if TYPE_CHECKING:
    from wells.tui.widgets.well_view import WellView

WIDE = 140  # columns
_SHORT_TABLE = 4  # a table beside a chart or a report takes this part of the height at most
_PAUSE = 0.1  # seconds for which the cursor rests before its well is read


@dataclass
class OpenWell(Message):
    tour: Tour
    screen: Literal["well", "decline"] = "well"


class Pane(Vertical, can_focus=False):
    """It is mounted when first shown, and read again when it is shown after its scope changed."""

    BINDINGS = [
        key("enter", "open('well')", "open the well", "open", "Enter"),
        key("d", "open('decline')", "review declines, from this well on", "decline"),
        key("space", "compare", "mark a well, to draw it on the charts of others", "compare", "Space"),
        key("v", "turn(1)", "next view, or with V the previous one", "view"),
        key("V", "turn(-1)"),
    ]

    class Changed(Message):
        """It has another view or page."""

    def __init__(self, workspace: Workspace, views: Sequence[View]) -> None:
        super().__init__()
        self.workspace, self.views, self.page = workspace, views, Page("")
        self.grid_view, self._switcher = GridView(), Switcher([each.title for each in views], "views")
        self._headline = Static("Reading…", classes="headline", markup=False)
        self._chart, self._report, self._aside = ChartView(), Report(), Report("aside", can_focus=False)
        self._preview: WellView | None = None
        self._resting: Timer | None = None
        self._read_in: Scope | None = None
        self._row_filters: dict[View, str] = {}
        self._switcher.display = len(views) > 1
        self._chart.display = self._report.display = self._aside.display = False

    def compose(self) -> ComposeResult:
        yield self._switcher
        with Horizontal(id="body"):
            yield Vertical(self._headline, self.grid_view, self._chart, self._report, id="main")
            yield self._aside

    @property
    def view(self) -> View:
        return self.views[self._switcher.place]

    def bring_up_to_date(self) -> None:
        if self._read_in is not self.workspace.scope:
            self.reload()

    def reload(self) -> None:
        view, scope, typed = self.view, self.workspace.scope, self.filter
        self._read_in = scope

        def pages() -> Iterator[Page]:
            for page in view.read(scope):
                is_filtered = view.filtered is Filtered.ROWS and typed and len(page.table)
                yield replace(page, rows=matching(TableFacts(page.table), typed)) if is_filtered else page

        stream(self, pages, self.show, failed=lambda words: self.show(message(f"\n{words}")))

    def show(self, page: Page) -> None:
        self.page, had_focus = page, self.has_focus_within or not self.screen.focused
        self._headline.update(text.safe(page.headline), layout=False)
        self.grid_view.show(page.grid, page.table, page.rows, page.start)
        self.show_marks()
        self._arrange()
        if had_focus and self.display:
            self.take_focus()
        self.post_message(self.Changed())

    def _arrange(self) -> None:
        page, grid, is_wide = self.page, self.grid_view, self.app.size.width >= WIDE
        has_table = bool(page.grid.columns)
        self._headline.display = bool(page.headline)
        self._headline.styles.height = 1 + (len(page.headline) > self.app.size.width - 2)
        self._report.display, self._chart.display = bool(page.report), bool(page.chart)
        grid.display = has_table or not page.report
        most = self.app.size.height // _SHORT_TABLE
        grid.styles.height = min(len(grid.rows) + has_table, most) if page.chart or page.report else "1fr"
        previews = is_wide and page.previews
        self._aside.display = bool(page.aside and not previews and (is_wide or page.aside_height))
        self._aside.styles.height = "1fr" if is_wide else page.aside_height
        if self._preview:
            self._preview.display = previews

    def on_resize(self) -> None:
        self._arrange()

    def take_focus(self) -> None:
        self.screen.set_focus(self.grid_view if self.grid_view.display else self._report)

    def on_grid_view_moved(self) -> None:
        """The table says so for each new page too."""
        page, row = self.page, self.grid_view.row if self.page.grid.columns else 0
        self._chart.show(page.chart(row) if page.chart and row is not None else None)
        if self._aside.display:
            self._aside.show(page.aside(row) if page.aside and row is not None else ())
        if report := page.report:
            load(self, lambda: [] if row is None else [*report(row)], self._report.show, "report")
        if page.previews:
            if self._resting:
                self._resting.stop()
            self._resting = self.set_timer(_PAUSE, self._rest_on_well)

    async def _rest_on_well(self) -> None:
        if self.app.size.width < WIDE:
            if self.well and self.screen.is_current:
                read_ahead(self, partial(self.workspace.scope.cache.records, self.well))
            return
        if not self._preview:
            from wells.tui.widgets.well_view import WellView

            self._preview = WellView(self.workspace)
            await self.query_one("#body").mount(self._preview)
            self._arrange()
        if self.well and self.screen.is_current:
            self._preview.show(self.well)
        else:
            self._preview.clear()

    @property
    def well(self) -> str | None:
        """The one under the cursor."""
        view = self.grid_view
        return (
            str(view.table["well"][view.row])
            if "well" in view.table.columns and view.row is not None
            else None
        )

    def come_back(self, well: str) -> None:
        """From the screen of a well, which may not be the one that was opened."""
        if well in self.grid_view.table.columns.get("well", ()):
            self.grid_view.go_to(self.grid_view.table["well"], well)
        self.show_marks()

    def show_marks(self) -> None:
        view, compared = self.grid_view, self.workspace.compared
        names = view.table.columns.get("well", ()) if compared else ()
        view.marked = {row for row, name in enumerate(names) if name in compared}
        view.refresh()

    @property
    def current_table(self) -> Table:
        return self.page.exported or self.grid_view.shown

    @property
    def filter(self) -> str:
        if self.view.filtered in (Filtered.ROWS, Filtered.NOTHING):
            return self._row_filters.get(self.view, "")
        return self.workspace.scope.filter

    def facts(self) -> Facts:
        """Off the interface's thread, since the page may not have been read yet."""
        view, scope, table = self.view, self.workspace.scope, self.page.table
        if view.filtered is not Filtered.ROWS:
            return scope.facts
        return TableFacts(table if table.columns else [*view.read(scope)][-1].table)

    def check_filter(self, typed: str) -> Checked:
        view, scope = self.view, replace(self.workspace.scope, filter=typed)
        rows = matching(self.facts(), typed) if view.filtered is Filtered.ROWS else scope.rows

        def apply() -> None:
            if typed == self.filter:
                return
            if view.filtered is Filtered.ROWS:
                self._row_filters[view] = typed
            elif scope.cache is self.workspace.scope.cache:
                self.workspace.scope = scope  # which already knows its rows
            else:
                self.workspace.scope = replace(self.workspace.scope, filter=typed)
            self.reload()

        return Checked(len(rows), apply)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("open", "compare"):
            return self.well is not None
        return action != "turn" or len(self.views) > 1

    def action_open(self, screen: Literal["well", "decline"]) -> None:
        view = self.grid_view
        self.post_message(
            OpenWell(Tour([*map(view.table["well"].__getitem__, view.rows)], view.cursor), screen)
        )

    def action_compare(self) -> None:
        if self.well:
            self.workspace.compare(self.well)
            self.show_marks()
            self.grid_view.action_move(1)

    def action_turn(self, by: int) -> None:
        self.go_to((self._switcher.place + by) % len(self.views))

    def on_switcher_clicked(self, event: Switcher.Clicked) -> None:
        event.stop()
        self.go_to(event.place)

    def go_to(self, place: int) -> None:
        self._switcher.choose(place)
        self.show(Page("Reading…"))
        self.reload()
