"""The paper's 2D-CNN, its neural rivals, and their loss."""

from typing import Any

import numpy as np

from wells.modelling.records.well_types import TYPES
from wells.modelling.runtime.descent import Descent
from wells.modelling.runtime.tensorflow_runtime import keras, tf
from wells.store.histories import Array

layers = keras.layers


def _cnn_2d(dropout: float) -> list[Any]:
    """Table 2. Batch statistics settle faster than Keras's default, for short trainings."""
    return [
        layers.Dense(256, "relu"),
        layers.Reshape((16, 16, 1)),
        layers.Conv2D(4, 2, strides=2, padding="same"),
        layers.BatchNormalization(momentum=0.9),
        layers.MaxPooling2D(2, strides=1, padding="same"),
        layers.Conv2D(2, 4, strides=2, padding="same"),
        layers.BatchNormalization(momentum=0.9),
        layers.MaxPooling2D(1, padding="same"),
        layers.Dropout(dropout),
        layers.Flatten(),
        layers.Dense(16, "relu"),
    ]


def build(name: str, width: int, dropout: float, seed: int) -> Any:
    """indicators (batch, width) -> logits (batch, 3)."""
    keras.utils.set_random_seed(seed)
    bodies = {
        "2D-CNN": lambda: _cnn_2d(dropout),
        "1D-CNN": lambda: [
            layers.Reshape((width, 1)),
            layers.Conv1D(16, 3, padding="same", activation="relu"),
            layers.MaxPooling1D(2, padding="same"),
            layers.Flatten(),
            layers.Dense(16, "relu"),
        ],
        "LSTM": lambda: [layers.Reshape((width, 1)), layers.LSTM(32, use_cudnn=False)],
        "BP network": lambda: [layers.Dense(64, "relu"), layers.Dense(16, "relu")],
    }
    flowing = inputs = keras.Input((width,), name="indicators")
    for layer in [*bodies[name](), layers.Dense(3)]:
        flowing = layer(flowing)
    return keras.Model(inputs, flowing)


class Learner:
    """One network, traced once, that can be trained from its first weights again and again."""

    def __init__(self, network: Any) -> None:
        self.network = network
        self._first = [variable.numpy() for variable in network.variables]
        shape = network.inputs[0].shape
        self.descent = Descent(self._loss, network.trainable_variables, [shape[1:], (len(TYPES),)])
        self._forward = tf.function(
            network, input_signature=[tf.TensorSpec(shape, tf.float32)], autograph=False
        )

    def restart(self) -> None:
        for variable, first in zip(self.network.variables, self._first, strict=True):
            variable.assign(first)
        self.descent.forget()

    def logits(self, inputs: Array) -> Array:
        return np.asarray(self._forward(inputs.astype(np.float32)))

    def _loss(self, inputs: Any, chances: Any) -> tuple[Any, Any]:
        logits = self.network(inputs, training=True)
        loss = tf.reduce_mean(tf.nn.softmax_cross_entropy_with_logits(chances, logits))
        return loss, loss
