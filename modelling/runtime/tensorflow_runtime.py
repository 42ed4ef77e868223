"""TensorFlow, imported quietly and set to repeat its results; and the export to ONNX."""

import contextlib
import logging
import os
import sys
import tempfile
import warnings
from collections.abc import Iterator
from typing import Any

os.environ["KERAS_BACKEND"] = "tensorflow"
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")  # slower on networks this small


@contextlib.contextmanager
def _native_stderr_muted() -> Iterator[None]:
    """TensorFlow's C++ start-up messages ignore its log level."""
    sys.stderr.flush()
    saved = os.dup(2)
    with tempfile.TemporaryFile() as sink:
        os.dup2(sink.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(saved, 2)
            os.close(saved)


with _native_stderr_muted(), warnings.catch_warnings(action="ignore"):
    import keras
    import tensorflow as tf

    tf.config.set_visible_devices([], "GPU")
    tf.config.experimental.enable_op_determinism()
logging.getLogger("tensorflow").setLevel(logging.ERROR)

__all__ = ["keras", "tf", "to_onnx"]


def to_onnx(model: Any) -> bytes:
    """The network with its weights, for any batch size. Inputs keep their Keras names."""
    import tf2onnx

    logging.getLogger("tf2onnx").setLevel(logging.ERROR)
    signature = [tf.TensorSpec(each.shape, tf.float32, each.name) for each in model.inputs]
    function = tf.function(
        lambda *inputs: model(list(inputs) if len(inputs) > 1 else inputs[0], training=False),
        autograph=False,
    )
    with _native_stderr_muted(), warnings.catch_warnings(action="ignore"):
        graph, _ = tf2onnx.convert.from_function(function, signature, opset=17)
    # Node descriptions and debug strings can carry source paths.
    graph.graph.doc_string = ""
    return bytes(graph.SerializeToString())
