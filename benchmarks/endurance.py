"""Replays a field's days as cron would, with engineers at work, the app open, and random kills.

python benchmarks/endurance.py [--size 1000] [--days 60]
"""

import os
import subprocess
import tempfile
import threading
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import typer
from timing import WELLS
from tui_speed import Terminal

import wells
from wells.sample_wells.generator import simulate_field


class Cron:
    def __init__(self, seed: int) -> None:
        self.rng = np.random.default_rng(seed)
        self.counts: Counter[str] = Counter()

    def start(self, *arguments: str) -> subprocess.Popen[bytes]:
        self.counts["runs"] += 1
        return subprocess.Popen([WELLS, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)

    def finish(self, process: subprocess.Popen[bytes]) -> None:
        if (errors := process.communicate(timeout=180)[1]) is not None and process.returncode:
            raise SystemExit(f"{process.args} failed: {errors.decode()}")

    def maybe_kill(self, chance: float, within: float, *arguments: str) -> None:
        if self.rng.random() < chance:
            process = self.start(*arguments)
            try:
                process.wait(self.rng.uniform(0.3, 1) * within)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()
                self.counts[f"killed {arguments[0]}"] += 1


class Engineer:
    """Logs events, edits readings and takes snapshots, and remembers what each should leave behind.

    A first try at each may be killed, and it is then made again unless it was stored.
    """

    def __init__(self, cron: Cron, truth: pd.DataFrame) -> None:
        self.cron, self.truth = cron, truth
        self.gas = truth["gas (m3)"].copy()  # as it should be stored
        self.notes: set[str] = set()
        self.snapshots: dict[str, pd.DataFrame] = {}

    def work(self, number: int, day: pd.Timestamp) -> None:
        well, yesterday = self.cron.rng.choice(self.truth["well"].unique()), day - pd.Timedelta(days=1)
        if number % 2 == 0:
            self.notes.add(note := f"day {number}")
            entry = (
                "event",
                well,
                "--add",
                "downtime",
                "--on",
                f"{day:%F}",
                "--to",
                f"{day:%F}",
                "--note",
                note,
            )
            self.cron.maybe_kill(0.5, 0.8, *entry)
            self.cron.finish(self.cron.start(*entry))
        if number % 3 == 0:  # tomorrow's export repeats the old value, which must not come back
            self._correct(well, yesterday)
        if number % 10 == 0:
            self.cron.maybe_kill(0.7, 2.0, "snapshot", name := f"day-{number}")
            if name not in wells.snapshot().table["name"]:
                self.cron.finish(self.cron.start("snapshot", name))
            self.snapshots[name] = wells.snapshot(name, show="months").frame

    def _correct(self, well: str, day: pd.Timestamp) -> None:
        row = (self.truth["well"] == well) & (self.truth["date"] == day)
        gas, logged = int(self.truth.loc[row, "gas (m3)"].item()) + 7, len(wells.imports().table)
        edit = ("edit", "set", well, f"gas={gas}", "--on", f"{day:%F}")
        self.cron.maybe_kill(0.5, 0.8, *edit)
        if len(wells.imports().table) == logged:
            self.cron.finish(self.cron.start(*edit))
        self.gas[row] = gas

    def losses(self) -> dict[str, int]:
        changed = [
            not wells.snapshot(name, show="months").frame.equals(then)
            for name, then in self.snapshots.items()
        ]
        return {
            f"of {len(self.notes)} events": len(self.notes ^ {*wells.event().table["note"]}),
            f"of {len(changed)} snapshots": sum(changed),
        }


def stored_periods() -> int:
    return sum(wells.list_wells().table["periods"])


def main(size: int = 1000, days: int = 60, seed: int = 1) -> None:
    os.chdir(tempfile.mkdtemp())
    os.environ["WELLS_DB"], db, cron = "wells.duckdb", Path("wells.duckdb"), Cron(seed)
    truth = simulate_field(size, 1000, seed)[0]
    dates = np.sort(truth["date"].unique())[-days:]
    wells.ingest(truth[truth["date"] < dates[0]])
    engineer = Engineer(cron, truth)
    terminal, sizes = Terminal(db, 110, 30), {0: db.stat().st_size}
    threading.Thread(target=terminal.drain, args=(3600,), daemon=True).start()
    for number, date in enumerate(dates, 1):
        report = truth[truth["date"].between(date - pd.Timedelta(days=2), date)].copy()
        if number < days:  # today's figure is an estimate, which tomorrow restates
            report.loc[report["date"] == date, "gas (m3)"] += 1
        report.to_csv(name := f"{number}.csv", index=False)
        before = stored_periods()
        cron.maybe_kill(0.4, 1.0, "ingest", name)
        if stored_periods() not in (before, before + size):
            raise SystemExit(f"Day {number} is stored in part.")
        cron.finish(cron.start("ingest", name))
        cron.maybe_kill(0.1, 0.6, "forecast", "-o", "forecast.csv")
        jobs = [cron.start("forecast", "-o", "forecast.csv"), cron.start("watch", "-o", "watch.csv")]
        if number % 7 == 0:
            cron.maybe_kill(0.7, 16, "train")
            jobs.append(cron.start("train"))
        engineer.work(number, pd.Timestamp(date))
        for job in jobs:
            cron.finish(job)
        sizes[number] = db.stat().st_size
    wells.export("all.parquet")
    wells.ingest("all.parquet", db="fresh.duckdb")
    stored = wells.list_wells(db="fresh.duckdb").frame.set_index("well")["gas_total"]
    summed = wells.list_wells().frame.set_index("well")["gas_total"]
    expected = engineer.gas.groupby(truth["well"]).sum()
    lost = engineer.losses() | {
        "periods": len(truth) - stored_periods(),
        "wells' gas": int(((stored != expected) | (summed != expected)).sum()),
    }
    print(dict(cron.counts), f"lost or changed: {lost}", sep="\n")
    print(f"app still open: {terminal.process.poll() is None}")
    print(
        "MB by day:",
        {day: round(sizes[day] / 1e6, 1) for day in np.linspace(0, days, 4).astype(int).tolist()},
    )
    print(f"MB of the same data ingested afresh: {Path('fresh.duckdb').stat().st_size / 1e6:.1f}")
    terminal.process.terminate()
    raise SystemExit(any(lost.values()))


if __name__ == "__main__":
    typer.run(main)
