"""The cluster operation: type the tested wells, and store the types."""

from collections.abc import Sequence
from dataclasses import dataclass

from wells.modelling.field import sites
from wells.modelling.field.field import Field
from wells.modelling.field.opening import narrowed, open_field
from wells.modelling.field.where import Where, parse
from wells.modelling.records import expectations, presets
from wells.modelling.records.well_types import CLUSTERED, CLUSTERINGS, PREDICTED, Clustering, ClusterSettings
from wells.store.database import Connection, Location, writing
from wells.store.progress import Progress, silent
from wells.store.table import Result, Table, counted, shortlist

from . import indicators


@dataclass(frozen=True)
class Clustered(Result):
    clustering: Clustering
    places: sites.Places | None  # of the table's wells


def last_settings(connection: Connection, preset: str) -> ClusterSettings:
    """A preset's own last settings; else another preset's choice of target and indicators."""
    stored = CLUSTERINGS.all(connection)
    if preset in stored:
        return stored[preset].settings
    other = next((each.settings for each in stored.values()), ClusterSettings())
    return ClusterSettings(preset, other.target, other.keep, other.drop, seed=other.seed)


def cluster(
    *,
    preset: str = "default",
    target: str | None = None,
    keep: Sequence[str] | None = None,
    drop: Sequence[str] | None = None,
    alpha: float | None = None,
    productivity_weight: float | None = None,
    seed: int | None = None,
    reset: bool = False,
    where: Where = None,
    db: Location = None,
    progress: Progress = silent,
) -> Clustered:
    """Sort all tested wells into high, medium and low producers. `where` chooses those to list.

    The options from `target` to `seed` are remembered until `reset`.
    """
    progress("Selecting indicators and clustering", 0)
    from .clustering import cluster_wells

    conditions, experiment = parse(where), presets.named(preset).experiment
    with open_field(db) as field:
        last = ClusterSettings(preset) if reset else last_settings(field.connection, preset)
        settings = ClusterSettings(
            preset,
            target or last.target,
            last.keep if keep is None else list(keep),
            last.drop if drop is None else list(drop),
            last.alpha if alpha is None else alpha,
            last.productivity_weight if productivity_weight is None else productivity_weight,
            last.seed if seed is None else seed,
        )
        previous = CLUSTERINGS.get(field.connection, preset)
        wells = indicators.load(field, settings.target).tested
    found = cluster_wells(wells, settings)
    now, before = found.types, previous.types if previous else {}
    with writing(db) as connection:
        CLUSTERINGS.put(connection, preset, found)
        if not experiment:
            CLUSTERED.put(connection, now)
            if now != before:
                PREDICTED.put(connection, None)
                expectations.replace(connection, None, {})
        # Here, so that it can test the new types, and a condition that is refused stores nothing.
        listed = [well for well in narrowed(Field(connection), conditions).wells if well.name in now]
        places = sites.places(connection, listed)
    changed = [
        f"{name} ({before[name]} to {kind})" for name, kind in now.items() if before.get(name, kind) != kind
    ]
    notes = [f"{counted(len(changed), 'well')} changed type: {shortlist(changed)}."] if changed else []
    if experiment:
        notes.append("This is an experiment: lists and totals keep the default preset's types.")
    columns = {
        "well": wells.wells,
        "type": list(now.values()),
        "previous_type": [before.get(name) for name in now],
        "productivity": wells.productivity,
    }
    row = {name: index for index, name in enumerate(wells.wells)}
    return Clustered(Table(columns).take([row[well.name] for well in listed]), found, places, notes=notes)
