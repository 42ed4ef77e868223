"""One table of text cells, whatever kind of file it came from."""

import csv
import glob
import shutil
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from pathlib import Path

from wells.store.errors import WellsError
from wells.store.ingest.questions import Choice, Question

from . import limits

Row = tuple[int, list[str]]
"""A line number and its cells."""

_HEAD_ROWS = 120
_BLOCK_BYTES, _SAMPLE_BYTES = 2**18, 2**23
_ENCODING = Choice("encoding", "ENCODING", "such as cp1250 or big5")
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252", "gb18030", "cp1251"]


@dataclass(frozen=True)
class Sheet:
    """DuckDB can read the same cells from `path`, which is UTF-8 text, or with `query`."""

    file: str
    rows: Callable[[], Iterator[Row]]
    tab: str | None = None
    path: Path | None = None
    delimiter: str | None = None  # None: cells are typed, so a point is a decimal point
    encoding: str = "utf_8"
    lines: int = 0  # in `path`
    query: str | None = None
    hidden: bool = False
    folder: str = ""
    lease: str = ""  # where the tab's name is all that tells its wells from another tab's

    @property
    def name(self) -> str:
        return f"{self.file} [{self.tab}]" if self.tab else self.file

    @property
    def points_usual(self) -> bool:
        """Comma-separated and typed files come from programs that write a decimal point."""
        return self.delimiter in (None, ",")

    @cached_property
    def head(self) -> list[Row]:
        """The first rows that are not blank, trimmed."""
        trimmed = ((line, [cell.strip() for cell in cells]) for line, cells in self.rows())
        head = list(islice((row for row in trimmed if any(row[1])), _HEAD_ROWS))
        width = max((len(cells) for _, cells in head), default=0)
        limits.check(self.name, "columns", width, limits.COLUMNS)
        return [(line, cells + [""] * (width - len(cells))) for line, cells in head]


def text_sheet(name: str, source: Path, scratch: Path, encoding: str | None) -> Sheet:
    """Delimited text. `scratch` is a free path, for a copy in UTF-8 with plain line ends if that differs."""
    path = source
    is_pattern = glob.escape(str(source)) != str(source)  # to DuckDB, so it is given the copy
    if (
        encoding
        or is_pattern
        or not all(_is_ascii(block) and b"\r" not in block for block in _blocks(source))
    ):
        path, encoding = scratch, encoding or _encoding(name, source)
        try:
            with source.open(encoding=encoding) as text, path.open("w", encoding="utf-8", newline="") as copy:
                copy.write(text.read(1).lstrip("\ufeff"))
                shutil.copyfileobj(text, copy)
        except UnicodeError as error:
            raise Question(f"{name} is not {encoding} text ({error}).", _ENCODING) from None
    delimiter = _delimiter(path)
    rows = partial(_text_rows, name, path, delimiter)
    return Sheet(name, rows, None, path, delimiter, encoding or "ascii", _lines(path))


def _blocks(path: Path) -> Iterator[bytes]:
    with path.open("rb") as content:
        yield from iter(partial(content.read, _BLOCK_BYTES), b"")


def _is_ascii(block: bytes) -> bool:
    return block.isascii() and b"\0" not in block  # as UTF-16 has


def _lines(path: Path) -> int:
    """Without the empty ones at the end."""
    import numpy as np

    breaks, last = 0, b""
    for last in _blocks(path):
        breaks += int(np.count_nonzero(np.frombuffer(last, np.uint8) == ord("\n")))  # faster than bytes.count
    return breaks + 1 - (len(last) - len(last.rstrip(b"\n")))


def _encoding(name: str, source: Path) -> str:
    """By the first parts that go beyond ASCII, since a file may not fit in memory."""
    from charset_normalizer import from_bytes

    sample = b""
    with source.open("rb") as content:
        while len(sample) < _SAMPLE_BYTES and (block := content.read(_BLOCK_BYTES)):
            if not _is_ascii(block):
                sample += block if b"\0" in block else block + content.readline(_SAMPLE_BYTES)
    matches = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False)
    # Its ranking is by language, which a table of ids and numbers has too little of to doubt UTF-8.
    for match in sorted(matches, key=lambda each: "utf_8" not in each.could_be_from_charset):
        return match.encoding
    raise Question(f"{name} is not a table or readable text. If it is text, give its encoding.", _ENCODING)


def _delimiter(path: Path) -> str:
    """The separator that splits most of the first lines into the same number of cells.

    `csv.Sniffer` is misled by title lines and decimal commas.
    """
    with path.open(encoding="utf-8") as text:
        lines = [line for line in islice(text, _HEAD_ROWS) if line.strip()]

    def agreement(delimiter: str) -> int:
        widths: Counter[int] = Counter()
        with suppress(csv.Error):
            widths.update(len(row) for row in csv.reader(lines, delimiter=delimiter) if len(row) > 1)
        return max(widths.values(), default=0)

    best = max("\t;|,}", key=agreement)
    return best if agreement(best) else " "


def _text_rows(name: str, path: Path, delimiter: str) -> Iterator[Row]:
    with path.open(encoding="utf-8", newline="") as text:
        reader = csv.reader(text, delimiter=delimiter, skipinitialspace=True)
        line = 1
        try:
            for cells in reader:
                # A stray quote would swallow the records after it into one cell.
                if reader.line_num > line and any(
                    _holds_records(cell, delimiter, reader.line_num - line) for cell in cells
                ):
                    raise csv.Error("a quote is opened and not closed")
                yield line, cells
                line = reader.line_num + 1
        except csv.Error as error:
            raise WellsError(
                f"{name}, line {line}: {error}. Look there for a stray quote;"
                f" a cell holds at most {limits.CELL_CHARACTERS:,} characters."
            ) from None


def _holds_records(cell: str, delimiter: str, breaks: int) -> bool:
    later = cell.strip().split("\n")[1:]
    return (
        len(later) >= breaks - 1
        and bool(later)
        and all(part.count(delimiter) >= 2 and any(map(str.isdigit, part)) for part in later if part)
    )
