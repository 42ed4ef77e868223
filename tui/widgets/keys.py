"""Keys: each is declared once, with the words for the bar at the bottom and for the help."""

from typing import Any

from rich.style import Style
from rich.text import Text
from textual.binding import ActiveBinding, Binding
from textual.screen import Screen
from textual.widgets import Static

_LAST = {"sort": 1, "next": 1, "back": 2, "quit": 2, "help": 3}  # by label


def key(keys: str, action: str, help: str = "", label: str = "", shown_as: str | None = None) -> Binding:
    """With a `label` it is in the bar, and with `help` in the help."""
    return Binding(keys, action, label, show=bool(label), key_display=shown_as, tooltip=help)


def active_keys(screen: Screen[Any]) -> list[ActiveBinding]:
    """Those that we have described and that work now, once each, from the focused widget outwards."""
    described = (each for each in screen.active_bindings.values() if each.binding.tooltip)
    once: dict[str, ActiveBinding] = {}
    for each in described:
        once.setdefault(each.binding.action, each)
    return sorted(once.values(), key=lambda each: _LAST.get(each.binding.description, 0))


class KeyBar(Static):
    """Unlike Textual's footer, it wraps, so that no key is hidden on a narrow terminal."""

    def on_mount(self) -> None:
        self.auto_links = False
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self._fill())

    def on_resize(self) -> None:
        self._fill()

    def _fill(self) -> None:
        lines = [Text()]
        for binding in (each.binding for each in active_keys(self.screen) if each.binding.show):
            clicked = Style(meta={"@click": f"app.simulate_key({binding.key!r})"})
            name = (self.app.get_key_display(binding), "bold orange1")
            item = Text.assemble(" ", name, f" {binding.description} ", style=clicked)
            if lines[-1].cell_len + item.cell_len > self.app.size.width:
                lines.append(Text())
            lines[-1].append(item)
        if (bar := Text("\n").join(lines)) != self.content:
            self.update(bar, layout=len(lines) != self.size.height)
