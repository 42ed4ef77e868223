"""The ingest operation: any number of files, in one transaction, with their questions answered or listed."""

import shlex
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from wells.store.database import Location, reading
from wells.store.errors import UsageError, WellsError
from wells.store.progress import Progress, silent
from wells.store.table import shortlist

from . import questions
from .attempt import SOURCES, Attempt, Ingested, refusing_unreadable
from .options import Options, by_field
from .questions import Ask, Choice, Question
from .reading.sources import File, Sources
from .recognising import layout

_MOST_QUESTIONS = 12


def ingest(
    *paths: Any,
    map: Mapping[str, str | int] | None = None,
    unit: Mapping[str, str] | None = None,
    kind: str | None = None,
    sheet: str | None = None,
    well: str | None = None,
    wide: str | None = None,
    cadence: str | None = None,
    date_order: str | None = None,
    start: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    repeats: str | None = None,
    namesake: str | None = None,
    dry_run: bool = False,
    confirm_jump: bool = False,
    again: bool = False,
    source: str | None = None,
    save_as: str | None = None,
    db: Location = None,
    progress: Progress = silent,
    ask: Ask | None = None,
) -> Ingested:
    """Store production or attributes from files, folders, `-` or DataFrames.

    The options are those of `wells ingest`, such as `map={"gas": "Qg"}` and `unit={"gas": "Mcf"}`.
    `ask` is given each open question, and returns the answer. Without it, they are listed in one refusal.
    """
    if not paths:
        raise UsageError("Name at least one file to ingest.")
    given = Options(
        map=by_field(map),
        unit=by_field(unit),
        kind=kind,
        sheet=sheet,
        well=well,
        wide=wide,
        cadence=cadence,
        date_order=date_order,
        start=start,
        decimal=decimal,
        encoding=encoding,
        repeats=repeats,
        namesake=namesake,
        confirm_jump=confirm_jump,
        again=again,
    )
    chosen = given.over(_saved(db, source)) if source else given
    typed = [
        Choice(name, str(text))
        for name, text in (("source", source), ("save_as", save_as), ("db", db))
        if text
    ]
    typed += [Choice("dry_run"), *given.choices] if dry_run else given.choices
    with tempfile.TemporaryDirectory(prefix="wells-") as scratch:
        sources, files = Sources(Path(scratch), chosen.encoding), list[File]()
        for path in paths:
            with refusing_unreadable(path if isinstance(path, str | Path) else "the DataFrame"):
                files += sources.files(path)
        if not files:
            raise WellsError(f"{paths[0]} holds no table.")
        job = _Job(sources, files, dict.fromkeys(files, chosen), db, progress)
        while True:
            try:
                return job.run(dry_run, save_as)
            except Question as question:
                if not (ask and job.answer(question, ask(question))):
                    raise job.refusal(question, paths, typed) from None


def save_source(name: str, options: Options, *, db: Location = None) -> None:
    SOURCES.save(db, name, options.lasting)


def _saved(db: Location, name: str) -> Options:
    with reading(db) as connection:
        if saved := SOURCES.get(connection, name):
            return saved
        others = list(SOURCES.all(connection))
    known = f"There are: {shortlist(others)}." if others else "Save one with --save-as."
    raise WellsError(f"There is no saved source {name!r}. {known}")


@dataclass
class _Job:
    """An answer holds for the file that raised the question, and for those with the same headers."""

    sources: Sources
    files: list[File]
    options: dict[File, Options]
    db: Location
    progress: Progress

    def run(self, dry_run: bool, save_as: str | None) -> Ingested:
        first, *others = self.options.values()
        shared = first if all(each == first for each in others) else None
        if save_as and not shared:
            raise WellsError(
                "These files need different options, so they are no one source. Ingest them apart."
            )
        save = {save_as: first} if save_as and not dry_run else {}
        result = Attempt(self.sources, self.files, self.options, self.db, self.progress).run(dry_run, save)
        return replace(result, options=shared)

    def answer(self, question: Question, choice: Choice) -> bool:
        """False if it is no new answer."""
        before = dict(self.options)
        self.options |= {file: before[file].answered(choice) for file in self._like(question)}
        return self.options != before

    def refusal(self, first: Question, paths: tuple[Any, ...], typed: list[Choice]) -> WellsError:
        """Finds the file's other questions by dry runs, with a trial answer to each."""
        file = self.files[first.file]
        options, question, asked, later = self.options[file], first, [first], ""
        for _ in range(_MOST_QUESTIONS):
            if not (trial := question.trial) or options.answered(trial) == options:
                break
            options = options.answered(trial)
            try:
                Attempt(self.sources, [file], {file: options}, self.db, self.progress).run(True, {})
                break
            except Question as further:
                question = further
                if not any(further.follows_from(each) for each in asked):
                    asked.append(further)
            except WellsError as fault:
                # After a guess, a fault may be the guess's own.
                later = f"And then: {fault}" if all(each.is_settled_by_its_blank for each in asked) else ""
                break
        alike = self._like(first)
        named = paths if len(alike) == len(self.files) else dict.fromkeys(each.given for each in alike)
        if len(alike) < len(self.files):
            later = "\n".join(
                filter(None, [later, "The other files differ, so ingest them after this command."])
            )
        if any(each.given is None for each in alike):
            return questions.refusal(asked, None, later)
        typed = [each for each in typed if all(each.subject != one.blank.subject for one in asked)]
        command = [
            "wells ingest",
            *(shlex.quote(str(path)) for path in named),
            *(each.typed for each in typed),
        ]
        return questions.refusal(asked, command, later)

    def _like(self, question: Question) -> list[File]:
        if len(self.files) == 1:
            return self.files
        own = self._headers[self.files[question.file]]
        return [file for file in self.files if self._headers[file] == own]

    @cached_property
    def _headers(self) -> dict[File, object]:
        found: dict[File, object] = {}
        for file, options in self.options.items():
            try:
                sheets = self.sources.sheets(file, options.encoding)
                found[file] = {tuple(layout.find(each, options).headers) for each in sheets if each.head}
            except WellsError, OSError:
                found[file] = file.name
        return found
