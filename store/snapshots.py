"""Stored snapshots: a card of plain data and a packet of arrays each. Nothing ever updates one."""

from .database import Connection, rows, value


def cards(connection: Connection) -> dict[str, str]:
    """As JSON, by name, in the order in which they were taken."""
    return dict(rows(connection, "SELECT name, card FROM snapshots ORDER BY number"))


def arrays(connection: Connection, name: str) -> bytes:
    return bytes(value(connection, "SELECT arrays FROM snapshots WHERE name = ?", name))


def add(connection: Connection, name: str, card: str, packet: bytes) -> None:
    sql = "INSERT INTO snapshots SELECT coalesce(max(number), 0) + 1, ?, ?, ? FROM snapshots"
    connection.execute(sql, [name, card, packet])


def remove(connection: Connection, name: str) -> None:
    connection.execute("DELETE FROM snapshots WHERE name = ?", [name])
