"""The outlook: totals through time, ultimate recovery and type curves."""

import threading
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import wells
from wells.modelling.field import columns
from wells.modelling.field.field import Field
from wells.modelling.outlook.outlook import Outlook
from wells.modelling.records import snapshots
from wells.modelling.reports.course import Course, Reach, course
from wells.store import attributes
from wells.tui.browsing.workspace import Scope, Workspace
from wells.tui.report import course as views
from wells.tui.report import recovery, text, type_curves
from wells.tui.screens.form import Form
from wells.tui.widgets.fields import Picker
from wells.tui.widgets.keys import key
from wells.tui.widgets.loading import in_turn, load

from .base import Pane
from .page import Filtered, Page, View

_HORIZONS = {
    "90 days": Reach("day", 180, 90),
    "1 year": Reach("month", 24, 12),
    "2 years": Reach("month", 36, 24),
    "5 years": Reach("month", 60, 60),
    "10 years": Reach("month", 120, 120),
}
_NO_SNAPSHOT = "(none)"


class _Options(NamedTuple):
    horizon: str = "2 years"
    by: str = "field"
    phase: str = "gas"
    snapshot: str | None = None


class OutlookPane(Pane):
    BINDINGS = [
        key("o", "options", "choose the horizon, grouping, phase and a snapshot", "options"),
        key("h", "horizon", "next horizon", "horizon"),
    ]

    def __init__(self, workspace: Workspace) -> None:
        turn = threading.Lock()

        def view(title: str, read: Callable[[Scope], Iterator[Page]]) -> View:
            def checked(scope: Scope) -> Iterator[Page]:
                scope.require_production()
                return in_turn(turn, read(scope))

            return View(title, checked, Filtered.WELLS_ON_ENTER)

        self._over_time = view("Chart", self._totals), view("Periods", self._periods)
        super().__init__(
            workspace, [*self._over_time, view("EUR", self._eur), view("Type curves", self._curves)]
        )
        self._options = _Options()

    def reload(self) -> None:
        self.show(Page("Working it out…"))
        super().reload()

    def _course(self, scope: Scope) -> tuple[Course, _Options]:
        horizon, by, _, snapshot = options = self._options
        found = scope.cache.of_field(
            (horizon, by, snapshot, scope.where),
            lambda field: course(Outlook(field), by, _HORIZONS[horizon], snapshot),
            scope.where,
        )
        return found, options

    def _totals(self, scope: Scope) -> Iterator[Page]:
        found, options = self._course(scope)
        summary = views.summary(found, options.phase, options.snapshot)
        yield Page(
            _headline(scope, options),
            summary,
            views.summary_grid(summary),
            chart=partial(views.chart, found, options.phase, options.snapshot),
            exported=found.table,
            notes=found.notes,
        )

    def _periods(self, scope: Scope) -> Iterator[Page]:
        found, options = self._course(scope)
        yield Page(
            _headline(scope, options),
            found.table,
            views.periods_grid(found, options.phase),
            start=found.past,
            notes=found.notes,
        )

    def _eur(self, scope: Scope) -> Iterator[Page]:
        by = self._options.by
        found = scope.cache.eur(None if by == "field" else by, scope.where)
        total = found.totals.records()[-1]
        left, whole = (
            text.amount(total[f"gas_{each}_mean"], total["gas_unit"]) for each in ("remaining", "eur")
        )
        yield Page(
            f"Gas left {left}, of {whole}, as sums of means",
            found.table,
            recovery.recovery_grid(found.table),
            previews=by == "field",
            notes=found.notes,
        )

    def _curves(self, scope: Scope) -> Iterator[Page]:
        by, cache = self._options.by, scope.cache
        found = cache.kept(
            ("type curves", by, scope.where),
            lambda: wells.type_curves(
                by=None if by == "field" else by, where=scope.where, units=cache.units, db=cache.db
            ),
        )
        chart = type_curves.chart(found)
        yield Page(
            "How wells produce, month by month of their lives",
            found.table,
            type_curves.grid(found),
            chart=lambda _: chart,
            notes=found.notes,
        )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "horizon":
            return self.view in self._over_time
        return super().check_action(action, parameters)

    def _choose(self, options: _Options | None) -> None:
        if options:
            self._options = options
            self.reload()

    def action_horizon(self) -> None:
        names = [*_HORIZONS]
        self._choose(
            self._options._replace(horizon=names[(names.index(self._options.horizon) + 1) % len(names)])
        )

    def action_options(self) -> None:
        cache = self.workspace.scope.cache
        load(
            self, lambda: cache.of_field("outlook offers", _Offers.of), self._ask, "options", holds_keys=True
        )

    def _ask(self, offers: _Offers) -> None:
        now = self._options
        horizon = Picker(
            "Horizon", "How far ahead. About as much history is shown.", [*_HORIZONS], now.horizon
        )
        by = Picker(
            "Group by", "The whole field, a fact of the wells, or an attribute.", offers.groupings, now.by
        )
        phase = Picker("Phase", "Of the chart and the periods.", offers.phases, now.phase)
        hint = "A frozen outlook to compare with. `wells snapshot NAME` takes one."
        frozen = Picker("Snapshot", hint, [_NO_SNAPSHOT, *offers.snapshots], now.snapshot)

        def read() -> _Options:
            return _Options(
                horizon.value, by.value, phase.value, None if frozen.value == _NO_SNAPSHOT else frozen.value
            )

        self.app.push_screen(Form("Outlook", [horizon, by, phase, frozen], read, "shows"), self._choose)


class _Offers(NamedTuple):
    groupings: list[str]
    phases: list[str]
    snapshots: list[str]  # newest first

    @classmethod
    def of(cls, field: Field) -> _Offers:
        numeric = attributes.numeric_names(field.connection)
        named = [name for name in attributes.names(field.connection) if name not in numeric]
        groupings = ["field", *(name for name in columns.VALUES if name != "type" or field.types)]
        groupings += [f"attribute:{name}" if name in groupings else name for name in named]
        phases = [phase for phase in field.display.phases if phase == "gas" or phase in field.display.stored]
        return cls(groupings, phases, [card.name for card in snapshots.cards(field.connection)][::-1])


def _headline(scope: Scope, options: _Options) -> str:
    parts = [
        f"{text.with_unit(options.phase, scope.cache.display.name(options.phase))}, {options.horizon} ahead"
    ]
    parts += [f"by {options.by}"] * (options.by != "field")
    parts += [f"against {options.snapshot}"] * bool(options.snapshot)
    return " · ".join([*parts, "band P90 to P10"])
