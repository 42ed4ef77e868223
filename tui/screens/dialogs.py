"""Small dialogs: a confirmation, a text, the keys, and lists to choose from."""

from collections.abc import Sequence
from itertools import islice
from typing import Any, NamedTuple

from rich.table import Table
from rich.text import Text
from textual.app import App, ComposeResult
from textual.binding import Binding
from textual.containers import Vertical, VerticalScroll
from textual.screen import ModalScreen, Screen
from textual.widgets import OptionList, Static

from wells.tui.report import text
from wells.tui.widgets.keys import active_keys, key


class Reader(ModalScreen[None]):
    BINDINGS = [key("escape,enter,question_mark,exclamation_mark,q", "dismiss")]

    def __init__(self, title: str, content: Text | Table) -> None:
        super().__init__()
        self._heading, self._content = title, content

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="dialog") as box:
            box.border_title, box.border_subtitle = self._heading, "↑ ↓ scroll · Esc closes"
            yield Static(self._content)


def help_on(screen: Screen[Any]) -> Reader:
    table, keys = Table.grid(padding=(0, 2)), [*active_keys(screen)]
    for title, is_everywhere in (("Here", False), ("Everywhere", True)):
        table.add_row(Text(title, "bold underline"))
        for each in keys:
            if isinstance(each.node, App) == is_everywhere:
                table.add_row(
                    Text(screen.app.get_key_display(each.binding), "bold"), Text(each.binding.tooltip)
                )
    table.add_row(Text("mouse", "bold"), "click a tab, a row, a header to sort, or a chart for the cursor")
    return Reader("Keys", table)


class Confirm(ModalScreen[bool]):
    BINDINGS = [key("y", "dismiss(True)"), key("n,escape", "dismiss(False)")]

    def __init__(self, question: str) -> None:
        super().__init__()
        self.question = question

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_subtitle = "y yes · n no"
            yield Static(text.safe_lines(self.question), markup=False)


class Choose(ModalScreen[int]):
    """It gives the place of the answer."""

    BINDINGS = [key("escape", "dismiss")]

    def __init__(self, question: str, answers: Sequence[Text]) -> None:
        super().__init__()
        self.question, self.answers = question, answers

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title, box.border_subtitle = "Question", "↑ ↓ choose · Enter answers · Esc cancels"
            yield Static(text.safe_lines(self.question) + "\n", markup=False)
            yield OptionList(*self.answers, compact=True)

    def on_mount(self) -> None:
        self.query_one(OptionList).highlighted = None  # so that a hasty Enter answers nothing

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(event.option_index)


class Tick(NamedTuple):
    name: str
    meaning: str
    is_on: bool

    @property
    def line(self) -> Text:
        box = ("[x] ", "bold") if self.is_on else ("[ ] ", "dim")
        return Text.assemble(box, f"{text.safe(self.name):<28} ", (self.meaning, "dim"))


class Checklist(ModalScreen[list[list[Tick]]]):
    """It gives the groups back, as they are ticked."""

    BINDINGS = [Binding("enter", "done", priority=True), key("space", "tick"), key("escape", "dismiss")]

    def __init__(self, title: str, groups: list[list[Tick]]) -> None:
        super().__init__()
        self._heading, self._sizes = title, [*map(len, groups)]
        self._ticks = [each for group in groups for each in group]
        self._list = OptionList(*(each.line for each in self._ticks), compact=True)

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title, box.border_subtitle = self._heading, "Space ticks · Enter applies · Esc cancels"
            yield self._list

    def on_option_list_option_selected(self) -> None:
        self.action_tick()

    def action_tick(self) -> None:
        if (place := self._list.highlighted) is not None:
            tick = self._ticks[place] = self._ticks[place]._replace(is_on=not self._ticks[place].is_on)
            self._list.replace_option_prompt_at_index(place, tick.line)

    def action_done(self) -> None:
        ticks = iter(self._ticks)
        self.dismiss([[*islice(ticks, size)] for size in self._sizes])
