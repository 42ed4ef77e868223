"""Keys that arrive together, as they do over a slow line, act as if each had waited for the one before."""

import asyncio
import time
from collections import deque
from contextlib import suppress

from textual import events
from textual.app import App
from textual.dom import DOMNode

HOLDS_KEYS = "holds keys"  # the name of a worker whose result the next key is meant for
_LONGEST_HOLD = 5.0  # seconds, since a report or a lock on the database may take far longer
_LOOK_EVERY = 0.1  # seconds between looks at whether a widget has been removed


class KeysInOrder(App[None]):
    """Textual sends a key to the focused widget at once, though the key before may yet move the focus."""

    def __init__(self) -> None:
        super().__init__()
        self._waiting = deque[events.Key]()
        self._released: events.Key | None = None
        self._releasing: asyncio.Task[None] | None = None

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, events.Key) or event.is_forwarded or event is self._released:
            await super().on_event(event)
            return
        self._waiting.append(event)
        if not self.has_waiting_keys:
            self._releasing = asyncio.create_task(self._release())

    @property
    def has_waiting_keys(self) -> bool:
        return bool(self._releasing and not self._releasing.done())

    async def _release(self) -> None:
        while self._waiting and self.is_running:
            self._released = self._waiting.popleft()
            self.post_message(self._released)
            await self._settled()
            deadline = time.monotonic() + _LONGEST_HOLD
            while holders := [
                each for each in self.workers if each.name == HOLDS_KEYS and not each.is_finished
            ]:
                await asyncio.sleep(0.005)
                if time.monotonic() > deadline:
                    for each in holders:
                        each.name = ""  # it runs on, but holds no later key
                await self._settled()

    async def _settled(self) -> None:
        await _caught_up(self)
        for _ in ("the key", "the messages that it caused"):
            for node in (self.focused or self.screen).ancestors_with_self if self.screen_stack else ():
                await _caught_up(node)


async def _caught_up(node: DOMNode) -> None:
    """With the messages that it has so far."""
    reached = asyncio.Event()
    if not node.call_later(reached.set):
        return
    while not reached.is_set() and node.is_attached and node.app.is_running:
        with suppress(TimeoutError):
            await asyncio.wait_for(reached.wait(), _LOOK_EVERY)
