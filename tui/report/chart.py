"""Line and scatter charts in braille dots, with date axes, a log scale, a band and true gaps.

plotext can draw these too, but importing it takes a third of a second.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from rich.cells import set_cell_size
from rich.console import Console, ConsoleOptions
from rich.segment import Segment
from rich.style import Style
from rich.text import Text

from wells.store.histories import Array

from . import axes, text
from .canvas import BAND, Canvas

MARK_STYLE = "cyan"
_MARGIN = 7  # for the y labels, unless they need more
# A log scale ends this many times under the lowest twentieth of a series, so that strays do not flatten it.
_LOG_MARGIN, _STRAY = 2, 0.05


@dataclass(frozen=True)
class Series:
    """A line, broken at NaN; or with `marker`, points. `low` and `high` shade a band.

    A log scale has no place for zeros, so they are gaps.
    """

    label: str
    x: Array
    y: Array
    style: str = ""
    marker: str | None = None
    low: Array | None = None
    high: Array | None = None
    joined: bool = True  # or else dots
    sets_scale: bool = True  # or else what lies outside the chart is drawn at its edge

    @property
    def legend(self) -> str:
        sign = self.marker or ("━" if self.joined else "⠔")
        return f"{sign}{BAND * (self.low is not None)} {text.safe(self.label)}"

    def heights(self, log: bool) -> Array:
        return np.where(self.y > 0, self.y, np.nan) if log else self.y


class Mark(NamedTuple):
    """A sign along the top of a chart, from one x to another; or with `upright`, down the chart."""

    label: str
    sign: str
    first: float
    last: float
    upright: bool = False


class _Scale(NamedTuple):
    axis: axes.Axis
    labels: list[str]  # for each row from the top, and most are empty
    margin: int


@dataclass
class Chart:
    title: str
    series: list[Series] = field(default_factory=list)
    height: int = 12
    dates: bool = False  # x is days since 1970
    log: bool = False
    from_zero: bool = True
    window: tuple[float, float] | None = None
    cursor: float | None = None
    marks: Sequence[Mark] = ()
    has_x_axis: bool = True
    margin: int = _MARGIN  # the least

    def marks_within(self, across: axes.Axis) -> list[Mark]:
        return [each for each in self.marks if each.first <= across.high and each.last >= across.low]

    def key_to_marks(self, across: axes.Axis) -> str:
        labelled = (each for each in self.marks_within(across) if each.label)
        return "  ".join(dict.fromkeys(f"{each.sign} {each.label}" for each in labelled))

    def ranges(self) -> tuple[axes.Axis, axes.Axis] | None:
        xs = np.concatenate([each.x for each in self.series] or [np.empty(0)])
        if not np.isfinite(xs).any():
            return None
        left, right = self.window or (np.nanmin(xs), np.nanmax(xs))
        edges = [
            y[(each.x >= left) & (each.x <= right) & np.isfinite(y) & ((y > 0) | (not self.log))]
            for each in self.series
            for y in (each.y, each.high, None if self.from_zero else each.low)
            if y is not None and each.sets_scale
        ]
        if not (edges := [each for each in edges if len(each)]):
            return None
        bottom, top = min(map(np.min, edges)), max(map(np.max, edges))
        if self.log:
            bottom = max(bottom, min(np.quantile(each, _STRAY) for each in edges) / _LOG_MARGIN, top / 1e5)
        elif self.from_zero:
            bottom = min(0, bottom)
        return axes.Axis(left, right, dates=self.dates), axes.Axis(bottom, top, log=self.log)

    def _scale(self, up: axes.Axis) -> _Scale:
        rows = max(2, self.height - 1 - 2 * self.has_x_axis)
        up, labels = up.on_rows(rows)
        return _Scale(
            up,
            [labels.get(row, "") for row in range(rows)][::-1],
            max(self.margin, *map(len, labels.values()), 0),
        )

    def share_at(self, column: int, width: int) -> float:
        """How far along the x axis a column of the terminal lies."""
        margin = self._scale(ranges[1]).margin if (ranges := self.ranges()) else 0
        return (column - margin - 1) / max(1, width - margin - 2)

    def _heading(self, width: int, key: str) -> Text:
        heading = Text(text.safe(self.title), "bold", no_wrap=True)
        for legend, style in {each.legend: each.style for each in self.series if each.label}.items():
            heading.append(f"  {legend}", f"not bold {style}")
        heading.append(f"  {key}" if key else "", f"not bold {MARK_STYLE}")
        heading.truncate(width, overflow="ellipsis")
        return heading

    def _draw(self, canvas: Canvas) -> None:
        marks = self.marks_within(canvas.across)
        for mark in (each for each in marks if each.upright):
            canvas.upright(mark.first, mark.sign, MARK_STYLE)
        if self.cursor is not None:
            canvas.upright(self.cursor, "┊")
        for each in self.series:
            if each.low is not None and each.high is not None:
                canvas.band(each.x, each.low, each.high)
            if each.marker:
                canvas.markers(each.x, each.y, each.marker, each.style)
            else:
                canvas.dots(each.x, each.heights(self.log), each.style, each.joined)
        for mark in (each for each in marks if not each.upright):
            canvas.along_top(mark.first, mark.last, mark.sign, MARK_STYLE)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Segment | Text]:
        ranges = self.ranges()
        yield self._heading(options.max_width, self.key_to_marks(ranges[0]) if ranges else "")
        if ranges is None:
            yield Text("  nothing to draw", "dim")
            return
        across, scale = ranges[0], self._scale(ranges[1])
        margin = scale.margin
        canvas = Canvas(max(4, options.max_width - margin - 1), len(scale.labels), across, scale.axis)
        self._draw(canvas)
        has_colour = console.color_system in ("256", "truecolor") and not console.no_color
        faint = Style(dim=True)
        for row, label in enumerate(scale.labels):
            yield Segment(label.rjust(margin) + ("┤" if label else "│"), faint)
            yield from canvas.segments(row, has_colour)
            yield Segment.line()
        for line in _x_axis(across, canvas.columns, margin) if self.has_x_axis else ():
            yield Segment(set_cell_size(line, options.max_width).rstrip(), faint)
            yield Segment.line()


def stacked(charts: Sequence[Chart]) -> list[Chart]:
    """One above the other, in line, over the x axis of the last."""
    scales = [ranges[1] for each in charts if (ranges := each.ranges())]
    widest = [end for up in scales for end in ((10 * up.high, up.low) if up.log else (2 * up.high,))]
    margin = max([_MARGIN, *(len(text.cell(float(end))) for end in widest)])
    return [replace(each, margin=margin, has_x_axis=each is charts[-1]) for each in charts]


def _x_axis(axis: axes.Axis, columns: int, margin: int) -> tuple[str, str]:
    rule, names = ["─"] * columns, ""
    for at, name in axis.ticks(max(2, columns // 12)):
        column = min(columns - 1, int(axis.share(at) * columns))
        start = min(margin + 1 + column - len(name) // 2, margin + 1 + columns - len(name))
        if start > len(names):
            rule[column], names = "┬", names.ljust(start) + name
    return " " * margin + "└" + "".join(rule), names
