"""The fields of a form."""

from collections.abc import Sequence

from rich.text import Text
from textual import events
from textual.widget import Widget
from textual.widgets import Input

from wells.store.errors import UsageError
from wells.tui.report import text

from .keys import key


class Entry(Input):
    def __init__(self, label: str, hint: str, value: str = "", placeholder: str = "") -> None:
        super().__init__(value, placeholder, compact=True)
        self.label, self.hint, self.cursor_blink = label, hint, False

    def number[T: (int, float)](self, kind: type[T], least: float = 0) -> T:
        try:
            number = kind(self.value)
        except ValueError:
            form = "a whole number" if kind is int else "a number such as 1250.5"
            raise UsageError(f"{self.label} must be {form}, and {self.value!r} is none.") from None
        if not number >= least:
            raise UsageError(f"{self.label} must be {least:g} or more.")
        return number

    @property
    def parts(self) -> list[str]:
        """Of a list with commas."""
        return [each.strip() for each in self.value.split(",") if each.strip()]


class Picker(Widget, can_focus=True):
    """One of several words. The arrows go through them, and typing finds one."""

    BINDINGS = [key("left", "step(-1)"), key("right,space", "step(1)")]

    def __init__(self, label: str, hint: str, words: Sequence[str], value: str | None = None) -> None:
        super().__init__()
        self.label, self.hint, self.words = label, hint, words
        self.value, self._typed = value if value and value in words else words[0], ""

    def render(self) -> Text:
        chosen = "bold reverse" if self.has_focus else "bold underline"
        line = Text(no_wrap=True)
        for word in self.words:
            line.append(text.safe(word), chosen if word == self.value else "dim").append("  ")
        if line.cell_len <= self.size.width + 2:
            return line
        place = f" ›  {self.words.index(self.value) + 1} of {len(self.words)}"
        return Text.assemble(("‹ ", "dim"), (text.safe(self.value), chosen), (place, "dim"), no_wrap=True)

    def action_step(self, by: int) -> None:
        self.value, self._typed = self.words[(self.words.index(self.value) + by) % len(self.words)], ""
        self.refresh()

    def on_click(self) -> None:
        self.action_step(1)

    def on_key(self, event: events.Key) -> None:
        if not (event.is_printable and event.character) or (event.key == "space" and not self._typed):
            return
        event.stop()
        for typed in (self._typed + event.character.casefold(), event.character.casefold()):
            if found := [word for word in self.words if typed in word.casefold()]:
                self._typed = typed
                self.value = min(found, key=lambda word: not word.casefold().startswith(typed))
                self.refresh()
                return


class YesNo(Picker):
    def __init__(self, label: str, hint: str, yes: bool) -> None:
        super().__init__(label, hint, ("yes", "no"), "yes" if yes else "no")

    @property
    def yes(self) -> bool:
        return self.value == "yes"
