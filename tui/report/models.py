"""Views of models and their scores."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import pstdev
from typing import TYPE_CHECKING, Any

from msgspec import structs
from rich.text import Text

from wells.modelling.records.cached import Model
from wells.modelling.records.cards import Card, ClassifierCard, ForecasterCard
from wells.modelling.records.experiments import BacktestTables, LookBack
from wells.store.measurements import PHASES
from wells.store.table import Result, Table

from . import text
from .grid import Grid
from .views import heading

if TYPE_CHECKING:
    from wells.modelling.forecasting.backtesting.backtest import Backtest
    from wells.modelling.forecasting.training.train import Trained
    from wells.modelling.reports.cache import Metrics

_CURVE_STYLES = ("dark_orange", "dodger_blue1", "medium_purple1", "orange4", "deep_sky_blue4", "purple4")


def scores(model: Model) -> Iterator[Any]:
    yield heading(f"Model {model.id}: {model.kind}, {model.label}, {model.card.wells:,} wells")
    card = model.card
    yield from _forecaster_scores(card) if isinstance(card, ForecasterCard) else _classifier_scores(card)


def _phases(card: ForecasterCard) -> dict[str, int]:
    """Those that the model's field makes, each with its place in the card's lists."""
    scored = {row.phase for row in card.scores}
    return {phase: place for place, phase in enumerate(PHASES) if phase in scored}


def _by_phase(card: ForecasterCard, values: list[float], style: str) -> str:
    return ", ".join(f"{phase} {values[place]:{style}}" for phase, place in _phases(card).items())


def _forecaster_scores(card: ForecasterCard) -> Iterator[Any]:
    yield Text(
        f"Error (WAPE, %; a trimmed mean over wells) on {text.safe(card.held_out)}; lower is better", "dim"
    )
    yield Grid.of_records(
        [{"phase": row.phase, "horizon": row.horizon, **row.by_method} for row in card.scores]
    )
    if card.kept:
        shares = _by_phase(card, card.kept, ".0%")
        yield Text(f"Weight of the training on this field, against the base model: {shares}", "dim")
    if card.kept_long_term:
        shares = _by_phase(card, card.kept_long_term, ".0%")
        yield Text(f"The same in the long term, by the field's look-back: {shares}", "dim")


def _classifier_scores(card: ClassifierCard) -> Iterator[Any]:
    for wells, score in card.variants.items():
        yield Text.assemble(
            (f"\n{text.safe(wells).capitalize()}, held out\n", "bold"),
            f"accuracy {score.accuracy:.3f}{_spread(score.by_fold)}, majority type {score.majority:.3f},"
            f" loss {score.loss:.3f}",
        )
        rows = [
            {
                "true type": row.type,
                **{f"as {each.type}": n for each, n in zip(score.by_type, counts, strict=True)},
                "precision": row.precision,
                "recall": row.recall,
                "f1": row.f1,
            }
            for row, counts in zip(score.by_type, score.confusion, strict=True)
        ]
        yield Grid.of_records(rows)
    if card.options.repeats > 1:
        yield Text(f"Each well was held out {card.options.repeats} times, and counts as often.", "dim")
    if ranking := card.ranking:
        yield heading("Expected productivity, held out")
        yield Text(
            f"rank correlation {ranking.rank_correlation:.3f}, R² of its logarithm {ranking.r2:.3f},"
            f" {ranking.coverage:.0%} within P90 to P10"
        )


def _spread(accuracies: list[float]) -> str:
    return f" ± {pstdev(accuracies):.3f} over {len(accuracies)} folds" if len(accuracies) > 1 else ""


def _curves(title: str, curves: dict[str, Any]) -> Any:
    import numpy as np

    from .chart import Chart, Series

    lines = [
        Series(name, np.linspace(100 / len(curve), 100, len(curve)), np.array(curve, float), style)
        for (name, curve), style in zip(curves.items(), _CURVE_STYLES, strict=False)
        if curve
    ]
    return Chart(title, lines, height=10, from_zero=False)


def internals(card: Card) -> Iterator[Any]:
    """Loss curves, and for a forecaster its task weights, sharing and attention."""
    if isinstance(card, ClassifierCard):
        for wells, score in card.variants.items():
            for measure in ("loss", "accuracy"):
                yield ""
                own = {
                    name.split()[0]: curve for name, curve in score.curves.items() if name.endswith(measure)
                }
                yield _curves(f"{wells}: {measure}", own)
        return
    losses = {
        f"{phase} {side}": [point[k] for point in curve]
        for side, curve in card.curves.items()
        for phase, k in _phases(card).items()
    }
    yield ""
    yield _curves("loss by % of training", losses)
    yield Text.assemble(("\nLearned task weights  ", "bold"), _by_phase(card, card.task_weights, ".2f"))
    if card.cross_stitch:
        yield heading("Cross-stitch sharing")
        yield Grid.of_records(
            [
                {
                    "layer": depth,
                    **{
                        f"{to} from {of}": matrix[i][j]
                        for to, i in _phases(card).items()
                        for of, j in _phases(card).items()
                    },
                }
                for depth, matrix in enumerate(card.cross_stitch, 1)
            ]
        )
    if any(map(any, card.attention)):
        yield heading("Mean attention, oldest step first")
        for phase, place in _phases(card).items():
            weights = card.attention[place]
            yield Text(
                f"{phase:<6}{text.sparkline(weights, len(weights))}"
                f"  {min(weights):.3f} to {max(weights):.3f}",
                text.STYLES[phase],
            )


def trained(result: Trained) -> Iterator[Any]:
    for model in result.models:
        yield from scores(model)


def models_grid(result: Result) -> Grid:
    return Grid.of(result.table, spare=("wells", "experiment", "fault"))


def cache(result: Result) -> Iterator[Any]:
    yield models_grid(result)


def metrics(result: Metrics, detail: bool = False) -> Iterator[Any]:
    for model in result.models:
        yield from scores(model)
        if detail:
            yield from internals(model.card)
    if result.comparison:
        yield heading("Classifiers compared, on the same held-out wells")
        yield Grid.of_records(result.comparison, spare=("recall", "precision"))
    for cadence, tables in result.backtests.items():
        yield from backtest_summary(cadence, tables)
        if detail:
            yield from backtest_details(tables)
    for found in result.look_backs:
        yield from look_back(found)


def look_back(found: LookBack) -> Iterator[Any]:
    model = "a model trained then" if found.trained else "the base model"
    yield heading(f"Look-back: the {found.months} months after {found.cut}, with {model}")
    yield Grid.of_records([structs.asdict(score) for score in found.scores])


def _scores_grid(rows: Sequence[Mapping[str, Any]]) -> Grid:
    table = Table.of_records(rows)
    return Grid.of(
        table.only(*(name for name in table.columns if name not in ("split", "cadence"))),
        spare=("rmse", "mae"),
    )


def backtest_summary(cadence: str, tables: BacktestTables) -> Iterator[Any]:
    for split in dict.fromkeys(row["split"] for row in tables.summary):
        yield heading(
            f"Backtest, {cadence}, on {split}. WAPE and bias are trimmed means in %; MAE and RMSE are per day"
        )
        yield _scores_grid([row for row in tables.summary if row["split"] == split])


def _by_method(rows: Sequence[Mapping[str, Any]], key: str) -> Grid:
    """WAPE, with a column for each method."""
    wide: dict[tuple[Any, ...], dict[str, Any]] = {}
    for row in sorted(rows, key=lambda each: each["phase"]):
        wide.setdefault((row["phase"], row[key]), {"phase": row["phase"], key: row[key]})[row["method"]] = (
            row["wape"]
        )
    return Grid.of_records(list(wide.values()))


def backtest_details(tables: BacktestTables) -> Iterator[Any]:
    import numpy as np

    from .axes import days
    from .chart import Chart, Series

    for key, rows in (("lead", tables.lead), ("age", tables.age), ("training_wells", tables.learning_curve)):
        if rows:
            yield heading(f"WAPE (%) by {key.replace('_', ' ')}")
            yield _by_method(rows, key)
    if curve := [row for row in tables.learning_curve if row["method"] != "last value"]:
        points = {
            p: np.array([(r["training_wells"], r["wape"]) for r in curve if r["phase"] == p], float).reshape(
                -1, 2
            )
            for p in dict.fromkeys(row["phase"] for row in curve)
        }
        yield ""
        yield Chart(
            "WAPE by training wells",
            [Series(p, xy[:, 0], xy[:, 1], text.STYLES[p]) for p, xy in points.items()],
            10,
            from_zero=False,
        )
    example = tables.example
    for phase, curves in example.by_phase.items():
        actual, predicted = np.array(curves, float)
        when = days(np.array(example.dates, "datetime64"))
        lines = [
            Series("actual", when, actual, text.STYLES[phase]),
            Series("predicted", when, predicted, text.STYLES["forecast"]),
        ]
        if np.isfinite(actual).any():
            yield ""
            yield Chart(f"{example.well}: {phase} per day", lines, 11, dates=True)


def backtest(result: Backtest) -> Iterator[Any]:
    if "split" not in result.table.columns:
        yield _scores_grid(result.table.records())
        return
    for cadence, tables in result.details.items():
        yield from backtest_summary(cadence, tables)
        yield from backtest_details(tables)
