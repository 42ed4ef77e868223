"""The look-back: cut the field some years ago, forecast from there, and compare with what the wells made."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
from msgspec import structs

from wells.modelling.curves import fitting
from wells.modelling.curves.statistics import HIGH, LOW, MEAN, MIDDLE, STATISTICS, Band, without_band
from wells.modelling.field.field import Field
from wells.modelling.field.opening import open_field
from wells.modelling.field.status import Status, is_long_shut_in
from wells.modelling.field.where import Where
from wells.modelling.forecasting.features.monthly_history import MonthlyHistory
from wells.modelling.forecasting.features.peers import PeerWells, forecast_field_decline
from wells.modelling.forecasting.model import Forecaster
from wells.modelling.forecasting.serving import Served
from wells.modelling.forecasting.training import holdout
from wells.modelling.forecasting.training import train as training
from wells.modelling.outlook.forecast_batch import ForecastBatch
from wells.modelling.outlook.outlook import Outlook
from wells.modelling.records.experiments import LOOK_BACK_TERMS, LOOK_BACKS, LookBack, LookBackScore
from wells.modelling.records.presets import Changes, Setting
from wells.modelling.records.settings import Settings
from wells.store import production
from wells.store.cadences import DAILY, MONTHLY, Cadence
from wells.store.catalogue import Producer
from wells.store.database import Location
from wells.store.errors import UsageError, WellsError
from wells.store.histories import Array, later
from wells.store.measurements import PHASES
from wells.store.progress import Progress, part, silent
from wells.store.table import Result, Table

_MOST_MONTHS = 240
_MODEL = "model"
_METHODS = (_MODEL, "Arps", "the field's own decline")


@dataclass(frozen=True)
class LookedBack(Result):
    found: LookBack


def look_back(
    months: int,
    *,
    train: bool = True,
    where: Where = None,
    db: Location = None,
    progress: Progress = silent,
    **settings: Setting,
) -> LookedBack:
    """How well the last `months` whole months would have been forecast, beside Arps and the field's decline.

    The result is stored for `metrics`, unless `where` chooses a part of the field.
    """
    if not 1 <= months <= _MOST_MONTHS:
        raise UsageError(f"The look-back is {months} months; use 1 to {_MOST_MONTHS}.")
    Settings.of(DAILY, changes=settings)  # refuses bad settings before any work
    cut = _cut(db, months)
    models = _trained(db, cut, settings, progress) if train else {}
    found = compare(db, cut, months, models, where)
    if not where:
        LOOK_BACKS.save(db, f"{months:03} months", found)
    rows = [{"cut_date": cut, "months": months, **structs.asdict(score)} for score in found.scores]
    return LookedBack(Table.of_records(rows), found, notes=[LOOK_BACK_TERMS])


def _cut(db: Location, months: int) -> date:
    """The last day that the forecast may know of."""
    with open_field(db) as field:
        first = min((well.first_date for well in field.producers if well.dated), default=None)
        if not (first and (today := field.calendar.today)):
            raise WellsError("These wells have no dates, so no common calendar. Ingest them with --start.")
    reached = min(field.calendar.reached.values(), default=today)
    cut = MONTHLY.before((reached + timedelta(1)).replace(day=1), months) - timedelta(1)
    if cut < first:
        raise WellsError(
            f"The records begin on {first}, so nothing was known on {cut}. Look back fewer months."
        )
    return cut


def _trained(db: Location, cut: date, settings: Changes, progress: Progress) -> dict[Cadence, Forecaster]:
    """As `wells train` would have done on that day. Wells that were too young keep the base model."""
    with open_field(db, as_of=cut) as then:
        samples = [each.histories for each in training.samples(then, None)]
    return {
        each.cadence: training.fit(
            each, Settings.of(each.cadence, changes=settings), part(progress, index, len(samples))
        )
        for index, each in enumerate(samples)
        if len(holdout.long_enough(each))
    }


def compare(
    db: Location,
    cut: date,
    months: int,
    models: dict[Cadence, Forecaster],
    where: Where = None,
) -> LookBack:
    """With these models, and the shipped ones otherwise. Engineers' own declines play no part."""
    edges = later(np.datetime64(cut, "M"), 1 + np.array([0, months])).astype("datetime64[D]")
    with open_field(db, where=where, as_of=cut) as then:
        then.declines = then.whole.declines = {}  # plans are learned from the whole field
        outlook = Outlook(then, model="base")
        outlook.served |= {cadence: Served(model, None, []) for cadence, model in models.items()}
        wells = [well for well in then.producers if well.dated]
        place, phases = {well.id: row for row, well in enumerate(wells)}, then.display.phases
        forecasts = np.zeros((len(wells), len(_METHODS), len(phases), len(STATISTICS)))
        for batch in outlook.batches([well for well in wells if then.status(well) != Status.ENDED], months):
            forecasts[[place[well.id] for well in batch.wells]] = _forecasts(
                batch, outlook.peers, edges, months
            )
        flowing = np.array([then.status(well) == Status.FLOWING for well in wells], bool)
    with open_field(db) as now:
        actual = _made(now, wells, edges)
    scores = [
        score
        for index, phase in enumerate(phases)
        for score in _scores(phase, forecasts[:, :, index], actual[:, PHASES.index(phase)], flowing)
    ]
    if not scores:
        raise WellsError(f"The wells that were known on {cut} have made nothing since.")
    return LookBack(cut, months, bool(models), scores)


def _forecasts(batch: ForecastBatch, peers: PeerWells, edges: Array, months: int) -> Array:
    """Volumes (wells, method, phase, STATISTICS). The baselines have no band."""
    histories, days = batch.histories, np.diff(edges).astype(int)
    phases = batch.field.display.phases
    leads = round(months * histories.cadence.periods_per_month)
    model = np.stack([batch.volumes(phase, edges, Band.CUMULATIVE)[..., 0] for phase in phases], axis=1)
    arps = np.stack(
        [fitting.plain_forecast(histories, phase, leads).mean(axis=-1) for phase in phases], axis=1
    )
    arps[[*map(is_long_shut_in, batch.wells)]] = 0
    field = forecast_field_decline(MonthlyHistory.from_histories(histories), peers, months).mean(axis=-1)
    field = field[:, [*map(PHASES.index, phases)]]
    baselines = (without_band(days * rates[..., None, None])[..., 0] for rates in (arps, field))
    return np.stack([model, *baselines], axis=1)


def _made(field: Field, wells: Sequence[Producer], edges: Array) -> Array:
    """Volumes (wells, phase); NaN for a well that is late, because part of them is unknown."""
    place = {well.id: row for row, well in enumerate(wells)}
    known = [well for well in field.producers if well.id in place and field.status(well) != Status.LATE]
    made = np.full((len(wells), len(PHASES)), np.nan)
    for batch in production.batches(known):
        histories = field.records(batch, PHASES, stand_ins=True)
        made[[place[well.id] for well in batch]] = np.hstack([histories.volumes(p, edges) for p in PHASES])
    return made


def _scores(phase: str, forecasts: Array, actual: Array, flowing: Array) -> Iterator[LookBackScore]:
    """From one phase's volumes (wells, method, STATISTICS). A well with no forecast counts as zero."""
    known = ~np.isnan(actual)
    forecasts, actual, flowing = np.nan_to_num(forecasts[known]), actual[known], flowing[known]
    for index, method in enumerate(_METHODS if actual.any() else ()):
        own, has_band = forecasts[:, index], method == _MODEL and flowing.any()
        yield LookBackScore(
            phase,
            method,
            wells=len(actual),
            error=_percent(np.abs(own[:, MIDDLE] - actual).sum() / actual.sum()),
            total=_percent(own[:, MEAN].sum() / actual.sum() - 1),
            below=_percent((actual < own[:, LOW])[flowing].mean()) if has_band else None,
            above=_percent((actual > own[:, HIGH])[flowing].mean()) if has_band else None,
        )


def _percent(share: float) -> float:
    return round(100 * float(share), 1)
