"""Driving the app by key presses, at 80x24 unless a test says otherwise."""

import asyncio
import html
import re
import time

import pytest
from textual import events
from textual.keys import _character_to_key

from wells.tui.app import WellsApp


class User:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def screen(self):
        """Its text, with single spaces."""
        svg = self.app.export_screenshot(simplify=True)
        return " ".join(html.unescape(" ".join(re.findall(r">([^<>]+)</text>", svg))).split())

    def number_after(self, words):
        return float(re.search(rf"{re.escape(words)} ([-\d,.]*\d)", self.screen)[1].replace(",", ""))

    async def press(self, *keys):
        """All at once, as over a slow line."""
        for key in keys:
            is_character = len(key) == 1
            self.app.post_message(
                events.Key(_character_to_key(key) if is_character else key, key if is_character else None)
            )
        taken = asyncio.Event()
        self.app.call_later(taken.set)
        await asyncio.wait_for(taken.wait(), 60)
        while self.app.has_waiting_keys:
            await asyncio.sleep(0.01)

    async def sees(self, *phrases, present=True, within=60):
        deadline = time.monotonic() + within
        while any((each in self.screen) != present for each in phrases):
            assert time.monotonic() < deadline, f"{phrases!r}: {self.screen}"
            await asyncio.sleep(0.05)

    async def does(self, keys, *phrases):
        """Presses the keys, and waits for the phrases."""
        await self.press(*keys)
        await self.sees(*phrases)


@pytest.fixture
def in_the_app(monkeypatch):
    """Runs `flow(user)`, a coroutine function, in the app."""
    monkeypatch.setenv("TERM", "xterm-256color")

    def in_the_app(flow, size=(80, 24)):
        async def drive():
            async with WellsApp().run_test(size=size) as pilot:
                await flow(User(pilot))

        asyncio.run(drive())

    return in_the_app
