"""A row of names, of which one is shown: the tabs, and the views of a tab."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich.text import Text
from textual.message import Message
from textual.widget import Widget


class Switcher(Widget):
    COMPONENT_CLASSES = {"switcher--chosen"}

    @dataclass
    class Clicked(Message):
        place: int

    def __init__(self, names: Sequence[str], id: str) -> None:
        super().__init__(id=id)
        self.names, self.place, self.auto_links = names, 0, False

    def choose(self, place: int) -> None:
        self.place = place
        self.refresh()

    def render(self) -> Text:
        line, chosen = Text(no_wrap=True), self.get_component_rich_style("switcher--chosen")
        for place, name in enumerate(self.names):
            line.append(Text(f" {name} ", chosen if place == self.place else "").on(click=f"choose({place})"))
        return line

    def action_choose(self, place: int) -> None:
        self.post_message(self.Clicked(place))
