"""The train operation: choose the recipe, run it, and cache the result."""

import zlib
from dataclasses import asdict, dataclass

from msgspec import structs

from wells.modelling.field.field import Field
from wells.modelling.field.opening import open_field
from wells.modelling.forecasting.model import CurveForecaster, Forecaster
from wells.modelling.records import cached
from wells.modelling.records.cards import ForecasterCard
from wells.modelling.records.experiments import STUDIES, TYPICAL_WELL, Study, study_key
from wells.modelling.records.presets import PAPER, Changes, Setting
from wells.modelling.records.settings import Settings
from wells.store import documents, log, models
from wells.store.cadences import CADENCES, DAILY, Cadence
from wells.store.catalogue import Producer
from wells.store.database import Location
from wells.store.errors import WellsError
from wells.store.histories import Histories
from wells.store.progress import Progress, part, silent
from wells.store.table import Result, Table

from . import holdout

_MOST_WELLS = 1000


@dataclass(frozen=True)
class Trained(Result):
    """`table` holds WAPE in percent on held-out data, beside the baselines."""

    models: list[cached.Model]


@dataclass(frozen=True)
class Sample:
    """The wells of one cadence to learn from."""

    wells: list[Producer]
    histories: Histories


_last_pretrained: dict[Settings, CurveForecaster] = {}  # the folds of a backtest share it


def fit(
    histories: Histories, settings: Settings, progress: Progress = silent, shipped: bool = True
) -> Forecaster:
    """`shipped=False` pre-trains even the default network, for a fair comparison with others."""
    holdout.trainable(histories)  # refuse before TensorFlow loads
    progress("Loading TensorFlow", 0)
    if settings.preset == PAPER.name:
        from .paper import train_paper_model

        return train_paper_model(histories, settings, progress)
    from .adaptation import adapt

    if shipped and settings.fits_base_model:
        return adapt(CurveForecaster.load_base(histories.cadence), histories, settings, progress)
    if settings not in _last_pretrained:
        from .pretraining import pretrain

        _last_pretrained.clear()
        _last_pretrained[settings] = pretrain(settings, part(progress, 0, 1.25))
    return adapt(_last_pretrained[settings], histories, settings, part(progress, 4, 5))


def samples(field: Field, cadence: str | None) -> list[Sample]:
    """One for each cadence, or for the named one. A large field gives evenly spread wells."""
    found = []
    for each in CADENCES.values():
        own = [well for well in field.producers if well.cadence is each and cadence in (None, each.name)]
        own = [well for well in own if well.periods >= each.learning.shortest] or own
        if own := own[:: 1 + (len(own) - 1) // _MOST_WELLS or 1]:
            found.append(Sample(own, field.histories(own)))
    if not found:
        raise WellsError(f"This database has no {cadence} wells.")
    return [each for each in found if len(holdout.long_enough(each.histories))] or found


def data_revision(field: Field) -> str:
    """Changes whenever what a forecaster would learn from does."""
    revision = log.revision(field.connection)
    if hidden := field.events.revision(field.producers):
        revision += f" hiding {zlib.crc32(documents.dumps(hidden).encode()):x}"
    return revision


def train(
    *,
    preset: str = "default",
    cadence: str | None = None,
    tuned: bool = False,
    force: bool = False,
    db: Location = None,
    progress: Progress = silent,
    **settings: Setting,
) -> Trained:
    """Adapt the forecaster to this field, for each cadence. `settings` are fields of `Settings`."""
    Settings.of(DAILY, preset, settings)  # refuses bad settings before any work
    with open_field(db) as field:
        learning, known = samples(field, cadence), field.models
        revision = data_revision(field)
        studies = STUDIES.all(field.connection) if tuned else {}
    trained, rows, notes = [], [], []
    for index, histories in enumerate(each.histories for each in learning):
        best = _best_settings(studies, histories.cadence, preset) if tuned else {}
        chosen = Settings.of(histories.cadence, preset, best | settings)
        kind = cached.forecaster_kind(histories.cadence)
        fingerprint = documents.dumps([revision, asdict(chosen)])
        model = next((each for each in known if (each.kind, each.label) == (kind, chosen.label)), None)
        if model and model.fingerprint == fingerprint and not (force or model.damaged or model.outdated):
            notes.append(f"Model {model.id} already fits these data and settings.")
        else:
            model = _train_and_store(histories, chosen, fingerprint, db, part(progress, index, len(learning)))
        trained.append(model)
        if cached.served([model, *known], kind) != model:
            why = "is an experiment" if model.experiment else "is not served while another is pinned"
            notes.append(
                f"Model {model.id} {why}. Use it with --model {model.id}, or `wells models --pin {model.id}`."
            )
        rows += [
            {
                "id": model.id,
                "cadence": chosen.cadence,
                "phase": row.phase,
                "horizon": row.horizon,
                **row.by_method,
            }
            for row in model.usable_card(ForecasterCard).scores
        ]
    return Trained(Table.of_records(rows), trained, notes=[*notes, TYPICAL_WELL])


def _best_settings(studies: dict[str, Study], cadence: Cadence, preset: str) -> Changes:
    """The best trial's, with the options that the search was given."""
    if not (study := studies.get(study_key(cadence, preset))) or not study.trials:
        raise WellsError(
            f"No {cadence.name} search is stored for this preset. Run `wells tune --preset {preset}`."
        )
    return min(study.trials, key=lambda trial: trial.wape).settings | study.fixed


def _train_and_store(
    histories: Histories, settings: Settings, fingerprint: str, db: Location, progress: Progress
) -> cached.Model:
    model = fit(histories, settings, progress)
    attention = model.compute_attention(histories)
    card = structs.replace(
        model.card,
        attention=attention.mean(axis=0).astype(float).round(4).tolist(),
        last_date=histories.last.max().astype("datetime64[D]").item(),
    )
    entry = models.add(
        db,
        kind=cached.forecaster_kind(histories.cadence),
        label=settings.label,
        fingerprint=fingerprint,
        experiment=not settings.fits_base_model,
        card=card,
        content=model.files,
    )
    return cached.Model.of(entry)
