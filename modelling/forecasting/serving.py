"""Choosing the forecaster for each cadence of a field."""

from msgspec import Struct

from wells.modelling.field.field import Field
from wells.modelling.records import cached
from wells.modelling.records.cards import ForecasterCard
from wells.modelling.records.presets import DEFAULT, PAPER, PRESETS
from wells.modelling.runtime import onnx_runtime
from wells.store import models
from wells.store.cadences import Cadence
from wells.store.catalogue import Producer
from wells.store.errors import WellsError

from .model import CurveForecaster, Forecaster
from .paper_model import PaperForecaster

_REFRESH_AFTER_DAYS = 180
_MODEL_CLASSES: dict[str, type[Forecaster]] = {DEFAULT.name: CurveForecaster, PAPER.name: PaperForecaster}


class Served(Struct, frozen=True):
    forecaster: Forecaster
    number: int | None  # in the cache; None for the base model
    notes: list[str]

    @property
    def method(self) -> str:
        if self.number is None:
            return "base model"
        preset = PRESETS[self.forecaster.settings.preset]
        return f"{preset.name if preset.experiment else 'field'} model {self.number}"


def served(field: Field, model: int | str | None = None, needs_band: bool = True) -> dict[Cadence, Served]:
    """For each cadence of the chosen wells. `model` is a number from `wells models`, or "base"."""
    cadences = field.cadences
    named = None if model in (None, "base") else models.named(field.models, str(model))
    if named and named.kind not in map(cached.forecaster_kind, cadences):
        raise WellsError(f"Model {named.id} is a {named.kind}, which does not fit these wells.")
    if named and needs_band and not _has_band(named):
        raise WellsError(f"Model {named.id} follows the paper, so it gives no band. Use another.")
    found = {}
    for cadence in cadences:
        kind = cached.forecaster_kind(cadence)
        claims = [named] if named and named.kind == kind else cached.candidates(field.models, kind)
        claims = [] if model == "base" else claims
        usable = (each for each in claims if each is named or not each.outdated)
        chosen = next((each for each in usable if not needs_band or _has_band(each)), None)
        notes = [claims[0].renewal] if claims and claims[0].outdated else _advice(field, cadence, chosen)
        forecaster = _loaded(field, chosen) if chosen else CurveForecaster.load_base(cadence)
        found[cadence] = Served(forecaster, chosen.id if chosen else None, notes)
    return found


def _has_band(model: cached.Model) -> bool:
    return _MODEL_CLASSES[model.usable_card(ForecasterCard).settings.preset].HAS_BAND


def _loaded(field: Field, model: cached.Model) -> Forecaster:
    card = model.usable_card(ForecasterCard)
    model_class = _MODEL_CLASSES[card.settings.preset]
    return model_class(
        card, onnx_runtime.stored_graphs(field.connection, model.id, model_class.REQUIRED_GRAPHS)
    )


def _advice(field: Field, cadence: Cadence, model: cached.Model | None) -> list[str]:
    own = [well for well in field.roster.wells if isinstance(well, Producer) and well.cadence is cadence]
    if model is None:
        if sum(well.periods for well in own) < cadence.learning.worth_training or field.as_of:
            return []
        return [f"The {cadence.name} wells use the base model. `wells train` adapts it to this field."]
    if not (seen := model.usable_card(ForecasterCard).last_date):
        return []
    if field.as_of and seen > field.as_of:
        return [
            f"Model {model.id} has seen data up to {seen}, after {field.as_of}."
            " For an honest look back, add --model base, or use `wells backtest`."
        ]
    if not field.as_of and (field.calendar.reached.get(cadence, seen) - seen).days > _REFRESH_AFTER_DAYS:
        return [f"Model {model.id} has seen data up to {seen} only. `wells train` refreshes it."]
    return []
