"""Views of type curves."""

from collections.abc import Iterator
from itertools import cycle
from typing import Any

import numpy as np

from wells.store.table import Result

from . import text
from .chart import Chart, Series
from .grid import Grid
from .views import heading, phases

_CHARTED_MONTHS, _LISTED_MONTHS = 120, (1, 2, 3, 6, 12, 18, 24, 36, 60, 120, 240)


def chart(result: Result) -> Chart:
    table = result.table.take(np.flatnonzero(result.table["month"] <= _CHARTED_MONTHS))
    names = table[next(iter(table.columns))]
    lines = [
        Series(
            name, table["month"][own := names == name], table["gas_mean"][own], text.STYLES.get(name, style)
        )
        for name, style in zip(dict.fromkeys(names), cycle(text.OTHER_STYLES), strict=False)
    ]
    return Chart(
        text.with_unit("mean gas", table["gas_unit"][0], "month") + " by month of life", lines, height=14
    )


def grid(result: Result) -> Grid:
    key, liquids = next(iter(result.table.columns)), phases(result.table)[1:]
    titles = {key: key, "month": "month", "wells": "wells", "wells_recorded": "recorded"}
    titles |= {"gas_p90": "gas P90", "gas_p50": "P50", "gas_p10": "P10", "gas_mean": "mean"}
    means = {f"{each}_mean": text.with_unit(each, result.table[f"{each}_unit"][0]) for each in liquids}
    return Grid.of(result.table, titles | means, spare=[*means])


def curves(result: Result) -> Iterator[Any]:
    yield chart(result)
    month = result.table["month"]
    shown = np.isin(month, _LISTED_MONTHS) | (month >= np.append(month[1:], 0))  # and each curve's last
    yield heading("Some of the months; --format csv has all")
    yield grid(Result(result.table.take(np.flatnonzero(shown))))
