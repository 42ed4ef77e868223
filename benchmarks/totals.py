"""Coverage of the band of totals, on groups of real wells: python benchmarks/totals.py DATA"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import typer
from common import database, print_table

from wells.modelling.curves.statistics import HIGH, LOW, Band
from wells.modelling.field.opening import open_field
from wells.modelling.field.status import Status
from wells.modelling.outlook.outlook import Outlook
from wells.modelling.outlook.totals import Totals
from wells.store.histories import later

# The months between cuts, and the months ahead that are summed.
_FIELDS = {
    "spe_daily.csv": (3, (1, 12)),
    "coalbed_daily.csv.gz": (4, (1, 12, 36)),
    "niobrara_monthly.csv.gz": (12, (1, 12, 36, 60)),
    "bsee_monthly.csv": (12, (1, 12, 36, 60)),
}
_SIZES = (5, 20, 80)
_SHUFFLES = 10


def outcomes(file: Path, stride: int, horizons: tuple[int, ...]) -> Iterator[dict[str, Any]]:
    """For each cut and horizon, whether random groups of the wells that flowed made what their band said."""
    rng = np.random.default_rng(0)
    with database(file) as db:
        with open_field(db) as field:
            made = field.records(field.producers, stand_ins=True)
        last = made.last.max().astype("datetime64[M]")
        for month in np.arange(later(made.first.min().astype("datetime64[M]"), 12), last)[::stride]:
            edges = later(month, np.array([0, *horizons])).astype("datetime64[D]")
            with open_field(db, as_of=later(edges[0], -1).item()) as then:
                flowing = [well for well in then.producers if then.status(well) == Status.FLOWING]
                parts = [*Outlook(then).batches(flowing, 1)]
                volumes = np.concatenate([each.volumes("gas", edges, Band.CUMULATIVE) for each in parts])
            rows = [made.names.index(well.name) for well in flowing]
            actual, volumes = made.volumes("gas", edges)[rows].cumsum(axis=-1), volumes.cumsum(axis=-1)
            for index, months in enumerate(horizons):
                # The daily sets end well by well, where the data end. In the monthly ones, the wells do.
                ends = made.last[rows].astype("datetime64[M]") if made.cadence.days == 1 else last
                whole = np.flatnonzero(np.broadcast_to(ends >= later(month, months), len(rows)))
                days = (edges[index + 1, None] - edges[0]).astype(float)
                for size in (each for each in _SIZES for _ in range(_SHUFFLES) if each <= len(whole)):
                    drawn = rng.permutation(whole)[: len(whole) // size * size]
                    totals = Totals(len(drawn) // size, days)
                    totals.add(volumes[drawn, :, index, None], np.arange(len(drawn)) // size, made.cadence)
                    band, total = totals.volumes[..., 0], actual[drawn, index].reshape(-1, size).sum(axis=1)
                    inside = (band[:, LOW] <= total) & (total <= band[:, HIGH])
                    yield {"field": file.name, "months": months, "wells": size, "coverage": inside.mean()}


def main(data: Path) -> None:
    rows = [row for name, plan in _FIELDS.items() for row in outcomes(data / "production" / name, *plan)]
    table = pd.DataFrame(rows).pivot_table("coverage", ["field", "wells"], "months", sort=False)
    print_table(table.reset_index(), 2)


if __name__ == "__main__":
    typer.run(main)
