"""The palette finds wells by name, besides commands."""

import asyncio
from functools import partial

from rich.text import Text
from textual.command import Hit, Hits, Provider

from .browsing.workspace import Tour
from .panes.base import OpenWell
from .report import text
from .screens.base import FullScreen

_MOST_FOUND = 15


class WellNames(Provider):
    async def search(self, query: str) -> Hits:
        if not isinstance(self.screen, FullScreen):
            return
        cache, wanted = self.screen.workspace.scope.cache, query.casefold()
        names = [well.name for well in await asyncio.to_thread(lambda: cache.roster.wells)]
        found = sorted(
            (k for k, name in enumerate(names) if wanted in name.casefold()), key=lambda k: len(names[k])
        )
        for place in found[:_MOST_FOUND]:
            name = text.safe(names[place])
            # Textual's own scores for commands are over 1, and a well that is named in full beats them all.
            score = 1000 if name.casefold() == wanted else len(wanted) / len(name)
            opening = partial(self.app.screen_stack[0].post_message, OpenWell(Tour(names, place)))
            yield Hit(score, Text(name), opening, name, "Open this well")
