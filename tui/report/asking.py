"""Asking a file's open questions on a terminal."""

import shlex
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from wells.store.errors import WellsError

from . import text
from .output import progress_bar, say

if TYPE_CHECKING:
    from wells.store.ingest.options import Options
    from wells.store.ingest.questions import Choice, Question


def can_ask() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def prompt(words: str) -> str:
    """On stderr, since stdout may be a report's."""
    print(text.safe(words), end=" ", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip()


class Dialogue(ExitStack):
    """A progress bar that gives way to questions."""

    def __init__(self) -> None:
        super().__init__()
        self.answers: list[Choice] = []
        self._bar = self.enter_context(progress_bar())

    def progress(self, activity: str, done: float) -> None:
        self._bar(activity, done)

    def ask(self, question: Question) -> Choice:
        self.close()
        say(f"\n{question.text}")
        offered = question.offered
        for number, choice in enumerate(offered, 1):
            say(f"  {number}. {choice.typed}" + (f"   ({choice.meaning})" if choice.meaning else ""))
        answer = None
        while answer is None:
            if not (typed := prompt("Which? Give its number, or Enter to stop:")):
                raise WellsError("The question is open, so nothing was stored.")
            if typed.isdecimal() and 1 <= int(typed) <= len(offered):
                answer = _filled_in(offered[int(typed) - 1])
        self.answers.append(answer)
        self._bar = self.enter_context(progress_bar())
        return answer


def offer_to_save(options: Options, db: Path | None) -> None:
    from wells.store.ingest.pipeline import save_source

    if not options.lasting.choices:
        return
    say(f"\nThis file needed: {' '.join(choice.typed for choice in options.lasting.choices)}")
    if name := prompt("To save that as a source, give it a name, or Enter to skip:"):
        save_source(name, options, db=db)
        say(f"Next time, add: --source {shlex.quote(name)}")


def _filled_in(choice: Choice) -> Choice | None:
    from wells.store.ingest.options import Options

    if not choice.to_fill_in:
        return choice
    if not (typed := prompt(f"{choice.placeholder}:")):
        return None
    answer = choice.filled_in(typed)
    try:
        Options().answered(answer)
    except WellsError as fault:
        say(str(fault))
        return None
    return answer
