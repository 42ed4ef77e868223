"""Cached models: a card of plain data and some ONNX files each. Nothing stored here is code."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from . import documents
from .database import Connection, Location, column, rows, value, writing
from .errors import WellsError

_KEPT = 3  # unpinned models of one kind and label
_COUNTERS = documents.Topic("counters", int)


@dataclass(frozen=True)
class Entry:
    id: int
    kind: str
    time: datetime
    label: str
    fingerprint: str
    experiment: bool
    pinned: bool
    card_text: str


def entries(connection: Connection) -> list[Entry]:
    """Newest first."""
    return [Entry(*row) for row in rows(connection, "FROM models ORDER BY id DESC")]


def named[E: Entry](known: Sequence[E], model: int | str) -> E:
    for entry in known:
        if str(entry.id) == str(model):
            return entry
    raise WellsError(f"There is no model {model}. `wells models` lists them.")


def damaged(number: int, cause: object) -> WellsError:
    return WellsError(
        f"Model {number} is damaged ({cause}). Run `wells models --remove {number}`, then train again."
    )


def _checked_files(connection: Connection, number: int) -> dict[str, bytes]:
    """None of them, if any has changed."""
    found = rows(connection, "SELECT name, content, checksum FROM model_files WHERE model_id = ?", number)
    whole = all(zlib.crc32(content) == checksum for _, content, checksum in found)
    return {name: content for name, content, _ in found if whole}


def is_whole(connection: Connection, number: int) -> bool:
    return bool(_checked_files(connection, number))


def files(connection: Connection, number: int) -> dict[str, bytes]:
    if not (found := _checked_files(connection, number)):
        raise damaged(number, "its files are missing or changed")
    return found


def add(
    db: Location,
    *,
    kind: str,
    label: str,
    fingerprint: str,
    experiment: bool,
    card: object,
    content: dict[str, bytes],
) -> Entry:
    with writing(db) as connection:
        # Counted apart, so that a removed model's number never names another.
        newest = value(connection, "SELECT coalesce(max(id), 0) FROM models")
        number = max(newest, _COUNTERS.get(connection, "models") or 0) + 1
        _COUNTERS.put(connection, "models", number)
        now = datetime.now().replace(microsecond=0)
        connection.execute(
            "INSERT INTO models VALUES (?, ?, ?, ?, ?, ?, false, ?)",
            [number, kind, now, label, fingerprint, experiment, documents.dumps(card)],
        )
        for name, data in content.items():
            connection.execute(
                "INSERT INTO model_files VALUES (?, ?, ?, ?)", [number, name, data, zlib.crc32(data)]
            )
        alike = "SELECT id FROM models WHERE kind = ? AND label = ? AND NOT pinned ORDER BY id DESC"
        for old in column(connection, alike, kind, label)[_KEPT:]:
            remove(connection, old)
        return named(entries(connection), number)


def remove(connection: Connection, number: int) -> None:
    connection.execute("DELETE FROM models WHERE id = ?", [number])
    connection.execute("DELETE FROM model_files WHERE model_id = ?", [number])


def set_pinned(connection: Connection, number: int, pinned: bool) -> None:
    if pinned:
        kind = value(connection, "SELECT kind FROM models WHERE id = ?", number)
        connection.execute("UPDATE models SET pinned = false WHERE kind = ?", [kind])
    connection.execute("UPDATE models SET pinned = ? WHERE id = ?", [pinned, number])
