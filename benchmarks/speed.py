"""Times whole processes beside the peers and DuckDB's own load, and on long histories of large fields.

python benchmarks/speed.py DATA --peers PEERS_ENV/bin/python [--parts peers,ingest,history,big]
"""

import os
import sys
import tempfile
from contextlib import chdir
from functools import partial
from pathlib import Path

import typer
from big_fields import SlicedField
from common import print_table
from timing import Timing, command, fresh, in_turns, timed, together

PEERS = Path(__file__).absolute().with_name("peers.py")
MORNING = ("ingest day.csv", "forecast -o forecast.csv", "watch -o watch.csv")
YEAR = 365


def beside_the_peers(data: Path, python: Path) -> None:
    def peer(job: str) -> Timing:
        return timed(python, PEERS, job, "production.csv", "model", "out.csv")

    def from_csv() -> Timing:
        db = fresh("new.duckdb")
        return together(command(db, "ingest production.csv"), command(db, "forecast -o out.csv"))

    columns = {}
    for wells in (40, 1000):
        SlicedField(data, wells, 1000).write(Path("production.csv"), range(1000))
        command(fresh("trained.duckdb"), "ingest production.csv")
        command("trained.duckdb", "train")
        jobs = {
            "wells, from CSV": from_csv,
            "mlforecast, from CSV": partial(peer, "mlforecast"),
            "AutoETS, from CSV": partial(peer, "autoets"),
            "wells, saved model": partial(command, "trained.duckdb", "forecast -o out.csv"),
            "mlforecast, saved model": partial(peer, "saved"),
        }
        found = in_turns(jobs, 3)
        ours, mlforecast, autoets, ours_saved, saved = (each.seconds for each in found.values())
        columns[f"{wells:,} wells"] = {name: str(each) for name, each in found.items()} | {
            "**times as fast, from CSV**": f"{min(mlforecast, autoets) / ours:.1f}",
            "**times as fast, saved model**": f"{saved / ours_saved:.1f}",
        }
    _print(columns)


def ingest_beside_duckdb(data: Path) -> None:
    def duckdb_alone() -> Timing:
        load = "CREATE TABLE t AS FROM read_csv('production.csv')"
        code = f"import duckdb; duckdb.connect({fresh('plain.duckdb')!r}).execute({load!r}).close()"
        return timed(sys.executable, "-c", code)

    columns = {}
    for wells, days, rounds in ((1000, 1000, 5), (5000, 1000, 3), (5000, 2000, 3), (5000, 5000, 3)):
        SlicedField(data, wells, days).write(Path("production.csv"), range(days))
        jobs = {
            "DuckDB": duckdb_alone,
            "ingest": lambda: command(fresh("new.duckdb"), "ingest production.csv"),
        }
        theirs, ours = in_turns(jobs, rounds).values()
        columns[f"{wells * days // 10**6} million rows"] = {
            "DuckDB's own load": str(theirs),
            "`wells ingest`": str(ours),
            "**times as long**": f"{ours.seconds / theirs.seconds:.1f}",
        }
    _print(columns)


def _morning(field: SlicedField, db: str) -> dict[str, partial[Timing]]:
    """On a copy of the database. The export has a new day, and restates the one before."""
    field.write(Path("day.csv"), range(field.days - 1, field.days + 1), restated=True)

    def step(line: str) -> Timing:
        return command(fresh(f"copy-{db}", db) if line == MORNING[0] else f"copy-{db}", line)

    return {line: partial(step, line) for line in MORNING}


def five_times_the_history(data: Path) -> None:
    field, jobs, lengths = SlicedField(data, 5000, 5000), {}, (1000, 5000)
    for days in lengths:
        field.write(Path("production.csv"), range(field.days - days, field.days))
        command(db := fresh(f"{days}.duckdb"), "ingest production.csv")
        jobs |= {f"{days} {line}": job for line, job in _morning(field, db).items()}
    found = in_turns(jobs, 5)
    short, long = ({line: found[f"{days} {line}"] for line in MORNING} for days in lengths)
    _print(
        {
            "1,000 days": {line: str(each) for line, each in short.items()},
            "5,000 days": {line: str(each) for line, each in long.items()},
            "times as long": {line: f"{long[line].seconds / short[line].seconds:.2f}" for line in MORNING},
        }
    )


def ten_years_of_a_big_field(data: Path) -> None:
    """It is loaded a year at a time, from files that are in order of date."""
    field, db = SlicedField(data, 20_000, 10 * YEAR), fresh("big.duckdb")
    years = (
        field.write(Path("year.csv"), range(k, k + YEAR), by_date=True) for k in range(0, field.days, YEAR)
    )
    found = {"ingest of ten yearly files": together(*(command(db, f"ingest {each}") for each in years))}
    found |= (morning := in_turns(_morning(field, db), 3))
    found["**the morning's three commands**"] = together(*morning.values())
    quick = ("--help", "forecast W-12345", "show W-12345", "list")
    found |= in_turns({line: partial(command, db, line) for line in quick}, 5)
    found["eur -o eur.csv"] = command(db, "eur -o eur.csv")
    _print({"20,000 wells": {line: str(each) for line, each in found.items()}})
    print(f"The database takes {os.path.getsize(db) / 1e6:,.0f} MB.\n")


def _print(columns: dict[str, dict[str, str]]) -> None:
    names = next(iter(columns.values()))
    print_table(
        [{"seconds (MB)": name} | {title: own[name] for title, own in columns.items()} for name in names]
    )


def main(data: Path, peers: Path | None = None, parts: str = "peers,ingest,history,big") -> None:
    every = {
        "ingest": ingest_beside_duckdb,
        "history": five_times_the_history,
        "big": ten_years_of_a_big_field,
    }
    if peers:
        every = {"peers": partial(beside_the_peers, python=peers.absolute())} | every
    data = data.absolute()
    for part in (part for name, part in every.items() if name in parts.split(",")):
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            part(data)


if __name__ == "__main__":
    typer.run(main)
