"""Runs a stored network without TensorFlow."""

import os
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np

from wells.store import models
from wells.store.database import Connection, first_line
from wells.store.histories import Array

# Its official builds record and upload telemetry unless this is set before they are imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

_ROWS_AT_ONCE = 256  # keeps the intermediate arrays in cache


@lru_cache(maxsize=8)
def _session(graph: bytes) -> Any:
    """Raises ValueError for a graph that is broken, or that names another file."""
    import onnxruntime

    # ONNX keeps the path of a tensor's external data under this key, and in no other way.
    if b"location" in graph:
        raise ValueError("it names an external data file")
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.add_session_config_entry("session.load_model_format", "ONNX")
    try:
        return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # its exception classes share no other base
        raise ValueError(str(error)) from None


def stored_graphs(connection: Connection, model: int, names: Iterable[str]) -> dict[str, bytes]:
    """A cached model's files, once the named graphs among them have loaded."""
    files = models.files(connection, model)
    try:
        for name in names:
            _session(files.get(name, b""))
    except ValueError as error:
        raise models.damaged(model, f"{name} does not load: {first_line(error)}") from None
    return files


def run(graph: bytes, **inputs: Array) -> list[Array]:
    """All outputs of an ONNX graph. Rows are independent of each other."""
    session, rows = _session(graph), len(next(iter(inputs.values())))
    parts = [
        session.run(None, {name: x[row : row + _ROWS_AT_ONCE] for name, x in inputs.items()})
        for row in range(0, rows, _ROWS_AT_ONCE)
    ]
    return [np.concatenate(output) for output in zip(*parts, strict=True)]
