"""The app's slow jobs. `worker` runs them in a process of its own."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import wells
from wells.store.progress import Progress, part, silent

if TYPE_CHECKING:
    from wells.store.ingest.attempt import Ingested
    from wells.store.ingest.questions import Choice, Question

Job = Callable[[Progress], list[str]]
"""A function of this module with its first arguments bound. It returns its notes."""


def train(db: Path, preset: str, cell: str, seed: int, force: bool, progress: Progress) -> list[str]:
    result = wells.train(preset=preset, cell=cell, seed=seed, force=force, db=db, progress=progress)
    return ["The model is trained. Tab 5 has its scores.", *result.notes]


def backtest(db: Path, folds: int, group: str | None, trains: bool, progress: Progress) -> list[str]:
    result = wells.backtest(folds=folds, group=group, train=trains, db=db, progress=progress)
    return ["The backtest is done. Tab 5 has its scores.", *result.notes]


def look_back(db: Path, months: int, trains: bool, progress: Progress) -> list[str]:
    return [
        "The backtest is done. Tab 5 has its scores.",
        *wells.look_back(months, train=trains, db=db, progress=progress).notes,
    ]


def cluster(
    db: Path, target: str, keep: list[str], drop: list[str], classifies: bool, progress: Progress
) -> list[str]:
    notes = wells.cluster(target=target, keep=keep, drop=drop, db=db, progress=part(progress, 0, 2)).notes
    notes += wells.classify(db=db, progress=part(progress, 1, 2)).notes if classifies else []
    return ["The wells are clustered. Tab 2 has their types.", *notes]


def read_file(
    db: Path,
    path: str,
    options: dict[str, Any],
    answers: dict[str, Choice],
    dry_run: bool,
    progress: Progress = silent,
) -> Ingested:
    """`answers` are by the text of their questions. Any other question is raised."""

    def answer(question: Question) -> Choice:
        if question.text not in answers:
            raise question
        return answers[question.text]

    return wells.ingest(path, dry_run=dry_run, ask=answer, db=db, progress=progress, **options)


def ingest(
    db: Path, path: str, options: dict[str, Any], answers: dict[str, Choice], progress: Progress
) -> list[str]:
    from .report.ingests import outcome

    result = read_file(db, path, options, answers, False, progress)
    return [outcome(result), *result.notes]


def demo(progress: Progress) -> list[str]:
    return wells.demo(progress=progress).notes
