"""Typing a filter, with completion, and what is wrong with it."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.message import Message
from textual.timer import Timer
from textual.widgets import Input, Static

from wells.store.errors import WellsError
from wells.tui.browsing.facts import Facts
from wells.tui.browsing.filters import Suggestions, suggestions
from wells.tui.report import text

from .keys import key
from .loading import load

_SLOW = 1.5  # seconds


class Checked(NamedTuple):
    """A filter that can be used."""

    rows: int  # that it keeps
    apply: Callable[[], object]


Check = Callable[[str], Checked]
"""Runs off the interface's thread, and may refuse."""


class FilterBar(Vertical):
    BINDINGS = [
        key("tab", "complete", "complete the name or the value", "complete", "Tab"),
        key("escape", "clear", "clear the filter", "clear", "Esc"),
    ]

    class Closed(Message):
        pass

    def __init__(self) -> None:
        super().__init__()
        self.display = False
        self._input = Input(placeholder="text, or gas>1000 and pad=P01", compact=True, select_on_focus=False)
        self._input.cursor_blink = False  # blinking would keep the app awake
        self._hint = Static(classes="hint", markup=False)
        self._is_pending = False
        self._slow: Timer | None = None
        self._completed: tuple[Suggestions, int] | None = None

    def compose(self) -> ComposeResult:
        with Horizontal():
            yield Static("/", classes="sign")
            yield self._input
        yield self._hint

    def show(self, typed: str) -> None:
        """The filter that is in force, unless another is being typed or checked."""
        if self._is_pending:
            return
        with self.prevent(Input.Changed):
            self._input.value = typed
        self.display, self._hint.display = bool(typed), False

    def open(self, facts: Callable[[], Facts], check: Check, as_typed: bool) -> None:
        """Unless it is applied `as_typed`, it waits for Enter."""
        self._facts, self._check, self._as_typed = facts, check, as_typed
        self._edit()
        self._try(is_final=False)

    def _edit(self) -> None:
        self._is_pending = True
        self.display = self._hint.display = self._input.can_focus = True
        self.screen.set_focus(self._input)
        self._input.cursor_position = len(self._input.value)

    def _close(self) -> None:
        self.display, self._hint.display = bool(self._input.value), False
        if self.screen.focused is self._input:
            self.screen.set_focus(None)
        self._input.can_focus = False
        self.post_message(self.Closed())

    def on_mount(self) -> None:
        self._input.can_focus = False

    def on_input_changed(self, event: Input.Changed) -> None:
        event.stop()
        if self._input.has_focus:
            self._try(is_final=False)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        self._close()
        self._try(is_final=True)

    def _try(self, is_final: bool) -> None:
        typed, offered = self._input.value, self._offered

        def test() -> tuple[Suggestions, Checked | WellsError]:
            found = offered or suggestions(self._facts(), typed)
            try:
                return found, self._check(typed.strip())
            except WellsError as refusal:
                return found, refusal

        def refuse(message: str) -> None:
            self._hint.add_class("refusal").update(text.safe_lines(message))
            if is_final:
                self._edit()

        def show(found: Suggestions, outcome: Checked | WellsError) -> None:
            is_unfinished = not is_final and bool(found.words or (found.remark and found.start == typed))
            self._suggest(found)
            if isinstance(outcome, WellsError):
                if not is_unfinished:
                    refuse(str(outcome))
            # A name or a value that is half typed would empty the table.
            elif is_final or (self._as_typed and (outcome.rows or not is_unfinished)):
                self._is_pending = not is_final
                outcome.apply()

        if self._slow:
            self._slow.stop()
        self._slow = self.set_timer(_SLOW, self._say_if_busy)
        load(self, test, lambda result: show(*result), failed=refuse, holds_keys=is_final)

    def _say_if_busy(self) -> None:
        if any(each.node is self and each.is_running for each in self.workers):
            self.notify("Working out the filter…")

    def on_descendant_blur(self) -> None:
        """Such as by a click on the table."""
        if self._input.can_focus and self.screen.focused not in (None, self._input):
            self._close()
            self._try(is_final=True)

    def _suggest(self, found: Suggestions) -> None:
        hint = Text(text.safe(found.remark))
        for word in found.words:
            is_taken = found.start + word == self._input.value
            hint.append(text.safe(word), "reverse" if is_taken else "").append("  ")
        hint.truncate(self.size.width - 2, overflow="ellipsis")
        self._hint.remove_class("refusal").update(hint)

    @property
    def _offered(self) -> Suggestions | None:
        """Those that Tab is going through."""
        if self._completed:
            found, place = self._completed
            if self._input.value == found.start + found.words[place]:
                return found
        return None

    async def action_complete(self) -> None:
        with suppress(WellsError):
            if self._offered and self._completed:
                found, place = self._completed[0], self._completed[1] + 1
            else:
                found = await asyncio.to_thread(lambda: suggestions(self._facts(), self._input.value))
                place = 0
            if found.words:
                self._completed = found, (place := place % len(found.words))
                self._input.value = found.start + found.words[place]
                self._input.cursor_position = len(self._input.value)

    def action_clear(self) -> None:
        self._input.value = ""
        self._close()
        self._try(is_final=True)
