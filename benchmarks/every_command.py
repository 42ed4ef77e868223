"""Times each command as a whole process, and as a call in a Python program that has already used `wells`.

python benchmarks/every_command.py [--sizes 40,10000] [--seed N]
"""

import statistics
import tempfile
import time
from collections.abc import Callable
from contextlib import chdir
from functools import partial
from itertools import islice
from pathlib import Path

import typer
from common import print_table
from timing import Timing, command, fresh

import wells
from wells.sample_wells.generator import write_field

DAY = "2026-09-29"
_WORTH_REPEATING = 2.0  # seconds
Call = Callable[..., object]

COMMANDS: dict[str, Call] = {
    "list": wells.list_wells,
    "show {well}": lambda db: wells.show(_a_well(), db=db),
    "suspects": wells.suspects,
    "forecast {well}": lambda db: wells.forecast(_a_well(), db=db),
    "forecast -o out.csv": wells.forecast,
    "forecast --by field --gas-capacity 1000000": partial(wells.forecast, by="field", gas_capacity=1e6),
    "forecast --by field --per year": partial(wells.forecast, by="field", per="year"),
    "eur -o out.csv": wells.eur,
    "eur --monthly --by field": partial(wells.eur, monthly=True, by="field"),
    "eur --since then": partial(wells.eur, since="then"),
    "type-curves": wells.type_curves,
    "watch": wells.watch,
    "snapshot now": partial(wells.snapshot, "now"),
    "variance then": partial(wells.variance, "then"),
    "report -o out.html": partial(wells.report, output="out.html"),
    "limits --limit 100": partial(wells.limits, limit=100),
    "decline {well} --b 0.5": lambda db: wells.set_decline(_a_well(), b=0.5, db=db),
    "decline --load eur.csv": partial(wells.set_decline, load="eur.csv"),
    "event --where pad=P01 --add workover --on 2026-05-01": partial(
        wells.event, where="pad=P01", add="workover", on="2026-05-01"
    ),
    f"edit set {{well}} gas=900 --on {DAY}": lambda db: wells.set_values(
        _a_well(), {"gas": 900}, on=DAY, db=db
    ),
    "edit rename {well} other": lambda db: wells.rename_well(_a_well(), "other", db=db),
    "edit delete {well}": lambda db: wells.delete_wells([_a_well()], db=db),
    "imports --undo 3": partial(wells.undo, 3),
    "ingest attributes.csv": partial(wells.ingest, "attributes.csv"),
    "export -o out.parquet": partial(wells.export, "out.parquet"),
    "features": wells.features,
    "cluster": wells.cluster,
    "classify -o out.csv": wells.classify,
    "metrics": wells.metrics,
    "backtest --no-train": partial(wells.backtest, train=False),
    "backtest --no-train --look-back 12": partial(wells.look_back, 12, train=False),
}
# These have no call, since most of their time is in training or in writing the file.
ALONE = ("forecast --per month --horizon 3 -o out.xlsx", "train --force", "classify --retrain -o out.csv")


def _a_well() -> str:
    with open("attributes.csv") as lines:
        return next(islice(lines, 1, 2)).split(",")[0]


def prepare(size: int, seed: int) -> None:
    """A trained and typed field with a snapshot from three months back, and a tenth more wells planned."""
    write_field(Path(), size, 1000, seed)
    header, *rows = Path("attributes.csv").read_text().splitlines()
    planned = [f"{header},first gas date", *(f"new {row},2027-03-01" for row in rows[: size // 10])]
    Path("planned.csv").write_text("\n".join(planned))
    for line in (
        "ingest production.csv attributes.csv",
        "ingest planned.csv",
        f"edit set {_a_well()} gas=800 --on {DAY}",
        "train",
        "classify",
        "snapshot then --as-of 2026-06-30",
        "eur -o eur.csv",
    ):
        command("field.duckdb", line)


def _as_process(line: str) -> Timing:
    def once() -> Timing:
        return command(fresh("copy.duckdb", "field.duckdb"), line.format(well=_a_well()))

    first = once()
    return first if first.seconds > _WORTH_REPEATING else sorted([first, once(), once()])[1]


def _as_call(call: Call) -> float:
    def once() -> float:
        db, start = fresh("copy.duckdb", "field.duckdb"), time.perf_counter()
        call(db=db)
        return time.perf_counter() - start

    first = once()
    return first if first > _WORTH_REPEATING else statistics.median([first, once(), once()])


def main(sizes: str = "40,10000", seed: int = 2027) -> None:
    table = {line: {"seconds (MB)": f"`{line.format(well='WELL')}`"} for line in (*COMMANDS, *ALONE)}
    for size in map(int, sizes.split(",")):
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            prepare(size, seed)
            for line, row in table.items():
                row[f"{size:,} wells, CLI"] = str(_as_process(line))
                row[f"{size:,} wells, Python"] = f"{_as_call(COMMANDS[line]):.2f}" if line in COMMANDS else ""
    print_table([*table.values()])


if __name__ == "__main__":
    typer.run(main)
