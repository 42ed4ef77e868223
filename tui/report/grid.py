"""Aligned columns that fit the terminal. A row is formatted only when it is shown.

Rich's own table measures every cell first, which takes seconds for a large field.
"""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from rich.cells import cell_len, set_cell_size
from rich.console import Console, ConsoleOptions
from rich.segment import Segment
from rich.style import Style

from wells.store.table import Table

from . import text

GAP = 2
_NARROWEST = 14  # for text that has to be cut


def cut(content: str, width: int) -> str:
    """Padded or shortened to this many cells."""
    return (
        set_cell_size(content, width)
        if cell_len(content) <= width
        else set_cell_size(content, width - 1) + "…"
    )


@dataclass(eq=False)
class Column:
    """`values` are what the column sorts by. Columns of higher `spare` are dropped first."""

    title: str
    values: Sequence[Any]
    spare: int = 0
    show: Callable[[int], str] | None = None  # a row's text, if not just its value
    width: int | None = None
    style: str | None = None
    decimals: int | None = None

    @cached_property
    def _numbers(self) -> list[float]:
        first = next((value for value in self.values if value is not None), None)
        if self.show or isinstance(first, bool) or not isinstance(first, int | float):
            return []
        return sorted(
            abs(value) for value in self.values if isinstance(value, int | float) and value == value
        )

    @cached_property
    def _decimals(self) -> int | None:
        """The same for all rows; or None where they differ so much in size that each needs its own."""
        if self.decimals is not None:
            return self.decimals
        sizes = [value for value in self._numbers if value]
        if not sizes:
            return 0
        usual, small = (text.decimals_for(sizes[len(sizes) // part]) for part in (2, 10))
        decimals = max(usual, min(small - 1, usual + 2))
        while decimals and all(round(value, decimals - 1) == value for value in sizes):
            decimals -= 1  # no zeros that the data do not have
        is_too_fine = decimals and sizes[-1] * 10**decimals >= 1e5
        return (None if usual else 0) if is_too_fine else decimals

    @cached_property
    def natural_width(self) -> int:
        if self.width is not None:
            return max(self.width, cell_len(self.title))
        if self._numbers:
            ends = (next(filter(None, self._numbers), 0), self._numbers[-1])
            widest = max(len(text.cell(each, self._decimals)) for each in ends) + any(
                v < 0 for v in self.values if v
            )
        elif not self.show and all(type(each) is str and each.isascii() for each in self.values):
            widest = max(map(len, self.values), default=0)  # many times as quick as measuring cells
        else:
            cells = (
                set(map(self.show, range(len(self.values))))
                if self.show
                else map(text.cell, set(self.values))
            )
            widest = max(map(cell_len, cells), default=0)
        return max(widest, cell_len(self.title))

    @property
    def is_numeric(self) -> bool:
        return bool(self._numbers)

    @property
    def is_text(self) -> bool:
        return self.width is None and not self._numbers

    @property
    def empty(self) -> bool:
        return all(value is None or value is False for value in self.values)

    def fitted(self, content: str, width: int) -> str:
        if (room := width - (len(content) if content.isascii() else cell_len(content))) >= 0:
            return " " * room + content if self._numbers else content + " " * room
        # Names tend to differ at the end, so theirs is cut in the middle.
        tail = content[-(width // 4) :] if width > 8 and self.title in ("well", "file", "files") else ""
        return cut(content, width - cell_len(tail)) + tail

    def content(self, row: int) -> str:
        if self.show:
            return self.show(row)
        return text.cell(self.values[row], self._decimals if self._numbers else None)

    def cell(self, row: int, width: int) -> str:
        return self.fitted(self.content(row), width) + " " * GAP

    def segment(self, row: int, width: int) -> Segment:
        value = self.values[row]
        style = self.style or (text.STYLES.get(value) if isinstance(value, str) else None)
        return Segment(self.cell(row, width), Style.parse(style) if style else None)


Layout = list[tuple[Column, int]]


@dataclass
class Grid:
    columns: list[Column]

    @classmethod
    def of(cls, table: Table, titles: Mapping[str, str] | None = None, spare: Sequence[str] = ()) -> Grid:
        """The columns in `titles`, or all. `spare` lists those to drop for room, least needed first."""
        titles = titles or {name: name.replace("_", " ") for name in table.columns}
        return cls(
            [
                Column(
                    text.safe(title),
                    table.values(name),
                    len(spare) - spare.index(name) if name in spare else 0,
                )
                for name, title in titles.items()
                if name in table.columns
            ]
        )

    @classmethod
    def of_records(cls, records: Sequence[Mapping[str, Any]], spare: Sequence[str] = ()) -> Grid:
        return cls.of(Table.of_records(records), spare=spare)

    def __len__(self) -> int:
        return len(self.columns[0].values) if self.columns else 0

    def layout(self, room: int, drop_spare: bool = True) -> Layout:
        """Very long text is cut, then spare columns go, then other text is cut, then the last columns go."""
        kept = filled = [each for each in self.columns if not (each.spare and each.empty)]
        widths = {each: each.natural_width for each in kept}

        def excess() -> int:
            return sum(widths[each] + GAP for each in kept) - GAP - room

        def shorten(to: int) -> None:
            while excess() > 0 and (long := [each for each in kept if each.is_text and widths[each] > to]):
                widths[max(long, key=widths.__getitem__)] -= 1

        shorten(max(24, room // 3))
        while drop_spare and excess() > 0 and any(each.spare for each in kept):
            least_needed = max(each.spare for each in kept)
            kept = [each for each in kept if each.spare != least_needed]
        for spare in sorted(
            {each.spare for each in filled if each not in kept}
        ):  # narrower ones may still fit
            if sum(widths[each] + GAP for each in filled if each.spare == spare) + excess() <= 0:
                kept = [each for each in filled if each in kept or each.spare == spare]
        shorten(_NARROWEST)
        while excess() > 0 and len(kept) > 1:
            kept = kept[:-1]
        for each in kept:  # give back the room that the dropped columns freed
            widths[each] = min(each.natural_width, widths[each] + max(0, -excess()))
        return [(each, widths[each]) for each in kept]

    @staticmethod
    def header(layout: Layout) -> list[Segment]:
        return [
            Segment(each.fitted(each.title, width) + " " * GAP, Style(bold=True)) for each, width in layout
        ]

    @staticmethod
    def row(layout: Layout, row: int) -> list[Segment]:
        return [each.segment(row, width) for each, width in layout]

    @staticmethod
    def _top(layout: Layout) -> list[list[Segment]]:
        rule = "─" * (sum(width + GAP for _, width in layout) - GAP)
        return [Grid.header(layout), [Segment(rule, Style(dim=True))]]

    def plain_lines(self) -> Iterator[str]:
        """For a pipe or a file: every column and every letter of a name, with no styles."""
        if len(self):
            layout = self.layout(sys.maxsize)
            yield from ("".join(each.text for each in line).rstrip() + "\n" for line in self._top(layout))
            for row in range(len(self)):
                yield "".join([each.cell(row, width) for each, width in layout]).rstrip() + "\n"

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Segment]:
        if not len(self):
            return
        layout = self.layout(options.max_width)
        for *line, last in (*self._top(layout), *(self.row(layout, row) for row in range(len(self)))):
            yield from line
            yield Segment(last.text.rstrip(), last.style)
            yield Segment.line()
