"""Writing an output file so that a reader never sees half of it, and nothing of value is replaced."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from .database import Location, locate
from .errors import UsageError, WellsError

# No other format is written under these names, since whatever opens them would fail.
_BINARY_ENDINGS = ("xlsx", "xlsm", "xlsb", "xls", "ods", "parquet", "pdf", "docx", "png", "zip", "gz")


def format_of(target: Path, given: str | None, by_ending: Mapping[str, str]) -> str:
    """The format that is `given`, or else that of the file's ending. "" stands for no ending."""
    ending = target.suffix.lower()[1:]
    usual, endings = by_ending.get(ending), ", ".join(f".{each}" for each in by_ending if each)
    if ending in _BINARY_ENDINGS and given and usual and given != usual:
        raise UsageError(f"{target} would hold {given}. Change its ending, or leave --format out.")
    if usual or (given and ending not in _BINARY_ENDINGS):
        return given or str(usual)
    other = "" if ending in _BINARY_ENDINGS else ", or give --format"
    raise UsageError(f"This command writes no .{ending} file. End the name in one of {endings}{other}.")


def _is_same(target: Path, other: Path) -> bool:
    with suppress(OSError):
        return target.samefile(other)
    return target.resolve() == other.resolve()


def check_output(target: Path, db: Location) -> None:
    """Before a command does its work, so that it is not refused after having changed something."""
    path = locate(db)
    if any(_is_same(target, each) for each in (path, Path(f"{path}.wal"))):
        raise WellsError(f"{target} is the database itself. Choose another output file.")
    if target.is_dir():
        raise WellsError(f"Cannot write {target}: it is a folder.")
    folder = target.resolve().parent
    if (target.is_file() or not target.exists()) and not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise WellsError(f"Cannot write {target}: its folder is missing, or closed to you.")


def check_not_an_input(target: Path, inputs: Sequence[str]) -> None:
    """Nor a table in an input folder, which the next ingest would read."""
    from .ingest.reading.sources import is_table

    for name in inputs:
        path = Path(name).expanduser()
        if name == "-":
            is_input = False
            with suppress(OSError, ValueError):
                is_input = os.path.samestat(os.fstat(sys.stdin.fileno()), target.stat()) and target.is_file()
        elif path.is_dir():
            within = any(_is_same(folder, path) for folder in target.absolute().parents) and is_table(target)
            is_input = within or any(_is_same(target, each) for each in path.rglob("*") if is_table(each))
        else:
            is_input = _is_same(target, path)
        if is_input:
            raise WellsError(
                f"{target} is, or would be, one of the files to ingest. Choose another output file."
            )


@contextmanager
def replacing(target: Path, db: Location) -> Iterator[Path]:
    """A path to write to, which takes the place of `target` if the block succeeds."""
    check_output(target, db)
    if target.exists() and not target.is_file():  # a device or a pipe cannot be replaced
        yield target
        return
    target = target.resolve()
    try:
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".wells-") as folder:
            yield (draft := Path(folder) / target.name)
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise WellsError(f"Cannot write {target}: {error.strerror}.") from None
