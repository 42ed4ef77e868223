"""Choosing a file or a folder, by typing its path or walking to it."""

import os
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.message import Message
from textual.widgets import Input, OptionList

from wells.tui.report import text
from wells.tui.report.grid import cut

from .keys import key

_MOST_LISTED = 300


class FilePicker(Vertical):
    """The list holds what fits the text so far, with folders first and the newest files next."""

    BINDINGS = [key("up", "move(-1)"), key("down", "move(1)")]

    @dataclass
    class Picked(Message):
        path: str

    def __init__(self) -> None:
        super().__init__()
        self._input = Input(placeholder="type a path, or choose below", compact=True, select_on_focus=False)
        self._list = OptionList(compact=True)
        self._list.can_focus, self._input.cursor_blink = False, False
        self._paths: list[str] = []  # a folder to walk into ends in a separator

    def compose(self) -> ComposeResult:
        yield self._input
        yield self._list

    def on_mount(self) -> None:
        self._fill()

    def on_input_changed(self, event: Input.Changed) -> None:
        event.stop()
        self._fill()

    def _fill(self) -> None:
        self._listed_for = self._input.value
        folder, begun = os.path.split(self._input.value)
        offers = {
            os.path.join(folder, each.name) + os.sep * each.is_dir(): _line(each)
            for each in _entries(folder, begun)
        }
        if not begun:
            above = os.path.normpath(os.path.join(folder, os.pardir)).rstrip(os.sep) + os.sep
            whole = {folder: Text("all files of this folder", "italic")} if folder.strip(os.sep) else {}
            offers = {above: Text(os.pardir + os.sep, "bold"), **whole, **offers}
        self._paths = [*offers]
        self._list.set_options(offers.values())
        self._list.highlighted = 0 if offers else None

    def action_move(self, by: int) -> None:
        (self._list.action_cursor_down if by > 0 else self._list.action_cursor_up)()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        if self._listed_for != event.value:
            self._fill()
        if (place := self._list.highlighted) is not None:
            self._take(self._paths[place])
        elif event.value.strip():
            self._take(event.value.strip().rstrip(os.sep))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        event.stop()
        self._take(self._paths[event.option_index])

    def _take(self, path: str) -> None:
        if path.endswith(os.sep):
            self._input.value, self._input.cursor_position = path, len(path)
        else:
            self.post_message(self.Picked(os.path.expanduser(path)))


def _entries(folder: str, begun: str) -> list[Path]:
    """One that is named in full comes first."""
    try:
        found = [
            each
            for each in Path(os.path.expanduser(folder)).iterdir()
            if begun.casefold() in each.name.casefold()
            and each.exists()
            and (begun[:1] == "." or each.name[0] != ".")
        ]
    except OSError, ValueError:
        return []
    found.sort(
        key=lambda each: (
            each.name != begun,
            each.is_file(),
            -each.stat().st_mtime * each.is_file(),
            each.name,
        )
    )
    return found[:_MOST_LISTED]


def _line(path: Path) -> Text:
    if path.is_dir():
        return Text(text.safe(path.name) + os.sep, "bold")
    facts = path.stat()
    about = f"{-(-facts.st_size // 1000):>10,} kB  {text.cell(datetime.fromtimestamp(facts.st_mtime))}"
    return Text.assemble(cut(text.safe(path.name), 42), (about, "dim"), no_wrap=True)
