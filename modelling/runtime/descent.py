"""The one training loop: Adam on any loss, traced once, and restartable."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from wells.store.histories import Array

from .schedule import Batch
from .tensorflow_runtime import keras, tf


class Descent:
    """`loss` returns the number to minimise, and the figures to report of each step.

    A `compiled` step is faster, but takes seconds to prepare for each size of batch.
    """

    def __init__(
        self,
        loss: Callable[..., tuple[Any, Any]],
        variables: Sequence[Any],
        row_shapes: Sequence[tuple[int, ...]],
        clip: float | None = None,
        compiled: bool = False,
    ) -> None:
        self._loss, self._variables = loss, list(variables)
        self._optimizer = keras.optimizers.Adam(global_clipnorm=clip)
        self._optimizer.build(self._variables)
        signature = [tf.TensorSpec((None, *shape), tf.float32) for shape in row_shapes]
        self._step = tf.function(
            self._descend, input_signature=signature, autograph=False, jit_compile=compiled
        )

    def forget(self) -> None:
        """Clear the optimiser's moments."""
        for variable in self._optimizer.variables:
            variable.assign(tf.zeros(variable.shape, variable.dtype))

    def run(self, batches: Iterable[Batch], after_step: Callable[[int], None] | None = None) -> Array:
        """One step for each batch. Returns the reported figures, a row for each step."""
        figures = []
        for step, batch in enumerate(batches, 1):
            self._optimizer.learning_rate.assign(batch.learning_rate)
            figures.append(self._step(*(np.asarray(each, np.float32) for each in batch.arrays)).numpy())
            if after_step:
                after_step(step)
        return np.array(figures)

    def _descend(self, *arrays: Any) -> Any:
        with tf.GradientTape() as tape:
            total, figures = self._loss(*arrays)
        self._optimizer.apply(tape.gradient(total, self._variables), self._variables)
        return figures
