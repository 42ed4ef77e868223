"""Spectral clustering of wells on a sparse graph of neighbours."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import eigsh
from sklearn.cluster import KMeans
from sklearn.neighbors import NearestNeighbors

from wells.store.histories import Array

_MOST_WELLS = 5000  # in the graph; the others take their neighbours' place in the embedding


@dataclass(frozen=True)
class Clusters:
    labels: Array
    embedding: Array  # (wells, 2)


def _neighbour_space(points: Array, alpha: float) -> Array:
    """Coordinates in which squared distance is alpha d^2 / mean(d^2) + (1 - alpha) (1 - r).

    r is Pearson's correlation between two wells' indicators, and 1 - r = |z1 - z2|^2 / 2 for
    centred rows z of unit length. So one neighbour search serves the paper's blend of both.
    """
    centred = points - points.mean(axis=1, keepdims=True)
    unit = centred / np.linalg.norm(centred, axis=1, keepdims=True).clip(1e-9)
    return np.hstack(
        [points * np.sqrt(alpha / (2 * points.var(axis=0).sum())), unit * np.sqrt((1 - alpha) / 2)]
    )


def spectral(points: Array, alpha: float, neighbours: int, seed: int) -> Clusters:
    """Steps 1 to 5 of the paper. Edge weights are alpha exp(-d^2 / s^2) + (1 - alpha) (1 + r) / 2."""
    rng = np.random.default_rng(seed)
    space = _neighbour_space(points, alpha)
    chosen = np.sort(rng.permutation(len(points))[:_MOST_WELLS])
    search = NearestNeighbors(n_neighbors=min(neighbours, len(chosen) - 1), algorithm="brute").fit(
        space[chosen]
    )
    near = search.kneighbors(space[chosen], return_distance=False)
    width = points.shape[1]
    squared = np.stack([(space[chosen] - space[chosen[column]]) ** 2 for column in near.T], axis=1)
    distance, unlike = squared[..., :width].sum(axis=-1), squared[..., width:].sum(axis=-1)
    weights = alpha * np.exp(-distance / (2 * distance.mean() + 1e-12)) + (1 - alpha) - unlike / 2
    rows = np.repeat(np.arange(len(chosen)), near.shape[1])
    graph = sparse.csr_array((weights.ravel().clip(1e-6), (rows, near.ravel())), shape=(len(chosen),) * 2)
    graph = graph + graph.T
    # The smallest eigenvalues of I - H^-1/2 W H^-1/2 are the largest of H^-1/2 W H^-1/2.
    root = sparse.diags_array(graph.sum(axis=1) ** -0.5)
    _, vectors = eigsh(root @ graph @ root, k=3, which="LA", v0=rng.random(len(chosen)))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-12)
    if len(chosen) < len(points):
        vectors = vectors[search.kneighbors(space, 5, return_distance=False)].mean(axis=1)
    labels = KMeans(3, n_init=5, random_state=seed).fit_predict(vectors)
    return Clusters(labels, vectors[:, 1::-1])


def settled(points: Array, labels: Array) -> Array:
    """Moves each well to its nearest cluster centre until none moves, which smooths the borders."""
    centres = np.array([points[labels == each].mean(axis=0) for each in np.unique(labels)])
    return np.asarray(KMeans(len(centres), init=centres, n_init=1).fit_predict(points))
