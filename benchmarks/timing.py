"""Timing whole processes. Jobs that are compared take turns, since a shared machine's speed drifts."""

import os
import shlex
import shutil
import statistics
import subprocess
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

WELLS = str(Path(sys.executable).with_name("wells"))


class Timing(NamedTuple):
    seconds: float
    megabytes: float  # at the peak

    def __str__(self) -> str:
        return f"{self.seconds:.2f} ({self.megabytes:,.0f})"


Job = Callable[[], Timing]

# A child starts with its parent's peak memory, so a small process starts it and reports on it.
_LAUNCHER = """
import os, sys, time
start = time.perf_counter()
silent = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=silent), 0)
print(time.perf_counter() - start, usage.ru_maxrss / 1024)
sys.exit(bool(status))
"""


def timed(*line: object) -> Timing:
    words = [*map(str, line)]
    ran = subprocess.run([sys.executable, "-c", _LAUNCHER, *words], capture_output=True, text=True)
    if ran.returncode:
        raise SystemExit(f"{shlex.join(words)} failed: {ran.stderr}")
    return Timing(*map(float, ran.stdout.split()))


def command(db: Path | str, line: str) -> Timing:
    return timed(WELLS, "--db", db, *shlex.split(line))


def together(*timings: Timing) -> Timing:
    """Of jobs that ran one after the other."""
    return Timing(sum(each.seconds for each in timings), max(each.megabytes for each in timings))


def fresh(name: str, like: Path | str | None = None) -> str:
    """A database that does not exist yet, or is a copy of another."""
    Path(name).unlink(missing_ok=True)
    if like:
        shutil.copy(like, name)
    os.sync()  # or the job would wait for earlier writes
    return name


def in_turns(jobs: Mapping[str, Job], rounds: int) -> dict[str, Timing]:
    """The median time of each, and its highest peak of memory."""
    runs = [{name: job() for name, job in jobs.items()} for _ in range(rounds)]
    return {
        name: Timing(
            statistics.median(each[name].seconds for each in runs), max(each[name].megabytes for each in runs)
        )
        for name in jobs
    }
