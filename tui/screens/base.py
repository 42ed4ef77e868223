"""What the full screens have in common."""

from collections.abc import Callable

from textual.app import ComposeResult
from textual.message import Message
from textual.screen import Screen

from wells.store.table import Table
from wells.tui.browsing.workspace import Tour, Workspace
from wells.tui.widgets.keys import KeyBar, key
from wells.tui.widgets.status_line import StatusLine


class FullScreen(Screen[None]):
    class Wrote(Message):
        """It has changed the database."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace, self.status = workspace, StatusLine()

    def foot(self) -> ComposeResult:
        yield self.status
        yield KeyBar()

    def bring_up_to_date(self) -> None:
        """The data or the units may have changed."""
        raise NotImplementedError

    def leave_then(self, go: Callable[[], object]) -> None:
        """A screen that holds unsaved work asks first."""
        self.app.call_later(go)

    @property
    def current_table(self) -> Table:
        """To export."""
        raise NotImplementedError


class TourScreen(FullScreen):
    """Of one well after another. One screen serves all, since building it takes longer than a read."""

    BINDINGS = [
        key("n", "turn(1)", "next well, or with N the previous one", "next"),
        key("N", "turn(-1)"),
        key("escape,q", "leave", "go back", "back", "Esc"),
    ]
    tour: Tour
    _shown: tuple[str, object] | None = None  # the well, and the cache that it was read from

    def on_screen_resume(self) -> None:
        self.bring_up_to_date()

    def begin(self, tour: Tour) -> None:
        self.tour, self._shown = tour, None
        self.status.clear_message()

    def now_called(self, name: str) -> None:
        """The well may have been renamed since the tour began."""
        if self._shown and self._shown[0] == self.tour.name:
            self.tour.names[self.tour.place], self._shown = name, (name, self._shown[1])

    def bring_up_to_date(self) -> None:
        if (wanted := (self.tour.name, self.workspace.scope.cache)) != self._shown:
            is_another, self._shown = not self._shown or self._shown[0] != self.tour.name, wanted
            self.reload(is_another)

    def reload(self, is_another_well: bool) -> None:
        raise NotImplementedError

    def action_turn(self, by: int) -> None:
        if 0 <= self.tour.place + by < len(self.tour.names):
            self.tour.place += by
            self.status.clear_message()
            self.bring_up_to_date()
        else:
            self.notify(f"This is the {'last' if by > 0 else 'first'} well of the list.")

    def action_leave(self) -> None:
        self.app.pop_screen()
