"""The whole job on the simulated sample field, in a database of its own."""

from dataclasses import dataclass
from pathlib import Path

from wells import sample_wells
from wells.modelling.forecasting.training.train import Trained, train
from wells.modelling.types.classify import classify
from wells.modelling.types.cluster import Clustered, cluster
from wells.store.database import demo_path
from wells.store.ingest.pipeline import ingest
from wells.store.progress import Progress, part, silent
from wells.store.table import Result

from .forecast import Forecast, forecast
from .recovery import eur
from .watch import Watch, watch

_SHOWN_WELL = "TG-001"


@dataclass(frozen=True)
class Demo(Result):
    """`table` is the forecast of one well."""

    db: Path
    trained: Trained
    forecast: Forecast
    clustered: Clustered
    classified: Result
    locations: Result  # the planned wells among them
    budget: Forecast
    watch: Watch
    eur: Result


def demo(*, progress: Progress = silent) -> Demo:
    """Ingest, train, forecast, type, budget and screen the sample field. A second run reuses the models."""
    db = demo_path()
    ingest(sample_wells.FOLDER, db=db, progress=part(progress, 0, 10))
    trained = train(db=db, progress=part(progress, 0.25, 2.5))
    clustered = cluster(db=db, progress=part(progress, 5, 10))
    classified = classify(db=db, progress=part(progress, 1.5, 2.5))
    shown = forecast(_SHOWN_WELL, horizon=90, db=db)
    notes = [
        f"These wells are simulated, so the scores say nothing of real ones. To explore: wells --db {db} tui"
    ]
    return Demo(
        shown.table,
        db,
        trained,
        shown,
        clustered,
        classified,
        classify(where="status=planned", db=db),
        forecast(by="field", per="year", horizon=3, actuals=True, db=db),
        watch(db=db),
        eur(_SHOWN_WELL, db=db),
        notes=notes,
    )
