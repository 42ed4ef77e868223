"""Views of indicator selection, clusters and the classifier's types."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from rich.console import Console, ConsoleOptions
from rich.text import Text

from wells.modelling.records.cards import ClassifierCard
from wells.modelling.records.well_types import TYPES, Clustering, Selection, Verdict
from wells.store.histories import Array
from wells.store.table import Result, Table

from . import text
from .chart import Chart, Series
from .grid import Column, Grid
from .views import heading

if TYPE_CHECKING:
    from wells.modelling.field.sites import Places
    from wells.modelling.types.cluster import Clustered
    from wells.modelling.types.features import Features

_CELL, _SHORTEST_NAME = 4, 18  # widths in the matrix
_MOST_IN_MATRIX = 25
_STRONG, _WEAK = 0.6, 0.3


def importance_grid(rows: list[Verdict]) -> Grid:
    shares = [row.importance for row in rows]
    top = max(filter(None, shares), default=1)
    return Grid(
        [
            Column("indicator", [row.indicator for row in rows]),
            Column("kept", [row.kept for row in rows]),
            Column("%", [share and 100 * share for share in shares], decimals=1),
            Column("importance", shares, 0, lambda row: text.bar((shares[row] or 0) / top, 16), 16, "cyan"),
            Column("why", [row.reason for row in rows], 1),
        ]
    )


@dataclass(frozen=True)
class Correlations:
    """The lower half of the matrix, for as many of the most important indicators as there is room for.

    Each name stands at the end of its row and at the top of its column.
    """

    selection: Selection
    height: int = _MOST_IN_MATRIX + 1

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Text]:
        names = self.selection.usable
        importance = {row.indicator: row.importance or 0 for row in self.selection.rows}
        count = min(len(names), self.height - 1, (options.max_width - _SHORTEST_NAME) // _CELL + 1)
        shown = sorted(range(len(names)), key=lambda k: -importance.get(names[k], 0))[:count]
        part = f", for the most important {count} of {len(names)}" * (count < len(names))
        yield Text(f"Pearson correlation in percent{part}", "bold")
        for row, own in enumerate(shown):
            line = Text(no_wrap=True, overflow="ellipsis")
            for r in (self.selection.correlations[own][other] for other in shown[:row]):
                colour = "dark_orange" if r > 0 else "dodger_blue1"
                style = f"reverse {colour}" if abs(r) >= _STRONG else colour if abs(r) >= _WEAK else "dim"
                line.append(f"{100 * r:>z{_CELL}.0f}", style)
            line.append("  ┌ " if row < count - 1 else "  ", "dim").append(text.safe(names[own]))
            line.truncate(options.max_width, overflow="ellipsis")
            yield line


def features(result: Features) -> Iterator[Any]:
    yield importance_grid(result.selection.rows)
    yield ""
    yield Correlations(result.selection)


def profile_grid(clustering: Clustering) -> Grid:
    rows = clustering.profile
    cells = {str(kind): [text.cell(row.by_type[kind]) for row in rows] for kind in TYPES}
    cells["field"] = [text.cell(row.field) for row in rows]
    widest = max(len(cell) for column in cells.values() for cell in column)
    return Grid(
        [Column("median", [row.indicator for row in rows])]
        + [
            Column(
                (text.marked(kind) if kind in TYPES else kind).rjust(widest),
                [cell.rjust(max(widest, len(kind) + 2 * (kind in TYPES))) for cell in column],
                style=text.STYLES.get(kind),
            )
            for kind, column in cells.items()
        ]
    )


def quality(clustering: Clustering) -> Text:
    figures = clustering.quality
    return Text(
        f"The types explain {figures.productivity_explained:.0%} of log productivity, and"
        f" {figures.indicators_explained:.0%} of the indicators (terciles:"
        f" {figures.indicators_explained_by_terciles:.0%}). {figures.stability:.0%} of the wells keep"
        " their type under resampling."
    )


def confusion(card: ClassifierCard) -> Table:
    """For each kind of well that has a network of its own, and each true type."""
    return Table.of_records(
        [
            {"wells": wells, "true type": row.type}
            | {f"as {each.type}": count for each, count in zip(score.by_type, counts, strict=True)}
            | {"% right": 100 * row.recall}
            for wells, score in card.variants.items()
            for row, counts in zip(score.by_type, score.confusion, strict=True)
        ]
    )


def accuracies(card: ClassifierCard) -> Grid:
    return Grid.of_records(
        [
            {
                "wells": wells,
                "% right": 100 * score.accuracy,
                "by always saying the commonest": 100 * score.majority,
            }
            for wells, score in card.variants.items()
        ]
    )


def scatter(title: str, x: Array, y: Array, labels: Array, height: int = 16) -> Chart:
    points = [
        Series(kind, x[labels == k], y[labels == k], text.STYLES[kind], text.TYPE_MARKS[kind])
        for k, kind in enumerate(TYPES)
    ]
    return Chart(title, points, height, from_zero=False)


def clustered(result: Clustered) -> Iterator[Any]:
    clustering = result.clustering
    yield profile_grid(clustering)
    yield ""
    yield quality(clustering)
    yield ""
    x, y = np.array(clustering.embedding)
    yield scatter("spectral embedding", x, y, np.array(clustering.labels))
    yield from well_map(result.places, result.table["type"])


def well_map(places: Places | None, kinds: list[str]) -> Iterator[Any]:
    if places and len(kinds) > 1:
        title = f"map: ↑ {places.north_name}  → {places.east_name}"
        yield ""
        yield scatter(title, places.east, places.north, np.array([*map(TYPES.index, kinds)]), height=20)


def ranked_grid(table: Table) -> Grid:
    """Best first."""
    table = table.take(np.argsort(table["rank"]))
    kinds, sources = table["type"], table["type_source"]
    return Grid(
        [
            Column("rank", table.values("rank")),
            Column("well", table["well"]),
            Column("type", kinds, 0, lambda row: text.marked(kinds[row], sources[row]), 9),
            *(Column(f"p {kind}", table.values(f"p_{kind}"), 3, decimals=2) for kind in TYPES),
            Column("tested", table.values("productivity"), 2),
            Column("expected", table["expected_p50"]),
            *(Column(case.upper(), table[f"expected_{case}"]) for case in ("p90", "p10")),
            Column("pushed up by", table["pushed_up"], 1),
            Column("pushed down by", table["pushed_down"], 4),
            Column("outside the training data", table.columns.get("outside_training_data", ()), 5),
        ]
    )


def classified(result: Result) -> Iterator[Any]:
    from wells.modelling.types.predictions import Classified

    table = result.table
    if not isinstance(result, Classified):
        yield Grid.of(table, spare=("recall", "precision"))
        return
    untested = np.isnan(table["productivity"])
    for title, rows in (("Tested wells", ~untested), ("Untested wells, with their likeliest type", untested)):
        if rows.any():
            yield heading(f"{title}, by expected productivity")
            yield ranked_grid(table.take(np.flatnonzero(rows)))
    yield from well_map(result.places, table["type"])
