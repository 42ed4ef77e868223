"""Variance and uplift on real daily wells with planted changes: python benchmarks/planted_events.py DATA"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import typer
from common import database, print_table
from planted_drops import FIELDS

import wells

DAYS, CUT = 60, pd.Timestamp("2020-06-30")
# What is planted: the days after the cut that it covers, the share of the gas that is left, and its column.
PLANTS = {
    "10 days down": (slice(20, 30), 0.0, "gas_downtime"),
    "a 25% drop from day 10": (slice(10, None), 0.75, "gas_rate"),
    "a workover that gains 30%": (slice(1, None), 1.3, "gas_uplift_p50"),
}


def cases(table: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Each well at several ages at which it flowed, moved in time so that all are cut on one day."""
    for name, well in table.groupby("well"):
        well = well.set_index("date").asfreq("D")
        for age in range(120, len(well) - DAYS, 150):
            if (well["gas"].iloc[age - 7 : age] > 0).all():
                case = well.iloc[: age + DAYS].assign(well=f"{name} at {age}")
                yield case.set_axis(
                    pd.date_range(end=CUT + pd.Timedelta(days=DAYS), periods=len(case), name="date")
                )


def outcome(futures: list[pd.DataFrame], past: pd.DataFrame) -> pd.DataFrame:
    """The columns of `variance` and of `event`, by well."""
    with database(past) as db:
        wells.snapshot("then", months=3, db=db)
        wells.event(where="well=*", add="workover", on=CUT + pd.Timedelta(days=1), db=db)
        wells.ingest(pd.concat(futures).reset_index().dropna(subset="gas"), db=db)
        uplift = wells.event(db=db).frame.set_index("well").filter(like="uplift")
        return wells.variance("then", db=db).frame.set_index("well").join(uplift)


def measures(table: pd.DataFrame) -> Iterator[dict[str, Any]]:
    every = [*cases(table)]
    past = pd.concat(case[:-DAYS] for case in every).reset_index().dropna(subset="gas")
    futures = [case[-DAYS:] for case in every]
    untouched = outcome(futures, past)
    for name, (days, share, column) in PLANTS.items():
        changed, truth = [future.copy() for future in futures], {}
        for future in changed:
            truth[future["well"].iloc[0]] = (share - 1) * future["gas"].iloc[days].sum()
            future.iloc[days, future.columns.get_loc("gas")] *= share
        planted = pd.Series(truth).loc[lambda volumes: volumes != 0]
        found = outcome(changed, past).loc[planted.index]
        extra = found[column] - untouched[column][planted.index]
        is_uplift = "uplift" in column
        yield {
            "planted": name,
            "cases": len(planted),
            "found, median share": (found[column] / planted).median(),
            "beyond the untouched well, in total": extra.sum() / planted.sum(),
            "in the band": planted.between(found["gas_uplift_p90"], found["gas_uplift_p10"]).mean()
            if is_uplift
            else np.nan,
        }
    new = [future.assign(well=future["well"] + " new") for future in futures]
    found = outcome(futures + new, past)
    made = pd.concat(new).groupby("well")["gas"].sum().loc[lambda gas: gas > 0]
    gas = found.query("kind == 'new'")["gas_actual"]
    yield {
        "planted": "a new well",
        "cases": len(made),
        "found, median share": (gas / made).fillna(0).median(),
        "beyond the untouched well, in total": gas.sum() / made.sum(),
    }


def main(data: Path) -> None:
    rows = []
    for field, file in FIELDS.items():
        table = pd.read_csv(data / file, parse_dates=["date"]).drop(columns="fold", errors="ignore")
        table = table.rename(columns=lambda name: "gas" if name.startswith("gas") else name).astype(
            {"gas": float}
        )
        rows += [{"field": field} | row for row in measures(table)]
    print_table(rows, 2)


if __name__ == "__main__":
    typer.run(main)
