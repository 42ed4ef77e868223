"""The one slow job that may run at a time, with its progress."""

import asyncio
import json
import pickle
import sys
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from textual.message import Message
from textual.widgets import Static

from wells.tui.jobs import Job
from wells.tui.report import text


class JobBar(Static):
    @dataclass
    class Ended(Message):
        title: str
        error: str | None
        notes: list[str]

    def __init__(self) -> None:
        super().__init__(markup=False)
        self.display, self._title = False, ""
        self.has_stored = False  # a part of its work, as far as it has said

    @property
    def running(self) -> str | None:
        """The job's title."""
        return self._title if self.display else None

    def start(self, title: str, job: Job) -> None:
        self.display, self._title, self.has_stored = True, title, False
        self._draw(title, "Starting", 0)
        self.run_worker(self._follow(title, job), group="job")

    def cancel(self) -> None:
        self.workers.cancel_group(self, "job")
        self.display = False

    def _draw(self, title: str, activity: str, done: float) -> None:
        self.update(f"{title} ▕{text.bar(done, 12):<12}▏{done:4.0%}  x cancels · {text.safe(activity)}")

    async def _follow(self, title: str, job: Job) -> None:
        pipe = asyncio.subprocess.PIPE
        process = await asyncio.create_subprocess_exec(
            sys.executable,
            "-P",
            "-m",
            "wells.tui.worker",
            stdin=pipe,
            stdout=pipe,
            stderr=asyncio.subprocess.STDOUT,
            limit=2**24,
        )
        assert process.stdin and process.stdout
        last_words, notes = "", list[str]()
        try:
            process.stdin.write(pickle.dumps(job))
            async for line in process.stdout:
                message: dict[str, Any] = (
                    json.loads(line) if line.startswith(b'{"') else {"error": line.decode(errors="replace")}
                )
                if "activity" in message:
                    self._draw(title, message["activity"], message["done"])
                    self.has_stored = message["has_stored"]
                notes += message.get("notes", [])
                last_words = message.get("error", last_words).strip()
            code = await process.wait()
        finally:
            with suppress(ProcessLookupError):
                process.terminate()
            await process.wait()
        self.display = False
        self.post_message(
            self.Ended(title, (last_words or f"It stopped with code {code}.") if code else None, notes)
        )
