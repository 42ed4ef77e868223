"""The wells that need attention, and why."""

from collections.abc import Iterator
from dataclasses import replace

from wells.store.table import counted
from wells.tui.browsing.workspace import Scope, Workspace
from wells.tui.report import text, watch

from .base import Pane
from .page import Page, View, message


class WatchPane(Pane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, [View("Watch", _read)])


def _read(scope: Scope) -> Iterator[Page]:
    scope.require_production()
    found = scope.cache.watch()
    table, rows = found.table, scope.rows_of(found.table)
    if not rows:
        yield replace(
            message(f"\n  No well{' that meets the filter' * bool(scope.filter)} needs attention."),
            notes=found.notes,
        )
        return
    lost = sum(table["gas_lost"][row] for row in rows)
    parts = [f"{counted(len(rows), 'well')} on the list, {sum(table['new'][row] for row in rows):,} new"]
    parts += [f"gas lost {text.amount(lost, scope.cache.display.name('gas'))}"] * bool(lost)
    yield Page(
        " · ".join(parts),
        table,
        scope.cache.kept("watch grid", lambda: watch.watch_grid(found)),
        rows,
        aside=lambda row: [watch.story(table.take([row]).records()[0])],
        aside_height=3,
        previews=True,
        notes=found.notes,
    )
