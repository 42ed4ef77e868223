"""A decline that is being tried on a well: its charts, its parameters and what it comes to."""

from dataclasses import dataclass, replace
from datetime import date

import numpy as np
from rich.text import Text

from wells.modelling.curves.statistics import HIGH, LOW, MIDDLE
from wells.modelling.field.status import Status
from wells.modelling.reports.decline_study import DeclineStudy, Trial
from wells.modelling.reports.detail import WellDetail
from wells.store.cadences import YEAR

from . import text
from .axes import days
from .chart import Chart, Mark, Series
from .events import marks_of
from .life import history_dots, life_chart, outlook_line
from .window import Window

_SHORTEST_AHEAD = 2 * YEAR
_CURVE, _MODEL = "bright_white", "orchid"


@dataclass
class DeclinePlot:
    detail: WellDetail
    study: DeclineStudy
    trial: Trial

    def __post_init__(self) -> None:
        """The view holds the records and half as long again, and the cursor is where the fit begins."""
        life = self.trial.life
        past = days(self.detail.history.periods(0) if self.detail.history else life.days_ahead[:1])
        ahead = max(_SHORTEST_AHEAD, (past[-1] - past[0]) / 2)
        self.window = Window(past, (past[0], past[-1] + ahead))
        if self.detail.history:
            self.window.step(0, start=days([self.first_day or self.study.fitted_from or date.min])[0])

    @property
    def first_day(self) -> date | None:
        """Of the fit's window."""
        return self.trial.own.first_day if self.trial.own else None

    @property
    def last_day(self) -> date | None:
        return self.trial.own.last_day if self.trial.own else None

    @property
    def is_changed(self) -> bool:
        return self.trial.own != self.study.stored.own

    def _marks(self) -> list[Mark]:
        marks = marks_of(self.detail.events)
        if self.first_day:
            marks.insert(
                0, Mark("window", "═", *days([self.first_day, self.last_day or self.study.well.origin]))
            )
        return marks

    def _lines(self) -> list[Series]:
        trial, lines = self.trial, []
        if history := self.detail.history:
            curve = Series("fit", days(trial.life.fit_days), trial.curve, _CURVE, sets_scale=False)
            lines += [replace(history_dots(history), label=""), curve]
        if trial.own:
            model = outlook_line(self.study.model.life)
            lines.append(Series("model", model.x, model.y, _MODEL))
        return [*lines, outlook_line(trial.life)]

    def whole_life(self) -> Chart:
        chart = life_chart(self._lines(), self.detail.units["gas"], self._marks())
        return replace(chart, title=f"Whole life: {chart.title}")

    def records(self) -> Chart:
        chart = life_chart(self._lines(), self.detail.units["gas"], self._marks())
        title = f"{self.window.day} ┊ " * bool(self.window.day) + chart.title
        return replace(chart, title=title, window=self.window.span, cursor=self.window.cursor)

    def against_cumulative(self) -> Chart:
        """Each case ends at its own EUR."""
        life, made, lines = self.trial.life, self.study.produced, []
        if history := self.detail.history:
            so_far = np.nancumsum(history.series["gas"])
            lines.append(replace(history_dots(history), label="", x=so_far + made - so_far[-1]))
        for case, label, style in ((LOW, "P90, P10", "grey58"), (HIGH, "", "grey58"), (MIDDLE, "P50", "")):
            rates = life.ahead[case]
            if (total := np.nansum(rates)) > 0:
                x = made + (np.nancumsum(rates) - rates / 2) / total * life.remaining[case]
                lines.append(Series(label, x, rates, style or text.STYLES["forecast"]))
        return Chart(
            f"{text.with_unit('gas', self.detail.units['gas'], 'day')} against cumulative gas", lines
        )

    def parameters(self, chosen: str) -> Text:
        if not (own := self.trial.parameters):
            return Text("There is no gas to fit. Press = to type a decline.", "dim")
        unit = self.detail.units["gas"]
        line = Text(
            "Yours " if self.trial.own else "Fit " if self.study.fitted_from else "Guess ", no_wrap=True
        )
        for name, value in {
            "qi": text.amount(own.qi * self.study.factor, unit, "day"),
            "Di": f"{text.cell(own.di)} a year",
            "b": f"{own.b:.2f}",
        }.items():
            line.append(f" {name} {value} ", "bold reverse" if name.lower() == chosen else "bold")
        if self.trial.own or not self.study.fit:
            return line.append(f" from {own.start}", "dim")
        return line.append(f" would give {text.cell(float(self.study.fit.eur[MIDDLE]))}")

    def outcome(self) -> Text:
        trial, unit = self.trial, self.detail.units["gas"]
        low, middle, high = trial.eur[[LOW, MIDDLE, HIGH]].tolist()
        line = Text("Model " * (not trial.own) + f"EUR {text.amount(middle, unit)}", "bold", no_wrap=True)
        line.append(f"  P90 {text.cell(low)}  P10 {text.cell(high)}", "not bold")
        if trial.own and (model := self.study.model.eur[MIDDLE]):
            line.append(f"  {middle / model - 1:+z.0%} on the model", "not bold")
        return line

    def standing(self) -> str:
        """What the outlook rests on, and when it ends."""
        trial, life = self.trial, self.trial.life
        left = f"{life.years_left:.1f} years to its {life.ended_by}"
        parts = [
            trial.own.basis.capitalize() if trial.own else "The model's outlook, until you change the fit",
            "" if trial.is_in_force else "not used while it is long shut in",
            "ended, so no reserves"
            if self.detail.status == Status.ENDED
            else left
            if life.years_left
            else "",
        ]
        return " · ".join(filter(None, parts))
