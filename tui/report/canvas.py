"""The cells of a chart: lines in braille dots, markers, and bands as a shade behind them."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np
from rich.segment import Segment
from rich.style import Style

from wells.store.histories import Array

from .axes import Axis

BAND = "░"  # where there is no colour to shade with
_SHADE = "grey27"
_DOTS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]])


class Canvas:
    def __init__(self, columns: int, rows: int, across: Axis, up: Axis) -> None:
        self.columns, self.rows, self.across, self.up = columns, rows, across, up
        self._dots = np.zeros((rows, columns), int)
        self._signs = np.full((rows, columns), " ")
        self._styles = np.full((rows, columns), "", object)
        self._shaded = np.zeros((rows, 2, columns), bool)  # the upper and the lower half of each cell
        self._crowd = np.ones((rows, columns), int)  # the points that a cell's marker stands for

    def _x(self, x: Array | float) -> Array:
        """In dots, from the left."""
        return self.across.share(x) * (2 * self.columns - 1)

    def _y(self, y: Array) -> Array:
        """In dots, from the top."""
        return np.asarray(((1 - self.up.share(y)) * 4 * self.rows - 0.5).clip(0, 4 * self.rows - 1))

    def _column(self, x: float) -> int:
        return int(np.clip(np.rint(self._x(x)) // 2, 0, self.columns - 1))

    def _seen(self, x: Array, y: Array) -> tuple[Array, Array]:
        seen = np.isfinite(y) & (x > -0.5) & (x < 2 * self.columns - 0.5)
        return np.rint(x[seen]).astype(int), np.rint(y[seen]).astype(int)

    def upright(self, x: float, sign: str, style: str = "") -> None:
        """From top to bottom, behind whatever is drawn later."""
        if self.across.low <= x <= self.across.high:
            self._signs[:, self._column(x)], self._styles[:, self._column(x)] = sign, style

    def along_top(self, first: float, last: float, sign: str, style: str) -> None:
        cells = 0, slice(self._column(first), self._column(last) + 1)
        self._dots[cells], self._signs[cells], self._styles[cells] = 0, sign, style

    def dots(self, x: Array, y: Array, style: str, joined: bool) -> None:
        x, y = self._x(x), self._y(y)
        x, y = self._seen(*(_joined(x, y, 2 * self.columns) if joined else (x, y)))
        cells = y // 4, x // 2
        self._dots[cells], self._styles[cells] = 0, style  # a cell has one colour, so it shows one series
        np.bitwise_or.at(self._dots, cells, _DOTS[y % 4, x % 2])

    def markers(self, x: Array, y: Array, sign: str, style: str) -> None:
        """A cell shows the kind of marker that has most points in it."""
        x, y = self._seen(self._x(x), self._y(y))
        crowd = np.zeros_like(self._crowd)
        np.add.at(crowd, (y // 4, x // 2), 1)
        won = crowd >= self._crowd
        self._crowd[won], self._dots[won], self._signs[won], self._styles[won] = crowd[won], 0, sign, style

    def band(self, x: Array, low: Array, high: Array) -> None:
        middles = np.arange(self.columns) * 2 + 0.5
        top, bottom = (
            np.rint(np.interp(middles, self._x(x), self._y(edge), np.nan, np.nan)) // 2
            for edge in (high, low)
        )
        halves = np.arange(2 * self.rows).reshape(-1, 2, 1)
        self._shaded |= (halves >= top) & (halves <= bottom)

    def segments(self, row: int, has_colour: bool) -> Iterator[Segment]:
        parts = (self._dots[row], self._signs[row], self._styles[row], *self._shaded[row])
        cells = (
            _cell(chr(0x2800 + dots) if dots else sign, style, upper, lower, has_colour)
            for dots, sign, style, upper, lower in zip(*(each.tolist() for each in parts), strict=True)
        )
        for style, run in groupby(cells, key=lambda cell: cell.style):
            yield Segment("".join(cell.text for cell in run), style)


def _cell(sign: str, style: str, upper: bool, lower: bool, has_colour: bool) -> Segment:
    if upper or lower:
        if not has_colour:
            sign, style = (BAND, "dim") if sign == " " else (sign, style)
        elif sign == " " and upper != lower:
            sign, style = "▀" if upper else "▄", _SHADE
        else:
            style += f" on {_SHADE}"
    return Segment(sign, Style.parse(style) if style else None)


def _joined(x: Array, y: Array, width: int) -> tuple[Array, Array]:
    """The points, and dots along the lines between neighbours that are both known."""
    linked = np.flatnonzero(np.isfinite(y[:-1] + y[1:]) & (x[1:] >= 0) & (x[:-1] <= width))
    run, rise = x[linked + 1] - x[linked], y[linked + 1] - y[linked]
    steps = np.ceil(np.maximum(np.abs(run), np.abs(rise))).astype(int).clip(1, 2000)
    line = np.repeat(np.arange(len(linked)), steps)
    along = (np.arange(steps.sum()) - np.repeat(np.cumsum(steps) - steps, steps)) / steps[line]
    return np.append(x, x[linked][line] + along * run[line]), np.append(
        y, y[linked][line] + along * rise[line]
    )
