"""A small dialog of fields."""

from collections.abc import Callable, Sequence

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.screen import ModalScreen
from textual.widgets import Static

from wells.tui.report import text
from wells.tui.widgets.fields import Entry, Picker
from wells.tui.widgets.keys import key
from wells.tui.widgets.loading import load


class Form[T](ModalScreen[T]):
    """`submit` runs off the interface's thread. If it refuses, the form stays open and says why."""

    BINDINGS = [
        Binding("enter", "submit", priority=True),
        key("escape", "dismiss"),
        key("up", "app.focus_previous"),
        key("down", "app.focus_next"),
    ]

    def __init__(
        self, title: str, fields: Sequence[Entry | Picker], submit: Callable[[], T], verb: str
    ) -> None:
        super().__init__()
        self._heading, self._fields, self._submit, self._verb = title, fields, submit, verb
        self._hint = Static(classes="hint", markup=False)
        self._is_busy = False

    def compose(self) -> ComposeResult:
        keys = ["↑ ↓ field"] * (len(self._fields) > 1)
        keys += ["← → or typing chooses"] * any(isinstance(each, Picker) for each in self._fields)
        with Vertical(classes="dialog") as box:
            box.border_title = Text(text.safe(self._heading))
            box.border_subtitle = " · ".join([*keys, f"Enter {self._verb}", "Esc cancels"])
            for field in self._fields:
                yield Horizontal(Static(text.safe(field.label), markup=False), field, classes="field")
            yield self._hint

    def on_descendant_focus(self) -> None:
        if isinstance(field := self.focused, Entry | Picker):
            self._hint.remove_class("refusal").update(text.safe_lines(field.hint))

    def action_submit(self) -> None:
        def refuse(message: str) -> None:
            self._is_busy = False
            self._hint.add_class("refusal").update(message)

        if not self._is_busy:
            self._is_busy = True
            load(self, self._submit, self.dismiss, failed=refuse, holds_keys=True)
