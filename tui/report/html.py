"""A view as one HTML page, which needs no other file and runs no script."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from typing import Any

import numpy as np
from rich.console import Console
from rich.style import Style
from rich.text import Text

from wells.store.histories import Array

from . import text
from .axes import Axis
from .chart import Chart, Mark, Series
from .grid import Grid

_HEAD = """<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>wells</title><style>
body { font: 14px/1.4 system-ui, sans-serif; color: #222; background: #fff; max-width: 72em; margin: 2em }
h2 { font-size: 1.1em; margin: 1.6em 0 .4em } p, pre { margin: .3em 0 } figure { margin: 1em 0 }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; margin: .5em 0 }
th, td { padding: .2em .6em; text-align: left; vertical-align: top; border-bottom: 1px solid #ddd }
.number { text-align: right } .short { white-space: pre } .note { color: #666 } svg { max-width: 100% }
</style></head><body>
"""
_WIDTH, _HEIGHT, _LEFT, _BELOW, _EDGE = 800, 240, 80, 24, 10  # of a chart, in pixels
_LONGEST_UNBROKEN = 24  # letters in a cell


def page(parts: Iterable[Any], notes: Sequence[str]) -> Iterator[str]:
    yield _HEAD
    for part in parts:
        yield from _part(part)
    yield from (f'<p class="note">{escape(text.safe_lines(note))}</p>\n' for note in notes)
    yield "</body></html>\n"


def _part(part: Any) -> Iterator[str]:
    if isinstance(part, Grid):
        yield from _table(part) if len(part) else ()
    elif isinstance(part, Chart):
        yield from _figure(part)
    elif isinstance(part, Text | str):
        yield _paragraph(Text(part) if isinstance(part, str) else part)
    else:
        yield f"<pre>{escape(''.join(each.text for each in Console(width=100).render(part)))}</pre>\n"


def _paragraph(words: Text) -> str:
    style, content = Style.parse(str(words.style)), escape(words.plain.strip())
    if style.bold:
        return f'<h2 style="color:{_colour(str(style))}">{content}</h2>\n'
    return f"<p>{content}</p>\n" if content else ""


def _table(grid: Grid) -> Iterator[str]:
    columns = [each for each in grid.columns if not (each.spare and each.empty)]
    kinds = [
        "number" if each.is_numeric else "short" if each.natural_width <= _LONGEST_UNBROKEN else "long"
        for each in columns
    ]

    def row(tag: str, cells: Iterable[str]) -> str:
        each = (
            f'<{tag} class="{kind}">{escape(cell)}</{tag}>' for kind, cell in zip(kinds, cells, strict=True)
        )
        return f"<tr>{''.join(each)}</tr>\n"

    yield "<table>" + row("th", (each.title for each in columns))
    yield from (row("td", (each.content(index) for each in columns)) for index in range(len(grid)))
    yield "</table>\n"


def _colour(style: str) -> str:
    colour = Style.parse(style).color
    return "#222" if not colour or colour.is_default else colour.get_truecolor().hex


def _figure(chart: Chart) -> Iterator[str]:
    legend = (
        f' <span style="color:{_colour(each.style)}">{escape(each.legend)}</span>'
        for each in chart.series
        if each.label
    )
    yield f"<figure><figcaption><b>{escape(text.safe(chart.title))}</b>{''.join(legend)}</figcaption>\n"
    if ranges := chart.ranges():
        yield f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" width="{_WIDTH}" font-size="11" fill="#666">\n'
        drawing = _Drawing(*ranges)
        yield from drawing.axes()
        for each in chart.series:
            yield from drawing.series(each)
        yield from map(drawing.mark, chart.marks_within(ranges[0]))
        yield "</svg>"
    yield "</figure>\n"


class _Drawing:
    def __init__(self, across: Axis, up: Axis) -> None:
        self.across, self.up = across, up

    def x(self, values: Array | float) -> Array:
        return np.asarray(_LEFT + self.across.share(values) * (_WIDTH - _LEFT - 3 * _EDGE)).round(1)

    def y(self, values: Array | float) -> Array:
        height = _HEIGHT - _BELOW - _EDGE
        return np.asarray(_EDGE + (1 - self.up.share(values).clip(0, 1)) * height).round(1)

    def axes(self) -> Iterator[str]:
        for value, name in self.up.ticks(6):
            yield f'<path d="M{_LEFT} {self.y(value)}H{_WIDTH - 3 * _EDGE}" stroke="#ddd"/>'
            yield f'<text x="{_LEFT - 6}" y="{self.y(value)}" dy="4" text-anchor="end">{name}</text>\n'
        for value, name in self.across.ticks(8):
            yield f'<text x="{self.x(value)}" y="{_HEIGHT - 6}" text-anchor="middle">{name}</text>\n'

    def mark(self, mark: Mark) -> str:
        left, right = self.x(np.clip([mark.first, mark.last], self.across.low, self.across.high))
        shade = f'<path d="M{left} {_EDGE}H{right + 1}V{_HEIGHT - _BELOW}H{left}z" fill="teal" opacity=".3"/>'
        return f'{shade}<text x="{left}" y="{_EDGE}" fill="teal">{escape(mark.label)}</text>\n'

    def series(self, series: Series) -> Iterator[str]:
        x, y, colour = self.x(series.x), self.y(series.heights(self.up.log)), _colour(series.style)
        known = np.flatnonzero(np.isfinite(x + y))
        if series.marker or not series.joined:
            sign = f'fill="{colour}" text-anchor="middle" dy="4">{escape(series.marker or "·")}</text>'
            yield from (f'<text x="{x[k]}" y="{y[k]}" {sign}' for k in known)
            return
        for run in np.split(known, np.flatnonzero(np.diff(known) > 1) + 1):
            if series.low is not None and series.high is not None:
                top, bottom = self.y(series.high[run]), self.y(series.low[run])
                outline = f"{_points(x[run], top)} {_points(x[run][::-1], bottom[::-1])}"
                yield f'<polygon points="{outline}" fill="{colour}" opacity=".2"/>\n'
            yield f'<polyline points="{_points(x[run], y[run])}" stroke="{colour}" fill="none"/>\n'


def _points(x: Array, y: Array) -> str:
    return " ".join(f"{one},{other}" for one, other in zip(x, y, strict=True) if np.isfinite(other))
