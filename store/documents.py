"""Small typed records, stored as JSON under a topic and a key. Storing again replaces."""

import json
import shlex
from typing import Any

import msgspec
from msgspec import Struct

from .database import Connection, Location, column, rows, writing
from .errors import UsageError, WellsError


def dumps(record: Any) -> str:
    """With the standard library's writer, which keeps NaN."""
    return json.dumps(msgspec.to_builtins(record, enc_hook=lambda array: array.tolist()))


def loads[T](body: str, kind: type[T]) -> T:
    """Raises ValueError unless the text is a whole and valid record of this kind."""
    try:
        return msgspec.convert(json.loads(body), kind)
    except (msgspec.ValidationError, UsageError) as error:
        raise ValueError(str(error)) from None


class Topic[T](Struct, frozen=True):
    name: str
    kind: type[T]

    def get(self, connection: Connection, key: str) -> T | None:
        found = column(connection, "SELECT body FROM documents WHERE topic = ? AND key = ?", self.name, key)
        return self._record(key, found[0]) if found else None

    def all(self, connection: Connection) -> dict[str, T]:
        found = rows(connection, "SELECT key, body FROM documents WHERE topic = ? ORDER BY key", self.name)
        return {key: self._record(key, body) for key, body in found}

    def put(self, connection: Connection, key: str, record: T | None) -> None:
        """None removes the record."""
        connection.execute("DELETE FROM documents WHERE topic = ? AND key = ?", [self.name, key])
        if record is not None:
            connection.execute("INSERT INTO documents VALUES (?, ?, ?)", [self.name, key, dumps(record)])

    def put_all(self, connection: Connection, records: dict[str, T]) -> None:
        """In place of all that the topic holds."""
        connection.execute("DELETE FROM documents WHERE topic = ?", [self.name])
        # As one text, since DuckDB converts a list of parameters an element at a time.
        sql = (
            "INSERT INTO documents SELECT ?, pair[1], pair[2] FROM (SELECT unnest(?::JSON::TEXT[][]) AS pair)"
        )
        pairs = [(key, dumps(record)) for key, record in records.items()]
        connection.execute(sql, [self.name, json.dumps(pairs)])

    def save(self, db: Location, key: str, record: T) -> None:
        with writing(db) as connection:
            self.put(connection, key, record)

    def at(self, key: str) -> Slot[T]:
        return Slot(self, key)

    def _record(self, key: str, body: str) -> T:
        try:
            return loads(body, self.kind)
        except ValueError as error:
            name = f"{self.name}/{key}"
            raise WellsError(
                f"The stored result {name!r} is damaged ({error})."
                f" Remove it with: wells models --forget {shlex.quote(name)}"
            ) from None


class Slot[T](Struct, frozen=True):
    """The place of a record that a database has only one of."""

    topic: Topic[T]
    key: str

    def get(self, connection: Connection) -> T | None:
        return self.topic.get(connection, self.key)

    def put(self, connection: Connection, record: T | None) -> None:
        self.topic.put(connection, self.key, record)


def forget(connection: Connection, name: str) -> None:
    """Remove the record named TOPIC/KEY, whatever it holds."""
    if not column(connection, "DELETE FROM documents WHERE topic || '/' || key = ? RETURNING key", name):
        raise WellsError(f"There is no stored result {name!r}.")
