"""A well's whole life, on a log scale."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from rich.text import Text

from wells.modelling.curves.statistics import HIGH, LOW, MIDDLE
from wells.store.histories import Array, Histories

from . import text
from .axes import days
from .chart import Chart, Mark, Series

if TYPE_CHECKING:
    from wells.modelling.outlook.whole_life import WholeLife
    from wells.modelling.reports.detail import WellDetail


def fit_line(life: WholeLife, per_period: Array | int = 1) -> Series:
    return Series("fit", days(life.fit_days), life.fit * per_period, sets_scale=False)


def history_dots(history: Histories) -> Series:
    return Series("history", days(history.periods(0)), history.rates["gas"], text.STYLES["gas"], joined=False)


def outlook_line(life: WholeLife) -> Series:
    low, middle, high = np.where(life.ahead > 0, life.ahead, np.nan)[[LOW, MIDDLE, HIGH]]
    # Once the low case has ended, the band reaches down to the limit. Oil may keep P50 going under that.
    low = np.where(np.isnan(low), np.fmin.reduce(middle, initial=life.limit), low)
    return Series("outlook", days(life.days_ahead), middle, text.STYLES["forecast"], None, low, high)


def life_chart(lines: list[Series], unit: str | None, marks: Sequence[Mark]) -> Chart:
    """Of the lines that have any gas, from the first of it to the last."""
    lines = [each for each in lines if (each.y > 0).any()]
    lived = np.concatenate([each.x[each.y > 0] for each in lines] or [np.empty(0)])
    window = (lived.min(), lived.max()) if len(lived) else None
    title = text.with_unit("gas", unit, "day") + ", log"
    return Chart(title, lines, dates=True, log=True, height=14, window=window, marks=marks)


def whole_life(detail: WellDetail, life: WholeLife, marks: list[Mark]) -> Iterator[Any]:
    past = [history_dots(detail.history), fit_line(life)] if detail.history else []
    yield life_chart([*past, outlook_line(life)], detail.units["gas"], marks)
    if life.qi:
        yield Text(f"Fit: qi {text.cell(life.qi)} per day, di {life.di:.3g} a year, b {life.b:.2f}.")
    if life.remaining.any():
        left = [text.cell(each) for each in life.remaining[[MIDDLE, LOW, HIGH]].tolist()]
        yield Text(
            f"Left: {left[0]} (P90 {left[1]}, P10 {left[2]}). Basis: {life.basis}."
            f" It ends in {life.years_left:.1f} years, by its {life.ended_by}."
        )
