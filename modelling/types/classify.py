"""The classify operation: find or train the classifier, and type wells with it."""

import zlib
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from msgspec import structs

from wells.modelling.field.field import Names
from wells.modelling.field.opening import narrowed, open_field
from wells.modelling.field.where import Where, parse
from wells.modelling.records import cached, presets
from wells.modelling.records.cards import ClassifierCard, ClassifierOptions
from wells.modelling.records.presets import PRESETS
from wells.modelling.records.well_types import (
    CLUSTERINGS,
    COMPARISON,
    Clustering,
)
from wells.store import attributes, documents, models
from wells.store.database import Location, writing
from wells.store.errors import UsageError, WellsError
from wells.store.progress import Progress, silent
from wells.store.table import Result, Table

from . import indicators
from .cluster import cluster
from .predictions import classified

if TYPE_CHECKING:
    from .splits import Lesson

_SMALL_FIELD_FOLDS, _SMALL_FIELD_REPEATS = 5, 2


@dataclass(frozen=True)
class _Request:
    """The options of a classifier that were asked for; None where any will do."""

    seed: int | None = None
    epochs: int | None = None
    group: str | None = None
    folds: int | None = None

    def over(self, usual: ClassifierOptions) -> ClassifierOptions:
        return structs.replace(
            usual, **{name: value for name, value in vars(self).items() if value is not None}
        )


def classify(
    wells: Names = (),
    *,
    preset: str | None = None,
    target: str | None = None,
    model: int | None = None,
    retrain: bool = False,
    compare: bool = False,
    seed: int | None = None,
    epochs: int | None = None,
    group: str | None = None,
    folds: int | None = None,
    where: Where = None,
    db: Location = None,
    progress: Progress = silent,
) -> Result:
    """Each well's type, its probabilities and its expected productivity; with `compare`, methods' scores.

    It trains when the current clustering has no classifier, or the options ask for another.
    """
    recipe, conditions = presets.named(preset or presets.DEFAULT.name), parse(where)
    if (folds is not None and not 1 <= folds <= 10) or (epochs is not None and epochs < 1):
        raise UsageError("Use 1 to 10 folds, and at least one epoch.")
    if compare and conditions:
        raise UsageError("--compare scores methods and lists no wells, so it takes no --where.")
    # Types may not exist yet, so conditions on them wait. The others are checked before any training.
    early = [each for each in conditions if not each.name.casefold().startswith("type")]
    with open_field(db, wells) as field:
        known, clustering = narrowed(field, early).models, CLUSTERINGS.get(field.connection, recipe.name)
        group = group and attributes.resolve(attributes.names(field.connection), group)
    request, notes = _Request(seed, epochs, group, folds), []
    chosen = models.named(known, model) if model else cached.served(known, cached.CLASSIFIER)
    insisted = chosen and (model or (chosen.pinned and not (preset or target) and request == _Request()))
    if not chosen or not insisted or retrain or compare:
        if not clustering or (target and target.casefold() != str(clustering.settings.target).casefold()):
            clustering = cluster(preset=recipe.name, target=target, db=db, progress=progress).clustering
        if compare:
            return _compare(clustering, request, db, progress)
        if retrain or not (chosen := _matching(known, clustering, request)):
            chosen = _train(clustering, request, db, progress)
            notes = [f"Trained classifier {chosen.id}. `wells metrics` shows its scores."]
    return classified(chosen, wells, conditions, db, notes)


def _fingerprint(clustering: Clustering) -> str:
    made_of = [clustering.wells, clustering.labels, clustering.settings]
    return f"{zlib.crc32(documents.dumps(made_of).encode()):08x}"


def _matching(known: list[cached.Model], clustering: Clustering, request: _Request) -> cached.Model | None:
    fingerprint = _fingerprint(clustering)
    for model in known:
        if (model.kind, model.fingerprint) == (cached.CLASSIFIER, fingerprint) and not model.outdated:
            options = model.usable_card(ClassifierCard).options
            if request.over(options) == options:
                return model
    return None


def _lesson(clustering: Clustering, request: _Request, db: Location) -> Lesson:
    from .splits import Lesson

    with open_field(db) as field:
        wells = indicators.load(field, clustering.settings.target).tested
    typed = clustering.types
    wells = wells.take(np.array([name in typed for name in wells.wells]))
    if len(wells) < indicators.FEWEST_WELLS or not wells.columns.keys() >= set(clustering.selection.usable):
        raise WellsError(
            "The attributes have changed since the wells were clustered. Run `wells cluster` again."
        )
    if request.group:
        attributes.resolve(list(wells.columns), request.group)  # refuses the target
    options = ClassifierOptions(clustering.settings.preset, clustering.settings.seed)
    if len(wells) < PRESETS[options.preset].typing.small_field and request.folds is None:
        options = structs.replace(options, folds=_SMALL_FIELD_FOLDS, repeats=_SMALL_FIELD_REPEATS)
    return Lesson(wells, clustering, request.over(options))


def _train(clustering: Clustering, request: _Request, db: Location, progress: Progress) -> cached.Model:
    lesson = _lesson(clustering, request, db)
    progress("Loading TensorFlow", 0)
    from . import training

    trained = training.train(lesson, progress)
    entry = models.add(
        db,
        kind=cached.CLASSIFIER,
        label=lesson.options.preset,
        fingerprint=_fingerprint(clustering),
        experiment=PRESETS[lesson.options.preset].experiment,
        card=trained.card,
        content=trained.files,
    )
    return cached.Model.of(entry)


def _compare(clustering: Clustering, request: _Request, db: Location, progress: Progress) -> Result:
    lesson = _lesson(clustering, request, db)
    progress("Loading TensorFlow", 0)
    from . import comparison

    rows = comparison.compare(lesson, progress)
    with writing(db) as connection:
        COMPARISON.put(connection, rows)
    return Result(Table.of_records(rows))
