"""A well's charts as the app shows them: its records, forecast and alert, and other wells to compare."""

from dataclasses import dataclass, field, replace
from datetime import date
from itertools import cycle
from typing import NamedTuple

import numpy as np

from wells.modelling.field.status import Status
from wells.modelling.reports.detail import WellDetail
from wells.modelling.reports.prospects import Prospects
from wells.store.cadences import MONTHLY
from wells.store.histories import Array, Histories, later
from wells.store.measurements import PHASES, PRESSURES
from wells.store.table import Table, counted
from wells.store.units import AS_REPORTED, per_gas

from . import text
from .axes import days
from .chart import Chart, Mark, Series, stacked
from .events import marks_of
from .forecasts import forecast_series, whole_periods
from .window import Window

_SUSPECT, _EXPECTED = "indian_red1", "bright_white"


class _Panel(NamedTuple):
    name: str
    title: str
    lines: list[Series]
    is_log: bool = False  # whatever the others are


def _first_gas(history: Histories) -> float:
    return float(days(history.periods(0))[np.argmax(history.series["gas"] > 0)])


@dataclass
class WellPlot:
    """Positions are days since 1970, on this well's calendar."""

    detail: WellDetail | None = None
    compared: list[WellDetail] = field(default_factory=list)
    prospects: Prospects | None = None
    log: bool = False
    cumulative: bool = False
    aligned: bool = False  # on first gas
    second: int = 0  # which of the other panels comes under the gas
    most: int = 2  # charts that there is room for
    _window: Window | None = None
    _drawn: list[_Panel] = field(default_factory=list)  # as `charts` last built them

    def show(self, detail: WellDetail | None, compared: list[WellDetail]) -> None:
        if not (self.detail and detail) or self.detail.well.name != detail.well.name:
            self._window = self.prospects = None
        elif self.detail.units != detail.units:
            self.prospects = None
        self.detail, self.compared = detail, [each for each in compared if each.history]
        self._drawn = []

    @property
    def forecast(self) -> Table | None:
        return self.prospects.forecast if self.prospects else None

    @property
    def _past(self) -> Array:
        return days(self.detail.history.periods(0)) if self.detail and self.detail.history else np.zeros(0)

    @property
    def window(self) -> Window:
        stops = np.union1d(self._past, days(self.forecast["date"]) if self.forecast else [])
        stops = stops if len(stops) else np.zeros(1)
        every = np.concatenate([stops, *(self._x(each) for each in self.compared)])
        self._window = self._window or Window(stops, (0, 0))
        self._window.stops, self._window.extent = stops, (every.min(), every.max())
        return self._window

    def step(self, by: int) -> None:
        self.window.step(by, start=self._past.max(initial=0))

    @property
    def _birth(self) -> float:
        if self.detail and self.detail.history:
            return _first_gas(self.detail.history)
        return float(days(self.forecast["date"])[0]) if self.forecast else 0

    def _x(self, well: WellDetail) -> Array:
        assert well.history
        return days(well.history.periods(0)) + self.aligned * (self._birth - _first_gas(well.history))

    @property
    def _per(self) -> str:
        return self.detail.history.cadence.period if self.detail and self.detail.history else MONTHLY.period

    def _values(self, well: WellDetail, name: str) -> Array:
        """Volumes are of this well's period, whatever the other's is."""
        assert well.history
        series, cadence = well.history.series, well.history.cadence
        if name == "ratio":
            return np.asarray(series["water"] / np.where(series["gas"] > 0, series["gas"], np.nan))
        if name in PHASES and self.cumulative:
            return np.where(np.isnan(series[name]), np.nan, np.nancumsum(series[name]))
        if name in PHASES and cadence.period != self._per:
            return well.history.rates[name] * (MONTHLY.days if self._per == MONTHLY.period else 1)
        return series[name]

    def _records(self, detail: WellDetail, name: str, style: str) -> list[Series]:
        styles = zip(self.compared, cycle(text.OTHER_STYLES), strict=False)
        lines = [Series(each.well.name, self._x(each), self._values(each, name), own) for each, own in styles]
        if detail.history:
            lines.append(
                Series(detail.well.name * bool(lines), self._past, self._values(detail, name), style)
            )
        return lines

    def _suspects(self, detail: WellDetail, name: str) -> list[Series]:
        """The readings that are stored, but left out of the line."""
        if not detail.history or (self.cumulative and name in PHASES):
            return []
        table, when = detail.table, days(detail.table["date"])
        rows = [
            row
            for row in np.flatnonzero(table["suspect"] != "")
            if any(
                part.startswith(f"{name}:") or ":" not in part for part in table["suspect"][row].split("; ")
            )
        ]
        return [Series("suspect", when[rows], table[name][rows], _SUSPECT, "×", sets_scale=False)] * bool(
            rows
        )

    def _expected(self, detail: WellDetail) -> list[Series]:
        alert = self.prospects and self.prospects.alert
        if not (alert and detail.history) or (course := alert.expected_gas[0]) is None or self.cumulative:
            return []
        since = np.array(alert.table["since_date"][0], detail.history.cadence.dtype)
        return [Series("expected", days(later(since, np.arange(len(course)))), course, _EXPECTED)]

    def _ahead(self, detail: WellDetail, phase: str) -> list[Series]:
        if not self.forecast or np.isnan(self.forecast[f"{phase}_p50"]).all():
            return []
        if not self.cumulative:
            return [forecast_series(self.forecast, phase, whole_periods(self.forecast))]
        total = (detail.totals[phase] or 0) + np.cumsum(
            self.forecast[f"{phase}_mean"]
        )  # percentiles do not add up
        return [Series("mean forecast", days(self.forecast["date"]), total, text.STYLES["forecast"])]

    def _phase(self, detail: WellDetail, phase: str) -> _Panel:
        unit = detail.units[phase]
        title = (
            text.with_unit(f"cumulative {phase}", unit)
            if self.cumulative
            else text.with_unit(phase, unit, self._per)
        )
        lines = self._records(detail, phase, text.STYLES[phase]) + self._ahead(detail, phase)
        return _Panel(
            phase, title, lines + self._expected(detail) * (phase == "gas") + self._suspects(detail, phase)
        )

    def _operations(self, detail: WellDetail, history: Histories) -> list[_Panel]:
        units, panels = detail.units, []
        known = [name for name, values in history.series.items() if (values > 0).any()]
        if {"gas", "water"} <= {*known}:
            pair = str(units["water"]), str(units["gas"])
            unit, factor = (None, 1) if AS_REPORTED in pair else per_gas(*pair)
            lines = [
                replace(each, y=each.y * factor) for each in self._records(detail, "ratio", "turquoise2")
            ]
            panels.append(
                _Panel("water-gas ratio", text.with_unit("water-gas ratio", unit), lines, is_log=True)
            )
        if gauges := [name for name in PRESSURES if name in known]:
            lines = [
                Series(
                    text.with_unit(name.split("_")[0], units[name]), self._past, history.series[name], style
                )
                for name, style in zip(gauges, text.OTHER_STYLES, strict=False)
            ]
            doubts = [each for name in gauges for each in self._suspects(detail, name)]
            panels.append(_Panel("pressure", "pressure", lines + doubts))
        if "hours_on" in known:
            lines = [Series("", self._past, history.series["hours_on"], "grey70")]
            panels.append(_Panel("hours on", f"hours on per {self._per}", lines))
        return panels

    def _panels(self) -> list[_Panel]:
        """The gas, and then the others in their turn."""
        if not (detail := self.detail) or not (detail.history or self.forecast):
            return []
        phases = [p for p, total in detail.totals.items() if total or p == "gas" or not detail.history]
        gas, *others = (panel for phase in phases if (panel := self._phase(detail, phase)).lines)
        others += self._operations(detail, detail.history) if detail.history else []
        turn = self.second % len(others) if others else 0
        return [gas, *others[turn:], *others[:turn]]

    def _marks(self) -> list[Mark]:
        marks = marks_of(self.detail.events if self.detail else ())
        if alert := self.prospects and self.prospects.alert:
            (onset,) = days(alert.table["since_date"])
            marks.append(Mark("onset", "╎", onset, onset, upright=True))
        return marks

    def charts(self) -> list[Chart]:
        window, marks = self.window, self._marks()
        self._drawn = self._panels()
        charts = [
            Chart(
                panel.title + ", log" * (self.log or panel.is_log),
                panel.lines,
                dates=True,
                log=self.log or panel.is_log,
                window=window.span,
                cursor=window.cursor,
                marks=marks if not place else [each._replace(label="") for each in marks if each.upright],
            )
            for place, panel in enumerate(self._drawn[: self.most])
        ]
        return [self._by_age(each) if self.aligned else each for each in stacked(charts)]

    def _by_age(self, chart: Chart) -> Chart:
        def months(x: Array | float) -> Array:
            return (np.asarray(x) - self._birth) / MONTHLY.days

        left, right = months(np.array(self.window.span))
        return replace(
            chart,
            title=chart.title + ", by months from first gas" * chart.has_x_axis,
            series=[replace(each, x=months(each.x)) for each in chart.series],
            dates=False,
            window=(left, right),
            cursor=None if chart.cursor is None else float(months(chart.cursor)),
            marks=[m._replace(first=float(months(m.first)), last=float(months(m.last))) for m in chart.marks],
        )

    def readout(self) -> str:
        """The values under the cursor, or else what is shown and what more there is."""
        if not (panels := self._drawn):
            return "This well has no production yet." if self.detail and self.prospects else ""
        window = self.window
        if (cursor := window.cursor) is None or not (day := window.day):
            parts = []
            if self.detail and self.detail.status == Status.ENDED:
                parts.append("It has ended, so its forecast counts in no total")
            elif self.forecast and self.prospects:
                parts.append(
                    f"{counted(len(self.forecast), self.prospects.per)} ahead, {self.forecast['method'][-1]}"
                )
            if hidden := panels[self.most :]:
                parts.append(f"p: {', '.join(each.name for each in hidden)}")
            return " · ".join(parts)
        parts = [str(day)]
        for panel in panels[: self.most]:
            parts += (words for line in panel.lines if (words := _reading(panel, line, cursor)))
        return text.safe(" · ".join([*parts, *self._logged(day)]))

    def _logged(self, day: date) -> list[str]:
        assert self.detail
        last, table = MONTHLY.last_day(day) if self._per == MONTHLY.period else day, self.detail.table
        doubts = table["suspect"][table["date"] == np.datetime64(day)] if len(table) else ()
        logged = [each for each in self.detail.events if each.date <= last and day <= each.last_day]
        return [*filter(None, doubts), *(f"{each.kind} {each.note}".strip() for each in logged)]


def _reading(panel: _Panel, line: Series, cursor: float) -> str | None:
    if not len(line.x) or abs(line.x[place := np.abs(line.x - cursor).argmin()] - cursor) > 0.5:
        return None
    name = panel.name if line.low is not None or not line.label else line.label.split(" (")[0]
    words = f"{name} {text.cell(float(line.y[place])) or 'none'}"
    if line.low is None or line.high is None:
        return words
    return f"{words} ({text.cell(float(line.low[place]))} to {text.cell(float(line.high[place]))})"
