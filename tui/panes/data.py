"""The log of ingests and edits, and what the one under the cursor set aside."""

from collections.abc import Iterator
from pathlib import Path, PurePath
from typing import Any

import wells
from wells.store import log
from wells.store.table import Result, Table
from wells.tui.browsing.workspace import Scope, Workspace
from wells.tui.report import ingests, views
from wells.tui.report.ingests import LogRow
from wells.tui.screens.dialogs import Confirm
from wells.tui.widgets.keys import key
from wells.tui.widgets.loading import load

from .base import Pane
from .page import Filtered, Page, View, message

_MOST_PREVIEWED, _MOST_LISTED = 50, 100_000


class DataPane(Pane):
    BINDINGS = [
        key("i", "app.ingest", "ingest a file", "ingest"),
        key("u", "undo", "take back the ingest or edit under the cursor", "undo"),
    ]

    def __init__(self, workspace: Workspace) -> None:
        reads = {"Log": _log, "Set aside": self._set_aside}
        super().__init__(workspace, [View(name, read, Filtered.ROWS) for name, read in reads.items()])
        self._entry: LogRow | None = None  # under the log's cursor
        self._newest = 0

    @property
    def _shows_log(self) -> bool:
        return "undone" in self.page.table.columns

    def show(self, page: Page) -> None:
        """The cursor goes to the newest entry that is in force, whenever that is another."""
        super().show(page)
        if self._shows_log:
            table = page.table
            newest = next(
                (n for n, undone in zip(table["id"], table["undone"], strict=True) if not undone), 0
            )
            wanted = self._entry.id if self._entry and newest == self._newest else newest
            self.grid_view.go_to(table["id"], wanted)
            self._newest = newest

    def on_grid_view_moved(self) -> None:
        if self._shows_log:
            row = self.grid_view.row
            self._entry = None if row is None else LogRow.of(self.page.table, row)

    def _set_aside(self, scope: Scope) -> Iterator[Page]:
        if not (entry := self._entry):
            yield message("\n  Choose an ingest in the log.")
            return
        table = _rows_set_aside(entry, _MOST_LISTED, scope.db)
        rest = f"These are the first. All: wells imports --set-aside {entry.id}"
        yield Page(
            _outcome(entry, table),
            table,
            ingests.set_aside_grid(table),
            notes=[rest] * (len(table) == _MOST_LISTED),
        )

    def action_undo(self) -> None:
        if not (self._shows_log and (entry := self._entry)):
            self.notify("Choose an ingest or an edit in the log.")
            return
        db = self.workspace.db

        def done(result: Result) -> None:
            self.notify(result.notes[0])
            self.reload()

        def undo(confirmed: bool | None) -> None:
            if confirmed:
                load(self, lambda: wells.undo(entry.id, db=db), done, "undo")

        if entry.undone:
            self.notify(_outcome(entry, Table({})))
        else:
            self.app.push_screen(Confirm(ingests.undo_question(entry)), undo)


def _log(scope: Scope) -> Iterator[Page]:
    if not len(table := log.imports(db=scope.db).table):
        yield message("\n  Nothing is ingested yet. Press i to ingest a file.")
        return
    table = table.take(range(len(table))[::-1])

    def report(row: int) -> Iterator[Any]:
        entry = LogRow.of(table, row)
        aside = _rows_set_aside(entry, _MOST_PREVIEWED, scope.db)
        yield views.heading(_outcome(entry, aside))
        yield ingests.set_aside_grid(aside)

    shown = [*map(_without_folders, table["files"], table["kind"], strict=True)]
    yield Page("", table, ingests.imports_grid(Table(table.columns | {"files": shown})), report=report)


def _without_folders(files: str, kind: str) -> str:
    return ", ".join(PurePath(each).name for each in files.split(", ")) if kind == "ingest" else files


def _rows_set_aside(entry: LogRow, most: int, db: Path) -> Table:
    return Table({}) if entry.undone else log.set_aside(entry.id, limit=most, db=db).table


def _outcome(entry: LogRow, aside: Table) -> str:
    outcome = "is undone." if entry.undone else "set these aside:" if len(aside) else "set nothing aside."
    return f"{entry.kind.title()} {entry.id} {outcome}"
