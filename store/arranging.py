"""The order of the rows in `production`, which lets DuckDB skip most of a large table.

Each run of rows is sorted by year, then by well, so that one well's life and all wells' last months both
lie in few blocks. Small ingests are appended as they come, and are put in order once there are enough of
them. No result depends on the order.
"""

from . import documents
from .database import Connection, rows, value

MOST_LOOSE_ROWS = 1_500_000  # a query about one well has to read them all
_RUN = 2_000_000  # rows, which are sorted within the memory limit
_IN_ORDER_UP_TO = documents.Topic("order", int).at("production")  # a number in the log


def append(connection: Connection, query: str, count: int, number: int) -> None:
    """Insert the rows of ingest `number`. `query` has about `count`, each with its `place` among them."""
    loose = f"FROM production WHERE import_id > {_IN_ORDER_UP_TO.get(connection) or 0:d}"
    if value(connection, f"SELECT count(*) {loose}") + count <= MOST_LOOSE_ROWS:
        connection.execute(f"INSERT INTO production SELECT * EXCLUDE place FROM ({query})")
        return
    connection.execute(f"CREATE TEMP TABLE loose AS {loose}; DELETE {loose}")
    _insert_in_order(connection, "SELECT *, rowid AS place FROM loose")
    connection.execute("DROP TABLE loose")
    _insert_in_order(connection, query)
    _IN_ORDER_UP_TO.put(connection, number)


def _insert_in_order(connection: Connection, query: str) -> None:
    first, last = rows(connection, f"SELECT min(place), max(place) FROM ({query})")[0]
    for start in () if first is None else range(first, last + 1, _RUN):
        connection.execute(
            f"""
            INSERT INTO production SELECT * EXCLUDE place FROM ({query})
            WHERE place >= {start} AND place < {start + _RUN} ORDER BY year(date), well_id, date
            """
        )
