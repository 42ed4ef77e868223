"""The next 12 months' gas from short histories, against petbox-dca: python benchmarks/hindcast.py DATA"""

import warnings
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import typer
from common import PRODUCTION, database, print_table, real_histories
from petbox import dca
from scipy.optimize import least_squares

import wells
from wells.modelling.curves.arps import TERMINAL
from wells.modelling.curves.statistics import MEAN, Band
from wells.modelling.field.opening import open_field
from wells.modelling.outlook.outlook import Outlook
from wells.store import models
from wells.store.cadences import YEAR
from wells.store.histories import Histories, days_in, later
from wells.store.measurements import PHASES


def petbox_volume(rates: np.ndarray, period: float) -> float:
    """A modified hyperbolic from the peak, by robust least squares on the flowing periods."""
    flowing = rates[rates > 0]
    rates = flowing[flowing.argmax() :]
    time = (np.arange(len(rates)) + 0.5) * period

    def curve(x: np.ndarray) -> dca.MH:
        return dca.MH(rates[0] * np.exp(x[0]), x[1], x[2], TERMINAL)

    bounds = ([-3, 0.065, 0], [3, 0.995, 2])
    with warnings.catch_warnings(action="ignore"):
        best = least_squares(
            lambda x: np.log(curve(x).rate(time) / rates),
            [0, 0.6, 1],
            bounds=bounds,
            loss="soft_l1",
            f_scale=0.1,
        )
        return float(np.diff(curve(best.x).cum(len(rates) * period + np.array([0, YEAR])))[0])


def cases(field: Histories, known: int) -> tuple[Histories, np.ndarray]:
    """Wells that flow at the cut and report nearly all of the next year; and that year's gas."""
    year = round(YEAR / field.cadence.days)
    wells, actual = [], []
    for well in np.flatnonzero(field.lengths >= known + year):
        gas = field.series["gas"][field.span(well)]
        future = gas[known : known + year]
        if gas[known - 1] > 0 and np.isnan(future).mean() < 0.1 and np.nansum(future) > 0:
            wells.append(well)
            actual.append(np.nanmean(future) * year)
    return field.select(wells, np.full(len(wells), known)), np.array(actual)


def outlook(past: Histories, trained_db: Path | None) -> np.ndarray:
    """The next year's gas, shape (wells, case), from the base model or that database's.

    All wells are cut at the same age, so no older one tells of their future.
    """
    # They also end on the same date, or the earlier ones would pass for dead.
    days = later(past.last.max(), np.arange(past.bounds[-1]) - np.repeat(past.ends, past.lengths))
    dates = days.astype("datetime64[D]")
    series = {name: past.series[name] for name in PHASES} | {"tubing pressure": past.series.get("pressure")}
    series["hours on"] = past.series["uptime"] * 24 * days_in(days) if "uptime" in past.series else None
    frame = pd.DataFrame({"well": np.repeat(past.names, past.lengths), "date": dates, **series})
    with database(frame.dropna(axis=1, how="all").dropna(thresh=3)) as db:
        if trained_db:
            with open_field(trained_db) as source:
                (model,) = source.models
                files = models.files(source.connection, model.id)
            models.add(
                db,
                kind=model.kind,
                label="",
                fingerprint="",
                experiment=False,
                card=model.card,
                content=files,
            )
        with open_field(db, past.names) as field:
            parts = [
                batch.volumes("gas", later(batch.start[:, None], np.array([0, 365])), Band.CUMULATIVE)[
                    :, :MEAN, 0
                ]
                for batch in Outlook(field).batches(field.producers, 1)
            ]
    return np.concatenate(parts)


def hindcast(folds: list[tuple[Histories, Path]], months: int) -> dict[str, Any]:
    cadence, period = folds[0][0].cadence.name, folds[0][0].cadence.days
    parts = []
    for field, trained_db in folds:
        past, actual = cases(field, round(months * YEAR / 12 / period))
        peer = [petbox_volume(past.rates["gas"][past.span(well)], period) for well in range(len(past))]
        parts.append((actual, peer, outlook(past, None), outlook(past, trained_db)))
    actual, peer, *ours = map(np.concatenate, zip(*parts, strict=True))
    theirs = 100 * np.median(np.abs(peer / actual - 1))
    row = {"cadence": cadence, "months known": months, "wells": len(actual), "petbox-dca": round(theirs, 1)}
    for name, (low, middle, high) in zip(("base", "trained"), (each.T for each in ours), strict=True):
        error = 100 * np.median(np.abs(middle / actual - 1))
        row[name] = f"{error:.1f} ({error / theirs - 1:+.0%})"
        row[f"{name} coverage"] = ((low <= actual) & (actual <= high)).mean()
    return row


def main(data: Path) -> None:
    rows = []
    for cadence, known in (("daily", (6, 12)), ("monthly", (6, 12, 24))):
        field = real_histories(data, cadence)
        table = pd.read_csv(data / PRODUCTION[cadence], dtype={"well": str})
        fold = table.groupby("well")["fold"].first()[field.names]
        with ExitStack() as stack:
            folds = []
            for each in sorted(set(fold)):
                db = stack.enter_context(database(table[table["fold"] != each]))
                wells.train(db=db)
                folds.append((field.select(np.flatnonzero(fold == each)), db))
            rows += [hindcast(folds, months) for months in known]
    print_table(rows, 2)


if __name__ == "__main__":
    typer.run(main)
