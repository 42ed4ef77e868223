"""`watch` on real daily wells, with and without planted drops: python benchmarks/planted_drops.py DATA"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import typer
from common import PRODUCTION, database, print_table

from wells.modelling.field.opening import open_field
from wells.modelling.forecasting.features.array_math import gather
from wells.modelling.forecasting.model import CurveForecaster
from wells.modelling.outlook.watching.departures import examine
from wells.modelling.outlook.watching.findings import Reason
from wells.store import suspects
from wells.store.cadences import DAILY
from wells.store.histories import Array, Histories

FIELDS = {"shale": PRODUCTION["daily"], "coalbed": "production/coalbed_daily.csv.gz"}
_AT_ONCE = 4000


def reasons(histories: Histories, ends: Array) -> Array:
    parts = np.array_split(ends.ravel(), 1 + ends.size // _AT_ONCE)
    found = [examine(CurveForecaster.load_base(DAILY), histories, part).reason for part in parts]
    return np.concatenate(found).reshape(ends.shape)


def planted(field: Histories, starts: Array, days: list[int]) -> Array:
    """The reasons (starts, days), with a quarter of the gas taken away from each start on."""
    found = []
    for part in np.array_split(starts, 1 + len(starts) // 1000):
        well = field.owner(part)
        copies = field.select(well, part - field.bounds[well] + max(days))
        dropped = copies.ends[:, None] - np.arange(max(days))[::-1]
        copies.series["gas"][dropped] *= 0.75
        found.append(reasons(copies, dropped[:, np.array(days) - 1]))
    return np.concatenate(found)


def flowing_weeks(field: Histories) -> Array:
    """Their first positions, from each well's third month on."""
    bounds = zip(field.bounds, field.bounds[1:], strict=False)
    weeks = np.concatenate([np.arange(start + 60, stop - 7, 7) for start, stop in bounds])
    return weeks[(gather(field.series["gas"], weeks[:, None] + np.arange(7), np.array(True)) > 0).all(axis=1)]


def measures(field: Histories, doubted: Array) -> Iterator[tuple[str, Array]]:
    weeks = flowing_weeks(field)
    untouched = reasons(field, weeks[:, None] + np.arange(-1, 7))
    is_under, is_listed = np.isin(untouched, [Reason.UNDER, Reason.DOWNTIME]), untouched != ""
    found = np.isin(planted(field, weeks, [5]), [Reason.UNDER, Reason.DOWNTIME])[:, 0]
    yield "Planted drops that are listed as under-performing on their fifth day", found
    yield "The same, on wells that were not listed the day before", found[~is_listed[:, 0]]
    for day in (45, 120):
        reach = weeks + day <= field.bounds[field.owner(weeks) + 1]
        later = planted(field, weeks[reach], [day])[:, 0] != ""
        yield f"Planted drops that are listed on day {day}", later
        yield (
            f"The same on day {day}, of those that were found and not listed before",
            later[(found & ~is_listed[:, 0])[reach]],
        )
    yield (
        "Untouched weeks in which under-performance is newly flagged",
        (is_under[:, 1:] & ~is_under[:, :-1]).any(axis=1),
    )
    yield (
        "Untouched weeks in which a well is newly listed, for any reason",
        (is_listed[:, 1:] & ~is_listed[:, :-1]).any(axis=1),
    )
    yield (
        "Untouched weeks with a suspect reading, which is listed too",
        np.isin(weeks[:, None] + np.arange(7), doubted).any(axis=1),
    )
    yield "Untouched weeks that end with the well on the list", is_listed[:, -1]


def main(data: Path) -> None:
    rows: dict[str, dict[str, Any]] = {}
    for name, file in FIELDS.items():
        with database(data / file) as db, open_field(db) as field:
            histories = field.histories(field.producers)
            marks = suspects.marks(field.connection)
            row = {well.id: index for index, well in enumerate(field.producers)}
        owners = np.array([row[mark.well_id] for mark in marks], int)
        ages = (np.array([mark.date for mark in marks], DAILY.dtype) - histories.first[owners]).astype(int)
        for measure, cases in measures(histories, histories.bounds[owners] + ages):
            rows.setdefault(measure, {"share of cases": measure})[name] = (
                f"{cases.mean():.3f} of {len(cases):,}"
            )
    print_table([*rows.values()])


if __name__ == "__main__":
    typer.run(main)
