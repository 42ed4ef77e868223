"""The app: the keys that work everywhere, slow jobs, messages, and noticing new data."""

import os
from collections import deque
from collections.abc import Iterable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from rich.text import Text
from textual.app import App, SystemCommand
from textual.notifications import SeverityLevel
from textual.screen import ModalScreen, Screen

from wells.store.database import Location, demo_path, locate
from wells.store.units import QUANTITY, Display

from . import jobs
from .browsing.cache import FieldCache
from .browsing.workspace import Scope, Workspace
from .panes.base import WIDE, OpenWell
from .report import text
from .screens.base import FullScreen, TourScreen
from .screens.main import TABS, MainScreen
from .typeahead import KeysInOrder
from .widgets.job_bar import JobBar
from .widgets.keys import key
from .widgets.loading import load

_LOOK_EVERY = 1.0  # seconds between looks at the file's time stamp
_MESSAGES_KEPT = 10


def _well_provider() -> Any:
    from .palette import WellNames

    return WellNames


def _import_well_screens() -> None:
    """Ahead of their use, since they bring NumPy."""
    for name in ("well", "decline"):
        import_module(f"wells.tui.screens.{name}")


class WellsApp(KeysInOrder):
    TITLE = "wells"
    CSS_PATH = "app.tcss"
    HORIZONTAL_BREAKPOINTS = [(0, "narrow"), (WIDE, "wide")]
    COMMANDS = App.COMMANDS | {_well_provider}
    BINDINGS = [
        key("1", "tab('Wells')", "go to a tab", shown_as=f"1 to {len(TABS)}"),
        *(key(str(number), f"tab('{name}')") for number, name in enumerate(TABS[1:], 2)),
        key("e", "export", "export the table"),
        key("u", "units", "switch between stored, field and metric units"),
        key("i", "ingest", "ingest a file"),
        key("t", "train", "adapt the forecaster to this field"),
        key("b", "backtest", "measure accuracy beside the baselines"),
        key("c", "cluster", "cluster the wells, and train the classifier"),
        key("x", "cancel", "cancel the running job"),
        key("f", "sample", "open the sample field, or go back to your own"),
        key("ctrl+p", "command_palette", "go to a well, or find a command", "go to", "^p"),
        key("exclamation_mark", "notes", "read the notes and the last messages", shown_as="!"),
        key("question_mark", "help", "this help", "help", "?"),
    ]

    def __init__(self, db: Location = None) -> None:
        super().__init__()
        self.animation_level = "none"  # every frame costs over SSH
        self.console.no_color = self.no_color  # so that charts know to draw bands without it
        self._own_db = locate(db)
        self.workspace = Workspace(Scope(FieldCache(self._own_db)))
        self._stamp = self._file_stamp()
        self._said = deque[str](maxlen=_MESSAGES_KEPT)
        self._tour_screens: dict[str, TourScreen] = {}

    def get_default_screen(self) -> MainScreen:
        self.main = MainScreen(self.workspace)
        return self.main

    def on_mount(self) -> None:
        self.set_interval(_LOOK_EVERY, self._look_around)
        self.set_timer(1, partial(self.run_worker, _import_well_screens, thread=True))
        self.main.bring_up_to_date()

    @property
    def _front(self) -> FullScreen:
        """The screen that is seen, if only behind a dialog."""
        return next(each for each in reversed(self.screen_stack) if isinstance(each, FullScreen))

    def notify(self, message: str, *, severity: SeverityLevel = "information", **_: Any) -> None:
        """In the status line, since a toast would cover data."""
        self._said.appendleft(message)
        self._front.status.say(message, is_error=severity == "error")

    def action_notes(self) -> None:
        from .screens.dialogs import Reader

        lines = Text()
        for title, parts in (("Notes", self._front.status.notes), ("Messages, newest first", self._said)):
            if parts:
                lines.append(f"{title}\n", "bold underline")
                lines.append("".join(f"{text.safe_lines(each)}\n\n" for each in parts))
        lines.rstrip()
        self.push_screen(Reader("Notes", lines or Text("There is nothing to add.")))

    def action_help(self) -> None:
        from .screens.dialogs import help_on

        self.push_screen(help_on(self.screen))

    async def action_quit(self) -> None:
        from .screens.dialogs import Confirm

        if job := self.main.job_bar.running:
            question = Confirm(f"{job} is still running. Stop it, and quit?")
            self.push_screen(question, lambda yes: self._front.leave_then(self.exit) if yes else None)
        else:
            self._front.leave_then(self.exit)

    def action_tab(self, name: str) -> None:
        async def go() -> None:
            while len(self.screen_stack) > 1:
                self.pop_screen()
            await self.main.show_tab(name)

        self._front.leave_then(go)

    def on_open_well(self, event: OpenWell) -> None:
        name = event.screen
        if name not in self._tour_screens:
            from .screens.decline import DeclineScreen
            from .screens.well import WellScreen

            self._tour_screens[name] = (WellScreen if name == "well" else DeclineScreen)(self.workspace)
            self.install_screen(self._tour_screens[name], name)
        screen = self._tour_screens[name]

        def go() -> None:
            while screen in self.screen_stack[:-1]:
                self.pop_screen()
            screen.begin(event.tour)
            if self.screen is screen:
                screen.bring_up_to_date()
            else:
                self.push_screen(name)

        self._front.leave_then(go)

    def _file_stamp(self) -> int:
        db = self.workspace.db
        return db.stat().st_mtime_ns if db.exists() else 0

    def _reopen(self, units: str | None) -> None:
        self.workspace.reopen(units)
        self._stamp = self._file_stamp()
        self._front.bring_up_to_date()

    def _look_around(self) -> None:
        if not self.is_running:  # the timer outlives the screens
            return
        if not self.is_headless and not os.isatty(0):  # the terminal went away without a hang-up
            os._exit(1)
        if self._file_stamp() != self._stamp:
            self._reopen(self.workspace.scope.cache.units)

    def on_full_screen_wrote(self) -> None:
        self._look_around()

    def action_units(self) -> None:
        cache = self.workspace.scope.cache

        def switch(display: Display) -> None:
            self._reopen(display.system)
            names = {kind: display.name(field) for field, kind in QUANTITY.items() if field in display.stored}
            listed = ", ".join(f"{kind} in {name}" for kind, name in names.items() if kind != "time")
            remark = " The filter is read in these too." * bool(set("<>") & set(self.workspace.scope.filter))
            self.notify(f"{(display.system or 'stored').title()} units: {listed or 'none yet'}.{remark}")

        load(
            self._front,
            lambda: Display(cache.display.stored, cache.display.next_system),
            switch,
            "units",
            holds_keys=True,
        )

    def action_export(self) -> None:
        from .screens import forms

        def done(path: Path | None) -> None:
            if path:
                self.notify(f"Wrote {path.absolute()}")

        if len(table := self._front.current_table):
            self.push_screen(forms.export(self.workspace.db, table), done)
        else:
            self.notify("There are no rows to export here.")

    def _start(self, title: str, job: jobs.Job | None) -> None:
        if job:
            self.main.status.clear_message()
            self.main.job_bar.start(title, job)
            if self._front is not self.main:
                self.notify(f"{title} has begun.")

    def _ask(self, title: str, form: ModalScreen[jobs.Job]) -> None:
        if self.main.job_bar.running:
            self.notify("Another job is running. Press x to cancel it.", severity="error")
        else:
            self.push_screen(form, partial(self._start, title))

    def action_ingest(self) -> None:
        from .screens.ingest import IngestDialog

        self._ask("Ingest", IngestDialog(self.workspace.db))

    def action_train(self) -> None:
        from .screens import forms

        self._ask("Training", forms.train(self.workspace.db))

    def action_backtest(self) -> None:
        from .screens import forms

        cache = self.workspace.scope.cache
        load(
            self._front,
            lambda: cache.attributes,
            lambda names: self._ask("Backtest", forms.backtest(cache.db, names)),
            "form",
            holds_keys=True,
        )

    def action_cluster(self) -> None:
        from .screens import forms

        cache = self.workspace.scope.cache
        offer = partial(cache.of_field, "clusterable", forms.Clusterable.of)
        load(
            self._front,
            offer,
            lambda found: self._ask("Clustering", forms.cluster(cache.db, found)),
            "form",
            holds_keys=True,
        )

    def action_cancel(self) -> None:
        if self.main.job_bar.running:
            self.main.job_bar.cancel()
            half_done = " The steps that it had finished are stored, so run it again for the rest."
            self.notify("Cancelled." + half_done * self.main.job_bar.has_stored)

    def on_job_bar_ended(self, event: JobBar.Ended) -> None:
        if event.error:
            self.notify(f"{event.title} failed: {event.error}", severity="error")
        else:
            self.notify("\n".join(event.notes))
        self._look_around()

    async def action_sample(self) -> None:
        if self._front is not self.main:
            return
        db = demo_path() if self.workspace.db == self._own_db else self._own_db
        self.workspace.scope, self.workspace.compared = Scope(FieldCache(db)), []
        self._stamp = self._file_stamp()
        await self.main.start_afresh()
        if not db.exists() and db == demo_path() and not self.main.job_bar.running:
            self._start("The sample field", jobs.demo)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        if isinstance(screen, ModalScreen):
            return
        for name in TABS:
            yield SystemCommand(f"Go to {name}", "Open this tab", partial(self.action_tab, name))
        yield SystemCommand("Ingest", "Preview and store a file", self.action_ingest)
        yield SystemCommand("Export", "Write the current table to a file", self.action_export)
        yield SystemCommand("Units", "Switch between stored, field and metric units", self.action_units)
        yield SystemCommand("Train", "Adapt the forecaster to this field", self.action_train)
        yield SystemCommand("Backtest", "Measure accuracy beside the baselines", self.action_backtest)
        yield SystemCommand("Cluster", "Sort the wells into types", self.action_cluster)
        yield SystemCommand("Cancel", "Stop the running job", self.action_cancel)
        yield SystemCommand("Sample field", "Open the simulated field, or go back", self.action_sample)
        yield SystemCommand("Keys", "List the keys that work here", self.action_help)
        yield SystemCommand("Theme", "Change the colours", self.action_change_theme)
        yield SystemCommand("Quit", "Leave the app", self.action_quit)
