"""Views of ingests, edits and their log."""

from collections.abc import Iterator
from datetime import datetime
from itertools import groupby
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, NamedTuple

from rich.text import Text

from wells.store.table import Result, Table, counted, shortlist

from . import text
from .grid import Column, Grid
from .views import heading

if TYPE_CHECKING:
    from wells.modelling.reports.edit import Edited
    from wells.store.ingest.attempt import Ingested

_OUTCOMES = ("added", "restated", "unchanged", "set_aside")
_MOST_SHEETS = 4


def ingested(result: Ingested) -> Iterator[Any]:
    read = [place for place, each in enumerate(result.summaries) if not each.read_by]
    if known := len(result.summaries) - len(read):
        yield Text(f"Already ingested, and not read again: {shortlist(_known_files(result), 3)}.", "dim")
    if read:
        yield from _read(result, result.table.take(read) if known else result.table)


def outcome(result: Ingested) -> str:
    table = result.table.take([place for place, each in enumerate(result.summaries) if not each.read_by])
    if not len(table):
        return "Already ingested, and not read again."
    counts = ", ".join(f"{sum(table[name]):,} {name.replace('_', ' ')}" for name in _OUTCOMES)
    start = "Dry run, nothing written" if result.dry_run else f"Ingest {result.number}"
    return f"{start}. {counted(sum(table['rows']), 'row')}: {counts}."


def _known_files(result: Ingested) -> list[str]:
    return [text.safe(PurePath(each.file).name) for each in result.summaries if each.read_by]


def _read(result: Ingested, table: Table) -> Iterator[Any]:
    summaries = [each for each in result.summaries if not each.read_by]
    alike = [
        list(same) for _, same in groupby(summaries, lambda each: (each.kind, {**each.columns, "well": None}))
    ]
    for same in alike[:_MOST_SHEETS]:
        first = same[0]
        others = f" and {len(same) - 1} like it" if len(same) > 1 else ""
        yield Text(text.safe(f"{PurePath(first.file).name}{others}: {first.kind}"), "bold")
        for field, how in (first.columns | {"skipped": shortlist(first.skipped, 12)}).items():
            if how:
                yield Text.assemble((f"  {field.replace('_', ' '):<20}", "dim"), text.safe(how))
        yield ""
    names = ("wells", "new_wells", "cadence", "first_date", "last_date", "gas_total")
    grid = Grid.of(table, {name: name.replace("_", " ") for name in names}, spare=names[::-1])
    yield Grid([Column("file", [PurePath(name).name for name in table["file"]]), *grid.columns])
    yield heading(outcome(result))
    for row in result.problems.records():
        yield Text(
            text.safe(f"  {PurePath(row['file']).name}, line {row['line']}: {row['reason']}"), "yellow"
        )
    if len(result.problems) and not result.dry_run:
        yield Text(f"  All that was set aside: wells imports --set-aside {result.number}", "dim")


def edited(result: Edited) -> Iterator[Any]:
    yield heading(text.safe(f"Edit {result.number}: {result.table['edit'][0]}."))


def imports_grid(table: Table) -> Grid:
    return Grid.of(table, spare=("kind", "unchanged", "time"))


def set_aside_grid(table: Table) -> Grid:
    if not len(table):
        return Grid([])
    files = Column("file", [PurePath(name).name for name in table["file"]], spare=1)
    return Grid([*Grid.of(table.only("line", "reason", "text")).columns, files])


class LogRow(NamedTuple):
    id: int
    kind: str
    time: datetime
    files: str
    added: int
    restated: int
    undone: bool

    @classmethod
    def of(cls, log: Table, row: int) -> LogRow:
        return cls(*(log[name][row] for name in cls._fields))


def undo_question(entry: LogRow) -> str:
    lines = [f"Undo {entry.kind} {entry.id}, of {text.cell(entry.time)}?", "", entry.files]
    if entry.kind == "ingest":
        back = f", and puts {counted(entry.restated, 'row')} back as they were" if entry.restated else ""
        lines += ["", f"This removes {counted(entry.added, 'row')}{back}."]
    return "\n".join(lines)


def imports(result: Result) -> Iterator[Any]:
    yield imports_grid(result.table)
