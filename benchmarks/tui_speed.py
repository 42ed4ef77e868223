"""Times the real app through a pseudo-terminal, from a key to the text that it should show.

python benchmarks/tui_speed.py [--sizes 40,10000] [--seed N]
"""

import fcntl
import os
import pty
import select
import shutil
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer
from common import print_table

import wells
from wells.sample_wells.generator import write_field

_STARTS, _REPEATS = 5, 5
_TABS = (
    ("the Types tab, first", "2", "open flow"),
    ("the Watch tab, first", "3", "gas lost"),
    ("the Outlook tab, first", "4", "┤"),
    ("its recovery, first", "vv", "EUR P"),
    ("its type curves, first", "v", "┤"),
    ("the Data tab, first", "6", "production.csv"),
)


class Terminal:
    def __init__(self, db: Path, columns: int, rows: int) -> None:
        self.screen, app_side = pty.openpty()
        fcntl.ioctl(app_side, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))
        command = [str(Path(sys.executable).with_name("wells")), "tui"]
        environment = os.environ | {"TERM": "xterm-256color", "WELLS_DB": str(db)}
        self.process = subprocess.Popen(
            command, stdin=app_side, stdout=app_side, stderr=app_side, env=environment
        )
        os.close(app_side)

    def answer(self, keys: str, expected: str, settle: bool = True) -> float:
        """Seconds until `expected` is drawn."""
        start, seen = time.perf_counter(), b""
        os.write(self.screen, keys.encode())
        while expected.encode() not in seen:
            if not select.select([self.screen], [], [], 60)[0]:
                raise SystemExit(f"{keys!r} did not show {expected!r}")
            seen += os.read(self.screen, 1 << 16)
        seconds = time.perf_counter() - start
        while settle and self._is_busy():
            pass
        return seconds

    def _is_busy(self) -> bool:
        """With what it reads in the background."""
        before = self.cpu_seconds()
        self.drain(0.2)
        return self.cpu_seconds() - before > 0.025

    def drain(self, quiet: float) -> None:
        while select.select([self.screen], [], [], quiet)[0]:
            os.read(self.screen, 1 << 16)

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().split()
        return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        os.close(self.screen)


def timings(db: Path, columns: int, rows: int) -> Iterator[tuple[str, float]]:
    """In seconds. A job's name comes once for each repeat."""
    for _ in range(_STARTS):
        terminal = Terminal(db, columns, rows)
        yield "rows on screen", (first := terminal.answer("", "›", settle=False))
        yield "with their recent production", first + terminal.answer("", "flowing on")
        terminal.close()
    terminal = Terminal(db, columns, rows)
    terminal.answer("", "flowing on")
    for _ in range(_REPEATS):
        yield "move", terminal.answer("j", "›")
        yield "sort", terminal.answer("s", "↑")
    terminal.answer("/", "")
    for name, begun in (("text", ""), ("a rate", "gas>"), ("an attribute", "skin>")):
        for _ in range(_REPEATS):
            terminal.answer("\x15", "")
            terminal.answer(begun, "")
            yield f"filter by {name}", terminal.answer("7" if name == "text" else "1", " of ")
    terminal.answer("\x15stage=decline\r", " of ")
    for repeat in range(1 + _REPEATS):
        yield "open a well" if repeat else "open the first well", terminal.answer("\r", "┤")
        terminal.answer("qj", "recent gas")
    for _ in range(_REPEATS):
        yield "move, and open at once", terminal.answer("j\r", "┤")
        terminal.answer("q", "recent gas")
    yield "open the first decline", terminal.answer("gd", "Model EUR")
    for _ in range(_REPEATS):
        yield "next decline", terminal.answer("n", "Model EUR")
        yield "nudge a decline", terminal.answer("\x1b[A", "Not saved")
        yield "save, and next decline", terminal.answer("\r", "Model EUR")
    terminal.answer("1\x1b", "recent gas")
    for job, keys, shown in _TABS:
        yield job, terminal.answer(keys, shown)
    before = terminal.cpu_seconds()
    time.sleep(5)
    yield "CPU in 5 idle seconds", terminal.cpu_seconds() - before
    terminal.close()


def main(sizes: str = "40,10000", seed: int = 2028) -> None:
    table: dict[str, dict[str, Any]] = {}
    for size in map(int, sizes.split(",")):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            write_field(folder, size, 1000, seed)
            wells.ingest(folder / "production.csv", folder / "attributes.csv", db=folder / "field.duckdb")
            wells.cluster(db=folder / "field.duckdb")
            for columns, rows in ((80, 24), (160, 48)):
                runs: dict[str, list[float]] = {}
                for job, seconds in timings(
                    shutil.copy(folder / "field.duckdb", folder / "copy.duckdb"), columns, rows
                ):
                    runs.setdefault(job, []).append(seconds)
                for job, own in runs.items():
                    row = table.setdefault(job, {"milliseconds": job})
                    row[f"{size:,} wells, {columns}x{rows}"] = round(1000 * statistics.median(own))
    print_table([*table.values()])


if __name__ == "__main__":
    typer.run(main)
