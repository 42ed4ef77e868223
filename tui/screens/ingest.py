"""Ingesting a file: choosing it, answering its open questions, and a preview of how it will be read."""

import shlex
from functools import partial
from pathlib import Path
from typing import Any

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Input

from wells.store.errors import UsageError
from wells.store.ingest.attempt import Ingested
from wells.store.ingest.options import Options
from wells.store.ingest.questions import Choice, Question
from wells.tui import jobs
from wells.tui.jobs import Job
from wells.tui.report import ingests, text
from wells.tui.widgets.fields import Entry
from wells.tui.widgets.file_picker import FilePicker
from wells.tui.widgets.keys import key
from wells.tui.widgets.loading import load
from wells.tui.widgets.reports import Report

from .dialogs import Choose
from .form import Form


def parse_options(line: str) -> dict[str, Any]:
    """Options as a refusal prints them, such as `--map gas=Qg --date-order dmy`."""
    try:
        words = iter(shlex.split(line))
    except ValueError as fault:
        raise UsageError(f"Check the quotes in the options: {str(fault).lower()}.") from None
    options: dict[str, Any] = {}
    for word in words:
        name = word.removeprefix("--").replace("-", "_")
        if name in ("confirm_jump", "again"):
            options[name] = True
        elif name in ("map", "unit"):
            field, _, value = next(words, "").partition("=")
            options.setdefault(name, {})[field] = value
        elif name in (*Options.__dataclass_fields__, "source", "save_as") and name != "saved_units":
            if (given := next(words, None)) is None:
                raise UsageError(f"{word} needs a value.")
            options[name] = given
        else:
            raise UsageError(f"{word} is not an option of `wells ingest`.")
    return options


class IngestDialog(ModalScreen[Job]):
    BINDINGS = [key("escape", "back"), key("enter", "store")]

    def __init__(self, db: Path) -> None:
        super().__init__()
        self.db, self._path = db, ""
        self._answers: dict[str, Choice] = {}
        self._previewed: Job | None = None
        self._picker, self._report = FilePicker(), Report()
        self._options = Input(
            placeholder="Tab for options, such as --source NAME or --sheet NAME", compact=True
        )

    def compose(self) -> ComposeResult:
        self._box = Vertical(self._picker, self._options, self._report, classes="dialog tall")
        yield self._box

    def on_mount(self) -> None:
        self._pick()

    def _turn_to(self, title: str, keys: str, is_picking: bool) -> None:
        self._box.border_title, self._box.border_subtitle = Text(text.safe(title)), keys
        self._picker.display = self._options.display = is_picking
        self._report.display = not is_picking
        self.set_focus(self._picker.query_one(Input) if is_picking else self._report)

    def _pick(self) -> None:
        self.workers.cancel_node(self)
        self._previewed = None
        self._turn_to("Ingest", "↑ ↓ choose · Enter opens or previews · Esc cancels", is_picking=True)

    def on_input_submitted(self) -> None:
        self._pick()

    def on_file_picker_picked(self, event: FilePicker.Picked) -> None:
        self._path, self._answers = event.path, {}
        self._preview()

    def _show(self, parts: list[Any], keys: str = "Esc goes back") -> None:
        self._turn_to(f"Ingest {self._path}", keys, is_picking=False)
        self._report.show(parts)

    def _preview(self) -> None:
        db, path, line, answers = self.db, self._path, self._options.value, self._answers

        def read() -> Ingested | Question:
            try:
                return jobs.read_file(db, path, parse_options(line), answers, dry_run=True)
            except Question as question:
                return question

        def show(result: Ingested | Question) -> None:
            if isinstance(result, Question):
                self._ask(result)
                return
            self._previewed = partial(jobs.ingest, db, path, parse_options(line), answers)
            notes = [Text(text.safe_lines(note), "dim") for note in result.notes]
            lead = Text("This is how it will be read. Press Enter to store it.\n", "bold green3")
            self._show([lead, *ingests.ingested(result), *notes], "↑ ↓ scroll · Enter stores · Esc goes back")

        self._show(["Reading…"])
        load(self, read, show, failed=lambda message: self._show([Text(message, "indian_red1")]))

    def _ask(self, question: Question) -> None:
        def answer(choice: Choice | None) -> None:
            if choice:
                self._answers[question.text] = choice
                self._preview()
            else:
                self._pick()

        def chosen(place: int | None) -> None:
            if place is None:
                answer(None)
                return
            choice = question.offered[place]
            if not choice.to_fill_in:
                answer(choice)
                return
            entry = Entry(choice.placeholder.title(), question.text)

            def filled_in() -> Choice:
                if not (typed := entry.value.strip()):
                    raise UsageError("Type the answer, or press Esc.")
                Options().answered(own := choice.filled_in(typed))  # which refuses what can never work
                return own

            self.app.push_screen(Form(choice.typed, [entry], filled_in, "answers"), answer)

        lines = [
            Text.assemble(text.safe(each.typed), (text.safe(f"   {each.meaning}"), "dim"))
            for each in question.offered
        ]
        self.app.push_screen(Choose(question.text, lines), chosen)

    def action_store(self) -> None:
        if self._previewed:
            self.dismiss(self._previewed)

    def action_back(self) -> None:
        if self._picker.display:
            self.dismiss()
        else:
            self._pick()
