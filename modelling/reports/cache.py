"""The model cache as users see it: listing, pinning and removing models, and their scores."""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import pstdev
from typing import NamedTuple

from msgspec import structs

from wells.modelling.records import cached
from wells.modelling.records.cards import Card, ForecasterCard
from wells.modelling.records.experiments import (
    BACKTESTS,
    LOOK_BACK_TERMS,
    LOOK_BACKS,
    MEASURES,
    TYPICAL_WELL,
    BacktestTables,
    LookBack,
)
from wells.modelling.records.well_types import COMPARISON, ComparedMethod
from wells.store import documents
from wells.store import models as stored
from wells.store.database import Location, changing, reading
from wells.store.table import Result, Table

_MODEL_COLUMNS = ("id", "kind", "trained", "settings", "wells", "serving", "pinned", "experiment", "fault")


@dataclass(frozen=True)
class Metrics(Result):
    """`table` has one row for each stored figure."""

    models: list[cached.Model]
    backtests: dict[str, BacktestTables]
    look_backs: list[LookBack]
    comparison: list[ComparedMethod]


class _Figure(NamedTuple):
    tested_on: str
    subject: str
    method: str
    metric: str
    value: float | None


def models(
    *,
    pin: int | None = None,
    unpin: int | None = None,
    remove: int | None = None,
    forget: str | None = None,
    db: Location = None,
) -> Result:
    """The cached models, after any change. A pinned model is served until it is unpinned.

    `forget` removes a stored result by the name that a refusal gave it.
    """
    has_changes = (pin, unpin, remove, forget) != (None, None, None, None)
    with changing(db) if has_changes else reading(db) as connection:
        known = cached.models_of(connection)
        for number, pinned in ((unpin, False), (pin, True)):
            if number is not None:
                stored.set_pinned(connection, stored.named(known, number).id, pinned)
        if remove is not None:
            stored.remove(connection, stored.named(known, remove).id)
        if forget is not None:
            documents.forget(connection, forget)
        known = cached.models_of(connection) if has_changes else known
        broken = {each.id for each in known if each.damaged or not stored.is_whole(connection, each.id)}
    rows = [
        (
            *(each.id, each.kind, each.time, each.label, None if each.damaged else each.card.wells),
            *(
                cached.served(known, each.kind) is each and each.id not in broken,
                each.pinned,
                each.experiment,
            ),
            "damaged" if each.id in broken else "outdated" if each.outdated else None,
        )
        for each in known
    ]
    notes = [] if known else ["No model is cached. Forecasts use the base model; `wells train` adapts it."]
    return Result(Table.of_rows(_MODEL_COLUMNS, rows), notes=notes + _faults(known, broken))


def _faults(known: list[cached.Model], broken: set[int]) -> list[str]:
    return [
        str(stored.damaged(each.id, "it cannot be read")) if each.id in broken else each.renewal
        for each in known
        if each.id in broken or each.outdated
    ]


def metrics(*, model: int | None = None, db: Location = None) -> Metrics:
    """Stored scores of the served models, of the newest if it is an experiment, or of one model."""
    with reading(db) as connection:
        known = cached.models_of(connection)
        backtests = BACKTESTS.all(connection) if model is None else {}
        look_backs = [*LOOK_BACKS.all(connection).values()] if model is None else []
        comparison = COMPARISON.get(connection) or []
    if model is None:
        first_claims = [claims[0] for each in known if (claims := cached.candidates(known, each.kind))]
        shown = [each for each in known if each in (*first_claims, cached.served(known, each.kind), known[0])]
    else:
        shown = [stored.named(known, model)]
    notes = _faults(shown, {each.id for each in shown if each.damaged})
    shown = sorted(
        (each for each in shown if model or not each.damaged), key=lambda each: each.kind, reverse=True
    )
    rows: list[tuple[object, ...]] = [
        (each.id, each.kind, *figure) for each in shown for figure in _figures(each.card)
    ]
    rows += [
        (
            None,
            f"backtest {cadence}",
            row["split"],
            f"{row['phase']} {row['horizon']}",
            row["method"],
            name,
            row[name],
        )
        for cadence, backtest in backtests.items()
        for row in backtest.summary
        for name in MEASURES
    ]
    rows += [(None, "look-back", *figure) for each in look_backs for figure in _look_back_figures(each)]
    if look_backs:
        notes.append(LOOK_BACK_TERMS)
    if backtests or any(isinstance(each.card, ForecasterCard) for each in shown):
        notes.append(TYPICAL_WELL)
    if not rows:
        notes.append("No scores yet. `wells train`, `wells backtest` and `wells classify` store them.")
    table = Table.of_rows(("model", "kind", *_Figure._fields), rows)
    return Metrics(table, shown, backtests, look_backs, comparison, notes=notes)


def _look_back_figures(found: LookBack) -> Iterator[_Figure]:
    for score in found.scores:
        for name in ("error", "total", "below", "above"):
            subject = f"{score.phase} {found.months}"
            yield _Figure(f"the months after {found.cut}", subject, score.method, name, getattr(score, name))


def _figures(card: Card) -> Iterator[_Figure]:
    if isinstance(card, ForecasterCard):
        for error in card.scores:
            for method, wape in error.by_method.items():
                yield _Figure(card.held_out, f"{error.phase} {error.horizon}", method, "wape", wape)
        return
    for name, value in structs.asdict(card.ranking).items() if card.ranking else ():
        yield _Figure("untested wells", "productivity", "regression", name, value)
    for wells, score in card.variants.items():
        yield _Figure(wells, "all", "2D-CNN", "accuracy", score.accuracy)
        if len(score.by_fold) > 1:
            yield _Figure(wells, "all", "2D-CNN", "accuracy_spread", pstdev(score.by_fold))
        yield _Figure(wells, "all", "majority type", "accuracy", score.majority)
        yield _Figure(wells, "all", "2D-CNN", "loss", score.loss)
        for row, counts in zip(score.by_type, score.confusion, strict=True):
            typed = {f"typed_{each.type}": count for each, count in zip(score.by_type, counts, strict=True)}
            for name, value in (
                {"precision": row.precision, "recall": row.recall, "f1": row.f1} | typed
            ).items():
                yield _Figure(wells, row.type, "2D-CNN", name, value)
