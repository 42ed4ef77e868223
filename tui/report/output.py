"""Where a command's report goes: data to stdout or a file, notes and progress to stderr."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

from wells.store.progress import Progress, silent

from . import text

if TYPE_CHECKING:
    from wells.store.database import Location
    from wells.store.table import Result

View = Callable[[], Iterable[Any]]
"""Gives the parts of a report as a terminal shows them."""


def say(message: str) -> None:
    print(text.safe_lines(message), file=sys.stderr)


_FORMATS = {"": "table", "txt": "table", "log": "table"} | {
    each: each for each in ("csv", "json", "xlsx", "html")
}


def chosen_format(format: str | None, output: Path | None) -> str:
    """Without `format`, an output file's ending decides, and else it is a table."""
    if output is None:
        return format or "table"
    from wells.store.files import format_of

    return format_of(output, format, _FORMATS)


def write(result: Result, view: View, format: str | None, output: Path | None, db: Location) -> None:
    format = chosen_format(format, output)
    if output is None:
        _write(result, view, format, sys.stdout)
        sys.stdout.flush()
        return
    from wells.store.files import replacing

    with replacing(output, db) as draft:
        if format == "xlsx":
            _write_workbook(result, draft)
        else:
            with draft.open("w", encoding="utf-8", newline="") as file:
                _write(result, view, format, file)


def _write_workbook(result: Result, path: Path) -> None:
    from wells.store import workbook

    sheets = [workbook.Sheet.of(name, table) for name, table in result.sheets.items()]
    notes = [workbook.Sheet("notes", ["notes"], zip(result.notes))] if result.notes else []
    workbook.write(path, sheets + notes)


def _write(result: Result, view: View, format: str, file: TextIO) -> None:
    if format == "html":
        from .html import page

        file.writelines(page(view(), result.notes))
        return
    if format != "table":
        from . import formats

        chunks = formats.csv(result.table) if format == "csv" else formats.json(result.table)
        file.writelines(map(text.safe_lines, chunks) if file.isatty() else chunks)
        return
    from rich.console import Console
    from rich.text import Text

    from .grid import Grid

    console = Console(file=file, markup=False, highlight=False, emoji=False)
    for part in view():
        if isinstance(part, Grid) and not file.isatty():
            file.writelines(part.plain_lines())
        elif isinstance(part, Text) and not file.isatty():
            file.write(part.plain + "\n")
        else:
            console.print(part)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """On a terminal only, so that cron mails stay quiet."""
    if not sys.stderr.isatty():
        yield silent
        return
    from rich import progress as bars
    from rich.console import Console

    columns = (bars.SpinnerColumn(), bars.TextColumn("{task.description}", markup=False), bars.BarColumn())
    with bars.Progress(
        *columns,
        bars.TaskProgressColumn(),
        bars.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
    ) as bar:
        task = bar.add_task("Starting", total=1)
        yield lambda activity, done: bar.update(task, description=text.safe(activity), completed=done)
