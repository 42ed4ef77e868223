"""Bayesian search for a forecaster's settings. Each finished trial is stored, so it resumes."""

import time
from typing import Any

import numpy as np

from wells.modelling.field.opening import open_field
from wells.modelling.records.experiments import STUDIES, TYPICAL_WELL, Study, Trial, study_key
from wells.modelling.records.presets import Changes, ForecasterRecipe, Setting
from wells.modelling.records.settings import CHOICES, Settings
from wells.store.cadences import DAILY
from wells.store.database import Location
from wells.store.errors import UsageError
from wells.store.histories import Histories
from wells.store.progress import Progress, part, silent
from wells.store.table import Result, Table

from . import holdout, train


def _space(recipe: ForecasterRecipe) -> dict[str, Any]:
    """The ranges of the paper's section 3.3.2. The default preset keeps its whole horizon."""
    from optuna.distributions import CategoricalDistribution, FloatDistribution, IntDistribution

    space: dict[str, Any] = {
        "history": IntDistribution(5, 50),
        "learning_rate": FloatDistribution(1e-4, 1e-2, log=True),
    }
    for phase in ("gas", "water"):
        space[f"{phase}_layers"] = IntDistribution(1, 5)
        space[f"{phase}_units"] = IntDistribution(10, 100)
        space[f"{phase}_activation"] = CategoricalDistribution(CHOICES[f"{phase}_activation"])
    return space | (
        {"horizon": IntDistribution(*recipe.searched_horizons)} if recipe.searched_horizons else {}
    )


def _next_settings(trials: list[Trial], recipe: ForecasterRecipe, seed: int) -> Changes:
    """The same stored trials always lead to the same next one."""
    import optuna

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    space = _space(recipe)
    study = optuna.create_study(
        sampler=optuna.samplers.TPESampler(n_startup_trials=5, seed=seed + len(trials))
    )
    for trial in trials:
        study.add_trial(
            optuna.trial.create_trial(params=trial.settings, distributions=space, value=trial.wape)
        )
    return dict(study.ask(space).params)


def _error(histories: Histories, settings: Settings, progress: Progress) -> float:
    """Held-out WAPE over the shortest reported horizon, averaged over the phases."""
    rows = train.fit(histories, settings, progress, shipped=False).card.scores
    shortest = min(row.horizon for row in rows)
    return float(np.nan_to_num(np.mean([row.model for row in rows if row.horizon == shortest]), nan=1e6))


def tune(
    *,
    trials: int = 20,
    minutes: float | None = None,
    preset: str = "default",
    restart: bool = False,
    cadence: str | None = None,
    db: Location = None,
    progress: Progress = silent,
    **fixed: Setting,
) -> Result:
    """Search until `trials` are stored in all, or start none after `minutes`. Best first."""
    usual = Settings.of(DAILY, preset, fixed)
    if trials < 1:
        raise UsageError("Ask for at least one trial.")
    deadline = time.monotonic() + 60 * (np.inf if minutes is None else minutes)
    with open_field(db) as field:
        samples = train.samples(field, cadence)
        studies, revision = STUDIES.all(field.connection), train.data_revision(field)
    rows, notes = [], []
    for histories in (each.histories for each in samples):
        key = study_key(histories.cadence, preset)
        study = studies.get(key)
        if restart or not study or study.fixed != fixed:
            study = Study(fixed, revision, [])
        elif study.revision != revision:
            notes.append("The data have changed since this search began. --restart begins anew.")
        # The wells that the paper preset is scored on stay out of the search.
        learning = holdout.single_split(holdout.trainable(histories), usual.seed)[0]
        done = study.trials
        while len(done) < trials and (time.monotonic() < deadline or not done):
            proposed = _next_settings(done, usual.recipe, usual.seed)
            settings = Settings.of(histories.cadence, preset, usual.recipe.trial_budget | proposed | fixed)
            done.append(Trial(_error(learning, settings, part(progress, len(done), trials)), proposed))
            STUDIES.save(db, key, study)
        rows += [
            {"cadence": histories.cadence.name, "trial": number, "wape": trial.wape, **trial.settings}
            for number, trial in sorted(enumerate(done, 1), key=lambda pair: pair[1].wape)
        ]
    notes.append(f"`wells train --tuned --preset {preset}` trains with the best settings.")
    return Result(Table.of_records(rows), notes=[*notes, TYPICAL_WELL])
