"""A sortable table that draws only the rows in view, so that its size does not matter."""

from collections.abc import Iterable, Sequence

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.geometry import Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from wells.store.table import Table
from wells.tui.report.grid import GAP, Grid, Layout

from .keys import key


class GridView(ScrollView, can_focus=True):
    """`rows` are the numbers of the table's rows that are shown, in their order on screen."""

    COMPONENT_CLASSES = {"grid--header", "grid--cursor"}
    BINDINGS = [
        key("up,k", "move(-1)", "move; also PgUp, PgDn, g and G", shown_as="↑ ↓"),
        key("down,j", "move(1)"),
        key("pageup", "page(-1)"),
        key("pagedown", "page(1)"),
        key("home,g", "move(-99999999)"),
        key("end,G", "move(99999999)"),
        key("left", "shift(-1)", "bring the other columns into view", shown_as="← →"),
        key("right", "shift(1)"),
        key("s", "sort(1)", "sort by the next column, or with S the previous one", "sort"),
        key("S", "sort(-1)"),
        key("r", "reverse", "reverse the order"),
    ]

    class Moved(Message):
        pass

    def __init__(self) -> None:
        super().__init__()
        self.grid, self.table = Grid([]), Table({})
        self.rows: list[int] = []
        self.marked: set[int] = set()
        self.cursor = 0
        self._sorted_by: str | None = None
        self._descending = False
        self._skipped = 0
        self._columns: Layout = []
        self._width = 0  # that they are laid out for

    @property
    def row(self) -> int | None:
        return self.rows[self.cursor] if self.rows else None

    @property
    def shown(self) -> Table:
        return self.table.take(self.rows)

    def show(self, grid: Grid, table: Table, rows: Iterable[int] | None, start: int) -> None:
        """The sort order stays, and the cursor stays on the row with the same first cell."""
        first_cell = None if self.row is None else self.grid.columns[0].values[self.row]
        if [each.title for each in grid.columns[:1]] != [each.title for each in self.grid.columns[:1]]:
            self._sorted_by, self._skipped, first_cell = None, 0, None
        before, now = ([each.title for each in own.columns] for own in (self.grid, grid))
        if self._sorted_by in before and self._sorted_by not in now and len(before) == len(now):
            self._sorted_by = now[before.index(self._sorted_by)]  # it has another unit
        self.grid, self.table = grid, table
        self._arrange(range(len(grid)) if rows is None else rows)
        self.go_to(grid.columns[0].values if grid.columns else (), first_cell, start)

    def go_to(self, cells: Sequence[object], wanted: object, otherwise: int = 0) -> None:
        """The first row on screen that has this value in these cells."""
        place = next((place for place, row in enumerate(self.rows) if cells[row] == wanted), otherwise)
        if not 0 <= place - self.scroll_offset.y < self.size.height - 1:
            self.scroll_to(y=max(0, place - self.size.height // 3), animate=False, immediate=True, force=True)
        self._move_to(place)

    def _arrange(self, rows: Iterable[int]) -> None:
        self.rows = sorted(rows)
        if column := next((each for each in self.grid.columns if each.title == self._sorted_by), None):
            values = column.values
            known = [row for row in self.rows if values[row] is not None]
            known.sort(key=values.__getitem__, reverse=self._descending)
            self.rows = known + [row for row in self.rows if values[row] is None]
        self.virtual_size = Size(0, len(self.rows) + 1)
        self._lay_out()

    def _lay_out(self) -> None:
        """Shifted sideways, every column gets its turn, whether spare or not."""
        self._width = self.size.width
        room = max(20, self._width - 3)
        if self._skipped and self.grid.columns:
            first, *others = self.grid.columns
            self._columns = Grid([first, *others[self._skipped - 1 :]]).layout(room, drop_spare=False)
        else:
            self._columns = self.grid.layout(room)
        self.refresh()

    def on_resize(self) -> None:
        self._move_to(self.cursor)

    def render_line(self, y: int) -> Strip:
        if self._width != self.size.width:  # a neighbour may have taken room, with no resize event yet
            self._lay_out()
        place = self.scroll_offset.y + y - 1
        if y == 0:
            segments, style = self._header(), self.get_component_rich_style("grid--header")
        elif place < len(self.rows):
            row = self.rows[place]
            sign = "*" if row in self.marked else "›" if place == self.cursor else " "
            segments, style = [Segment(sign), *Grid.row(self._columns, row)], self.rich_style
            if place == self.cursor:
                segments, style = (
                    list(Segment.strip_styles(segments)),
                    self.get_component_rich_style("grid--cursor"),
                )
        else:
            segments, style = [], self.rich_style
        return Strip(segments).apply_style(style).crop_extend(0, self.size.width, style)

    def _header(self) -> list[Segment]:
        segments = [Segment(" ")]
        for (column, _), segment in zip(self._columns, Grid.header(self._columns), strict=True):
            if column.title == self._sorted_by:
                title = segment.text.rstrip()
                arrow = "↓" if self._descending else "↑"
                segment = Segment(title + arrow + segment.text[len(title) + 1 :], Style(bold=True))
            segments.append(segment)
        return segments

    def _move_to(self, place: int) -> None:
        self.cursor = max(0, min(place, len(self.rows) - 1))
        top = min(self.cursor, max(self.scroll_offset.y, self.cursor - max(1, self.size.height - 1) + 1))
        self.scroll_to(y=top, animate=False, immediate=True)
        self.refresh()
        self.post_message(self.Moved())

    def action_move(self, by: int) -> None:
        self._move_to(self.cursor + by)

    def action_page(self, by: int) -> None:
        self._move_to(self.cursor + by * (self.size.height - 2))

    def action_shift(self, by: int) -> None:
        self._skipped = max(0, min(self._skipped + by, len(self.grid.columns) - 1))
        self._lay_out()

    def action_sort(self, by: int) -> None:
        if titles := [column.title for column, _ in self._columns]:
            now = titles.index(self._sorted_by) if self._sorted_by in titles else min(0, -by)
            self._sort(titles[(now + by) % len(titles)], descending=False)

    def action_reverse(self) -> None:
        if self._columns:
            self._sort(self._sorted_by or self._columns[0][0].title, not self._descending)

    def _sort(self, title: str, descending: bool) -> None:
        self._sorted_by, self._descending = title, descending
        self._arrange(self.rows)
        self._move_to(0)

    def on_click(self, event: events.Click) -> None:
        if (at := event.get_content_offset(self)) is None:
            return
        if at.y == 0:
            edge = 1
            for column, width in self._columns:
                if at.x < (edge := edge + width + GAP):
                    self._sort(column.title, column.title == self._sorted_by and not self._descending)
                    return
        elif (place := self.scroll_offset.y + at.y - 1) < len(self.rows):
            self._move_to(place)
            if event.chain > 1:
                self.app.simulate_key("enter")
