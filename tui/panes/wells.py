"""The table of wells, with the columns that the user chooses."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from wells.store.table import Table, counted
from wells.tui.browsing.facts import DERIVED
from wells.tui.browsing.workspace import Scope, Workspace
from wells.tui.report import data, text
from wells.tui.report.grid import Column, Grid
from wells.tui.widgets.keys import key
from wells.tui.widgets.loading import load

from .base import Pane
from .page import Page, View, message

_WELCOME = """
  This database has no wells yet.

  i   ingest a production or attribute file
  f   look around a simulated sample field, in a database of its own
  ?   all keys
"""


class _Choice(NamedTuple):
    attributes: tuple[str, ...] = ()
    derived: tuple[str, ...] = ()  # keys of DERIVED
    hidden: frozenset[int] = frozenset()  # places among the usual columns


class WellsPane(Pane):
    BINDINGS = [key("o", "columns", "choose columns: attributes, EUR and alerts", "columns")]

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, [View("Wells", self._read)])
        self._choice = _Choice()

    def _read(self, scope: Scope) -> Iterator[Page]:
        """The names come first, then the recent production, and then any columns of slow reports."""
        if not (names := scope.cache.well_names):
            yield message(_WELCOME)
            return
        choice = self._choice
        if not self.page.grid.columns and not scope.filter:
            table = Table({"well": names})
            yield Page(f"{counted(len(names), 'well')}. Reading their production…", table, Grid.of(table))
        if slow := [DERIVED[name].title for name in choice.derived if not scope.cache.has(DERIVED[name])]:
            page = _page(scope, choice._replace(derived=()))
            yield replace(page, headline=f"Working out {', '.join(slow)}…")
        yield _page(scope, choice)

    def action_columns(self) -> None:
        from wells.tui.screens.dialogs import Checklist, Tick

        cache, choice = self.workspace.scope.cache, self._choice

        def offer() -> list[list[Tick]]:
            usual = data.wells_grid(cache.listing()).columns
            return [
                [Tick(each.title, each.meaning, name in choice.derived) for name, each in DERIVED.items()],
                [Tick(name, "attribute", name in choice.attributes) for name in cache.attributes],
                [Tick(each.title, "", place not in choice.hidden) for place, each in enumerate(usual[1:], 1)],
            ]

        def chosen(ticked: list[list[Tick]] | None) -> None:
            if ticked:
                derived, attributes, usual = ticked
                self._choice = _Choice(
                    tuple(each.name for each in attributes if each.is_on),
                    tuple(name for name, each in zip(DERIVED, derived, strict=True) if each.is_on),
                    frozenset(place for place, each in enumerate(usual, 1) if not each.is_on),
                )
                self.reload()

        load(
            self,
            offer,
            lambda groups: self.app.push_screen(Checklist("Columns", groups), chosen),
            "columns",
            holds_keys=True,
        )


def _page(scope: Scope, choice: _Choice) -> Page:
    listing = scope.cache.listing()
    table, grid = scope.cache.kept(choice, lambda: _columns(scope, choice))
    return Page(
        data.field_line(listing, scope.rows), table, grid, scope.rows, previews=any(listing.table["periods"])
    )


def _columns(scope: Scope, choice: _Choice) -> tuple[Table, Grid]:
    cache, facts = scope.cache, scope.facts
    listing, named = cache.listing(), choice.attributes
    if is_bare := not any(listing.table["periods"]):
        named = named or tuple(cache.attributes)  # they are all that there is to see
    attributes = {name: facts.attribute(name) for name in named if name in cache.attributes}
    derived = {name: facts.of_report(DERIVED[name]) for name in choice.derived}
    added = [Column(facts.title(DERIVED[name]), cells) for name, cells in derived.items()]
    added += [Column(text.safe(name), cells) for name, cells in attributes.items()]
    usual = [each for k, each in enumerate(data.wells_grid(listing).columns) if k not in choice.hidden]
    if is_bare:
        usual = [
            replace(each, spare=0) for each in usual if each.title in ("well", "type") and not each.empty
        ]
    elif added:  # which then have the first claim to room
        usual[1:] = [replace(each, spare=each.spare + 1) for each in usual[1:]]
    own = listing.table.columns
    apart = {
        f"attribute:{name}" if name in own | derived else name: cells for name, cells in attributes.items()
    }
    return Table(own | derived | apart), Grid([*usual, *added])
