"""Messages and notes, in a line of their own, so that they never cover data."""

from collections.abc import Sequence
from textwrap import wrap

from textual.timer import Timer
from textual.widgets import Static

from wells.store.table import counted
from wells.tui.report import text


class StatusLine(Static):
    """A message stands for a while in place of the first note."""

    def __init__(self) -> None:
        super().__init__(markup=False)
        self.notes: Sequence[str] = ()
        self._timer: Timer | None = None
        self.display = False

    def show_notes(self, notes: Sequence[str]) -> None:
        self.notes = notes
        if not self._timer:
            self.clear_message()

    def say(self, message: str, is_error: bool) -> None:
        self.clear_message()
        lines = wrap(
            text.safe_lines(message),
            max(30, self.app.size.width - 2),
            max_lines=2 + is_error,
            placeholder=" … (! shows all)",
        )
        self._draw("\n".join(lines), "error" if is_error else "message")
        self._timer = self.set_timer(30 if is_error else 6, self.clear_message)

    def clear_message(self) -> None:
        if self._timer:
            self._timer.stop()
            self._timer = None
        count = len(self.notes)
        self._draw(text.safe(f"! {counted(count, 'note')}: {self.notes[0]}") if count else "", "notes")

    def _draw(self, words: str, kind: str) -> None:
        if words != self.content:
            self.display = bool(words)
            self.set_classes(kind).update(words)
