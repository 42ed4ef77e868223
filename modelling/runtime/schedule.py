"""What a training is fed: batches, each with its learning rate."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from wells.store.histories import Array


class Batch(NamedTuple):
    arrays: Sequence[Array]  # the loss function's arguments
    learning_rate: float


def learning_rate(peak: float, step: int, steps: int) -> float:
    """A short warm-up, then cosine decay to zero."""
    warm = min(1, (step + 1) / min(200, 1 + steps // 10))
    return peak * warm * (1 + math.cos(math.pi * step / steps)) / 2
