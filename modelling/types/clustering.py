"""Three types of tested well, named by productivity, and how good they are."""

import numpy as np
from msgspec import structs

from wells.modelling.records.presets import PRESETS
from wells.modelling.records.well_types import (
    TYPES,
    Clustering,
    ClusterSettings,
    Profile,
    Quality,
    Typical,
)
from wells.store.errors import WellsError
from wells.store.histories import Array

from . import spectral
from .encoding import Encoder
from .indicators import Indicators
from .selection import select

_RESAMPLES = 5


def explained(labels: Array, values: Array) -> float:
    """The share of the variance of `values` that lies between the labelled groups."""
    means = np.bincount(labels, values) / np.bincount(labels).clip(1)
    return float(means[labels].var() / (values.var() or 1))


def shares(importance: dict[str, float], settings: ClusterSettings) -> Array:
    """Of the squared distance between wells: each indicator's, then productivity's."""
    own = np.array(list(importance.values())) + 0.01
    return np.append(own / own.sum() * (1 - settings.productivity_weight), settings.productivity_weight)


def space(wells: Indicators, importance: dict[str, float], settings: ClusterSettings) -> Array:
    """Coordinates (wells, indicators + 1), with productivity last. A gap is an average value."""
    recipe = PRESETS[settings.preset].typing
    encoder = Encoder.fit(wells, [*importance, wells.target], recipe.by_rank)
    points = np.nan_to_num(encoder.scaled(wells, training=True))
    return np.asarray(points * np.sqrt(shares(importance, settings))) if recipe.weighted else points


def _named_clusters(points: Array, outcome: Array, settings: ClusterSettings) -> spectral.Clusters:
    """Labels index TYPES: 0 is the cluster with the highest mean log productivity."""
    recipe = PRESETS[settings.preset].typing
    neighbours = int(np.clip(len(points) // 10, 8, recipe.most_neighbours))
    found = spectral.spectral(points, settings.alpha, neighbours, settings.seed)
    labels = spectral.settled(points, found.labels) if recipe.settles else found.labels
    if len(np.unique(labels)) < len(TYPES):
        raise WellsError("These wells are too much alike to form three types. Add indicators or wells.")
    means = np.bincount(labels, outcome) / np.bincount(labels)
    return spectral.Clusters(np.argsort(np.argsort(-means))[labels], found.embedding)


def _stability(points: Array, outcome: Array, labels: Array, settings: ClusterSettings) -> float:
    """The share of wells that keep their type when a random fifth of the wells is left out."""
    rng = np.random.default_rng(settings.seed)
    samples = [rng.permutation(len(points))[: min(4000, int(0.8 * len(points)))] for _ in range(_RESAMPLES)]
    return float(
        np.mean(
            [(_named_clusters(points[s], outcome[s], settings).labels == labels[s]).mean() for s in samples]
        )
    )


def cluster_wells(wells: Indicators, settings: ClusterSettings) -> Clustering:
    """`wells` are tested wells."""
    selection = select(wells, settings.keep, settings.drop, settings.seed)
    points, outcome = space(wells, selection.importance, settings), wells.log_productivity
    found = _named_clusters(points, outcome, settings)
    terciles = outcome.argsort().argsort() * 3 // len(outcome)

    def indicators_explained(labels: Array) -> float:
        return float(np.mean([explained(labels, column) for column in points[:, :-1].T]))

    return Clustering(
        settings=structs.replace(settings, target=wells.target),
        selection=selection,
        wells=wells.wells,
        labels=found.labels.tolist(),
        embedding=found.embedding.round(4).T.tolist(),
        quality=Quality(
            productivity_explained=explained(found.labels, outcome),
            stability=_stability(points, outcome, found.labels, settings),
            indicators_explained=indicators_explained(found.labels),
            indicators_explained_by_terciles=indicators_explained(terciles),
        ),
        profile=_profile(wells, list(selection.importance), found.labels),
    )


def _profile(wells: Indicators, names: list[str], labels: Array) -> list[Profile]:
    def typical(name: str, values: Array) -> Typical:
        known = values[values != ""] if values.dtype == object else values[~np.isnan(values)]
        if not len(known):
            return None
        if values.dtype != object:
            median = float(np.median(known))
            return str(int(median)) if name in wells.dated else median
        categories, counts = np.unique(known.astype(str), return_counts=True)
        return str(categories[counts.argmax()])

    groups = {kind: labels == index for index, kind in enumerate(TYPES)} | {"field": labels >= 0}
    columns = {wells.target: wells.productivity} | {name: wells.columns[name] for name in names}
    return [Profile("wells", **{kind: int(rows.sum()) for kind, rows in groups.items()})] + [
        Profile(name, **{kind: typical(name, values[rows]) for kind, rows in groups.items()})
        for name, values in columns.items()
    ]
