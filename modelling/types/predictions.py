"""What a classifier says of the wells: types, expected productivity, and the reasons for it."""

import zlib
from dataclasses import dataclass

import numpy as np

from wells.modelling.curves.statistics import significant
from wells.modelling.field import sites
from wells.modelling.field.field import Field, Names
from wells.modelling.field.opening import narrowed, open_field
from wells.modelling.field.where import Condition
from wells.modelling.records import cached, expectations
from wells.modelling.records.cards import ClassifierCard
from wells.modelling.records.expectations import BASIS, EXPECTATIONS, Basis, Expectation
from wells.modelling.records.well_types import CLUSTERINGS, PREDICTED, TYPES, Prediction
from wells.modelling.runtime import onnx_runtime
from wells.store import models
from wells.store.database import Location, writing
from wells.store.errors import WellsError
from wells.store.table import Result, Table, shortlist

from . import indicators
from .classifier import Classifier
from .expectation import Regression
from .indicators import Indicators

_MOST_PUSHES = 8
_LEAST_PUSH = 0.01  # in log productivity


@dataclass(frozen=True)
class Classified(Result):
    places: sites.Places | None  # of the table's wells


def _basis(field: Field, model: cached.Model, wells: Indicators) -> Basis:
    checksum = zlib.crc32(repr((model.id, model.time, wells.wells, [*wells.columns])).encode())
    for values in wells.columns.values():
        checksum = zlib.crc32(
            "\0".join(values).encode() if values.dtype == object else values.tobytes(), checksum
        )
    unit = f" ({field.display.name('gas')} a day)" * (wells.target == indicators.EARLY_PRODUCTION)
    return Basis(wells.target + unit, checksum)


def _expectations(model: cached.Model, files: dict[str, bytes], wells: Indicators) -> dict[str, Expectation]:
    try:
        regression = Regression.read(files)
        expected = regression.expected(wells)
    except KeyError, ValueError:
        raise models.damaged(model.id, "its regression does not load") from None
    cases = significant(np.exp(np.column_stack([expected.low, expected.middle, expected.high])), 4).tolist()
    strongest = np.argsort(-np.abs(expected.pushes), axis=1)[:, :_MOST_PUSHES].tolist()
    names, pushes = regression.indicators, expected.pushes.round(3).tolist()
    return {
        well: Expectation(low, middle, high, {names[k]: own[k] for k in order if abs(own[k]) >= _LEAST_PUSH})
        for well, (low, middle, high), own, order in zip(wells.wells, cases, pushes, strongest, strict=True)
    }


def classified(
    model: cached.Model, names: Names, conditions: list[Condition], db: Location, notes: list[str]
) -> Classified:
    """The served model's answers are stored, for other reports and to spare the next call the regression."""
    card = model.usable_card(ClassifierCard)
    with open_field(db) as field:
        connection = field.connection
        classifier = Classifier(card, onnx_runtime.stored_graphs(connection, model.id, card.variants))
        wells = indicators.load(field, card.target)
        clustering, stored = CLUSTERINGS.get(connection, model.label), PREDICTED.get(connection)
        is_served = cached.served(field.models, cached.CLASSIFIER) == model
        basis = _basis(field, model, wells)
        known = EXPECTATIONS.all(connection) if BASIS.get(connection) == basis else {}
        field.named(names)  # refuses an unknown well before anything is stored
    by_well = known if known.keys() == {*wells.wells} else _expectations(model, classifier.files, wells)
    expected = [by_well[name] for name in wells.wells]
    chances, variant = classifier.predict(wells, np.log([own.middle for own in expected]))
    predicted = [TYPES[index] for index in chances.argmax(axis=1)]
    now = {
        name: Prediction(kind, *own)
        for name, kind, own in zip(wells.wells, predicted, chances.round(3).tolist(), strict=True)
    }
    if is_served and (now != stored or by_well is not known):
        try:
            with writing(db) as connection:
                PREDICTED.put(connection, now)
                expectations.replace(connection, basis, by_well)
        except WellsError as refusal:
            notes.append(f"The types were not stored. {refusal}")
    clustered = clustering.types if clustering else {}
    table = Table(
        {
            "well": wells.wells,
            "type": [clustered.get(name, kind) for name, kind in zip(wells.wells, predicted, strict=True)],
            "type_source": ["cluster" if name in clustered else "classifier" for name in wells.wells],
            "classifier_type": predicted,
            **{f"p_{kind}": chances[:, index].round(6) for index, kind in enumerate(TYPES)},
            "model_for": variant,
            "outside_training_data": wells.outliers(card.ranges, card.categories),
            "productivity": wells.productivity,
            **expectations.columns(expected),
        }
    )
    return _of_chosen(table, names, conditions, db, [*notes, f"Productivity is {basis.measure}."])


def _of_chosen(
    table: Table, names: Names, conditions: list[Condition], db: Location, notes: list[str]
) -> Classified:
    """Conditions are tested now, because they may name the types that were just stored."""
    row = {name: index for index, name in enumerate(table["well"])}
    with open_field(db, names) as field:
        asked = narrowed(field, conditions).wells
        typed = [well for well in asked if well.name in row]
        places, status = sites.places(field.connection, typed), [field.status(well).value for well in typed]
    if blank := [well.name for well in asked if well.name not in row]:
        notes.append(f"No attributes, so no type: {shortlist(blank)}.")
    table = table.take([row[well.name] for well in typed])
    rank = np.argsort(-np.array(table["expected_p50"]), kind="stable").argsort() + 1
    return Classified(Table(table.columns | {"rank": rank, "status": status}), places, notes=notes)
