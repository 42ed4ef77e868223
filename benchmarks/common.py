"""What the accuracy benchmarks share. DATA is a folder with production/ and attributes/."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

import wells
from wells.modelling.field.opening import open_field
from wells.store.histories import Histories

PRODUCTION = {"daily": "production/spe_daily.csv", "monthly": "production/bsee_monthly.csv"}


class Case(NamedTuple):
    """A look-back of docs/accuracy.md."""

    file: str
    cut: date
    months: int
    complete_only: bool = False  # where a record's end is the end of the data, not of the well

    def table(self, data: Path) -> pd.DataFrame:
        table = pd.read_csv(data / "production" / self.file, dtype={"well": str}, parse_dates=["date"])
        end = pd.Timestamp(self.cut) + pd.offsets.MonthEnd(self.months)
        if self.complete_only:
            table = table[table.groupby("well")["date"].transform("max") >= end]
        return table[table["date"] <= end].drop(columns="fold", errors="ignore")


LOOK_BACKS = {
    "coalbed 2016": Case("coalbed_daily.csv.gz", date(2016, 6, 30), 36),
    "coalbed 2017": Case("coalbed_daily.csv.gz", date(2017, 6, 30), 24),
    "shale": Case("spe_daily.csv", date(2012, 6, 30), 18, complete_only=True),
    "montney 2015": Case("montney_monthly.csv.gz", date(2015, 12, 31), 60),
    "montney 2018": Case("montney_monthly.csv.gz", date(2018, 6, 30), 60),
    "montney 2020": Case("montney_monthly.csv.gz", date(2020, 12, 31), 60),
    "offshore 2011": Case("bsee_monthly.csv", date(2011, 12, 31), 60),
    "offshore 2016": Case("bsee_monthly.csv", date(2016, 12, 31), 60),
    "tight 2014": Case("neuquen_tight_monthly.csv.gz", date(2014, 12, 31), 60),
    "tight 2017": Case("neuquen_tight_monthly.csv.gz", date(2017, 12, 31), 60),
    "tight 2020": Case("neuquen_tight_monthly.csv.gz", date(2020, 6, 30), 60),
    "niobrara 2015": Case("niobrara_monthly.csv.gz", date(2015, 12, 31), 60),
    "niobrara 2019": Case("niobrara_monthly.csv.gz", date(2019, 2, 28), 60),
}


@contextmanager
def database(*sources: Any, **options: Any) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        db = Path(folder) / "bench.duckdb"
        wells.ingest(*sources, db=db, **options)
        yield db


def real_histories(data: Path, cadence: str) -> Histories:
    with database(data / PRODUCTION[cadence]) as db, open_field(db) as field:
        return field.histories(field.producers)


def print_table(rows: list[dict[str, Any]] | pd.DataFrame, digits: int = 3) -> None:
    """As Markdown, for the docs."""
    frame = pd.DataFrame(rows).round(digits)
    lines = [list(frame.columns), ["---"] * frame.shape[1], *frame.astype(object).fillna("").values.tolist()]
    print("\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines), end="\n\n", flush=True)
