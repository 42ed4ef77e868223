"""The first screen: the tabs, and the filter above them."""

from textual.app import ComposeResult
from textual.containers import Container, Horizontal
from textual.widgets import Static

from wells.store.table import Table
from wells.tui.browsing.workspace import Tour, Workspace
from wells.tui.panes.base import OpenWell, Pane
from wells.tui.panes.page import Filtered
from wells.tui.panes.wells import WellsPane
from wells.tui.report import text
from wells.tui.widgets.filter_bar import FilterBar
from wells.tui.widgets.job_bar import JobBar
from wells.tui.widgets.keys import key
from wells.tui.widgets.switcher import Switcher

from .base import FullScreen

TABS = ("Wells", "Types", "Watch", "Outlook", "Models", "Data")


def _new_pane(name: str, workspace: Workspace) -> Pane:
    """The other tabs bring NumPy, which the first screen does without."""
    if name == "Wells":
        return WellsPane(workspace)
    from wells.tui.panes.data import DataPane
    from wells.tui.panes.models import ModelsPane
    from wells.tui.panes.outlook import OutlookPane
    from wells.tui.panes.types import TypesPane
    from wells.tui.panes.watch import WatchPane

    others = dict(zip(TABS[1:], (TypesPane, WatchPane, OutlookPane, ModelsPane, DataPane), strict=True))
    return others[name](workspace)


class MainScreen(FullScreen):
    AUTO_FOCUS = ""
    BINDINGS = [
        key("slash", "filter", "filter, by any text or by conditions such as gas>1000", "filter"),
        key("escape", "clear_filter", "clear the filter", "unfilter", "Esc"),
        key("e", "app.export", "export the table, as it is filtered and sorted", "export"),
        key("u", "app.units", "switch between stored, field and metric units", "units"),
        key("q", "app.quit", "quit", "quit"),
    ]

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.pane = _new_pane("Wells", workspace)
        self.job_bar, self._panes, self._filter_bar = JobBar(), {"Wells": self.pane}, FilterBar()
        self._tabs = Switcher([f"{number} {name}" for number, name in enumerate(TABS, 1)], "tabs")
        self._database = Static(text.safe(workspace.db.name), id="database", markup=False)
        self._tour: Tour | None = None

    def compose(self) -> ComposeResult:
        yield Horizontal(self._tabs, self._database, id="top")
        yield self._filter_bar
        yield Container(self.pane, id="panes")
        yield self.job_bar
        yield from self.foot()

    async def show_tab(self, name: str) -> None:
        self._tabs.choose(TABS.index(name))
        self.pane.display = False
        if name not in self._panes:
            self._panes[name] = _new_pane(name, self.workspace)
            await self.query_one("#panes").mount(self._panes[name])
        self.pane = self._panes[name]
        self.pane.display = True
        self.pane.take_focus()
        self.pane.show_marks()
        self.bring_up_to_date()
        self.on_pane_changed()

    async def start_afresh(self) -> None:
        """For another database, which the tabs' choices may not fit."""
        await self.query_one("#panes").remove_children()
        self._panes.clear()
        await self.show_tab("Wells")

    async def on_switcher_clicked(self, event: Switcher.Clicked) -> None:
        await self.show_tab(TABS[event.place])

    async def on_types_pane_chosen(self) -> None:
        await self.show_tab("Wells")

    def on_pane_changed(self) -> None:
        self.status.show_notes(self.pane.page.notes)
        self._filter_bar.show(self.pane.filter)
        self.pane.bring_up_to_date()  # a slow filter may have come into force after its tab was left
        self.refresh_bindings()

    def on_open_well(self, event: OpenWell) -> None:
        self._tour = event.tour

    def on_screen_resume(self) -> None:
        if self._tour:
            self.pane.come_back(self._tour.name)
        self._tour = None
        self.bring_up_to_date()

    def bring_up_to_date(self) -> None:
        self._database.update(text.safe(self.workspace.db.name))
        self.pane.bring_up_to_date()

    @property
    def current_table(self) -> Table:
        return self.pane.current_table

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if self._filter_bar.has_focus_within:
            return False
        if action == "clear_filter":
            return bool(self.pane.filter)
        return action != "filter" or self.pane.view.filtered is not Filtered.NOTHING

    def action_filter(self) -> None:
        pane = self.pane
        self._filter_bar.open(
            pane.facts, pane.check_filter, pane.view.filtered is not Filtered.WELLS_ON_ENTER
        )

    def action_clear_filter(self) -> None:
        self.action_filter()
        self._filter_bar.action_clear()

    def on_filter_bar_closed(self) -> None:
        if not self.focused:
            self.pane.take_focus()
