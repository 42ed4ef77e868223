"""Feeds mutated files to ingest, and reports any failure that is not a refusal.

python benchmarks/fuzz.py SAMPLE... [--rounds 2000]
"""

import random
import tempfile
import traceback
from collections import Counter
from pathlib import Path

import typer

import wells

PIECES = [
    b'"',
    b",",
    b";",
    b"\t",
    b"\n",
    b"\r",
    b"\0",
    b"\xff",
    b"'",
    b"-",
    b".",
    b"/",
    b"9" * 30,
    b"1e400",
    b"nan",
    b"gas",
    b"date",
    b"well",
    b"(",
    "井".encode(),
]


def mutated(content: bytes, rng: random.Random) -> bytes:
    for _ in range(rng.randint(1, 5)):
        place = int(len(content) * rng.random() ** 2)
        copied = content[(start := rng.randrange(len(content) + 1)) : start + rng.randint(1, 40)]
        content = (
            content[:place]
            + rng.choice([*PIECES, *[copied] * 8, b""])
            + content[place + rng.choice([0, 1, 3, 20]) :]
        )
    return content


def main(samples: list[Path], rounds: int = 2000, seed: int = 0) -> None:
    rng, outcomes = random.Random(seed), Counter[str]()
    texts = {".csv", ".txt"}
    contents = [
        b"".join(p.read_bytes().splitlines(True)[:14]) if p.suffix.lower() in texts else p.read_bytes()
        for p in samples
    ]
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(rounds):
            (path := Path(folder) / "fuzzed").write_bytes(content := mutated(rng.choice(contents), rng))
            try:
                table = wells.ingest(path, dry_run=True, db=Path(folder) / "none.duckdb").table
                assert sum(table["added"]) + sum(table["set_aside"]) == sum(table["rows"])
                outcomes["read"] += 1
            except wells.WellsError:
                outcomes["refused"] += 1
            except Exception:
                outcomes["failed"] += 1
                print(traceback.format_exc(-2), content[:300], "\n")
    print(dict(outcomes))
    raise SystemExit(outcomes["failed"] > 0)


if __name__ == "__main__":
    typer.run(main)
