"""Short connections to the file: waiting for its lock, checking its format, one transaction."""

import os
import re
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import duckdb

from . import commits, schema, turns
from .errors import UsageError, WellsError

Connection = duckdb.DuckDBPyConnection
Location = str | os.PathLike[str] | None

_CONFIG: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "storage_compatibility_version": "v1.2.0",
    "memory_limit": "1200MB",
}
_STARTING: list[tuple[threading.Thread, list[Connection]]] = []


def locate(db: Location = None) -> Path:
    """`db`, else $WELLS_DB, else the per-user default."""
    if chosen := db or os.environ.get("WELLS_DB"):
        return Path(chosen).expanduser().absolute()
    return _data_folder() / "wells.duckdb"


def demo_path() -> Path:
    return _data_folder() / "demo.duckdb"


def _data_folder() -> Path:
    import platformdirs

    return platformdirs.user_data_path("wells")


def literal(text: str | Path) -> str:
    """For the few statements that take no parameters."""
    return "'" + str(text).replace("'", "''") + "'"


def quoted(name: str) -> str:
    """A column's name in SQL."""
    return '"' + name.replace('"', '""') + '"'


def rows(connection: Connection, sql: str, *parameters: Any) -> list[tuple[Any, ...]]:
    return connection.execute(sql, parameters).fetchall()


def column(connection: Connection, sql: str, *parameters: Any) -> list[Any]:
    return [row[0] for row in rows(connection, sql, *parameters)]


def value(connection: Connection, sql: str, *parameters: Any) -> Any:
    return rows(connection, sql, *parameters)[0][0]


def start_engine() -> None:
    """Start an engine for later use in the background. That takes a seventh of a quick command's time."""
    started: list[Connection] = []
    thread = threading.Thread(target=lambda: started.append(_connect()))
    thread.start()
    _STARTING.append((thread, started))


def _new_engine() -> Connection:
    if not _STARTING:
        return _connect()
    thread, started = _STARTING.pop(0)
    thread.join()
    return started[0]


def _connect() -> Connection:
    # DuckDB makes this folder only if it has to spill.
    folder = Path(tempfile.gettempdir()) / f"wells-{os.urandom(8).hex()}"
    return duckdb.connect(config={**_CONFIG, "temp_directory": str(folder)})


def _confine(connection: Connection, path: Path, outputs: Sequence[Path] = ()) -> None:
    """From here on, the engine can touch no other file. A view or a macro in a database could name any."""
    logs = [f"{path}{ending}" for ending in (".wal", ".wal.checkpoint", ".wal.recovery")]
    allowed = ", ".join(literal(str(each)) for each in (path, *logs, *outputs))
    connection.execute(f"SET allowed_paths = [{allowed}]; SET enable_external_access = false")


@lru_cache(maxsize=2)
def _shared_engine(process: int, path: Path) -> Connection:
    """Starting one takes longer than most queries. It holds no file between uses."""
    _confine(engine := _new_engine(), path)
    return engine


@lru_cache(maxsize=1)
def _file_engine(process: int) -> Connection:
    """It keeps nothing of a file, which may be written anew between two ingests."""
    return _connect().execute("SET GLOBAL enable_external_file_cache = false")


def file_reader() -> AbstractContextManager[Connection]:
    """A workspace for queries on the user's own files, which must create no table and attach nothing."""
    return workspace(_file_engine(os.getpid()))


@contextmanager
def workspace(engine: Connection | None = None) -> Iterator[Connection]:
    """An in-memory database, which holds no lock."""
    with closing(engine.cursor() if engine else _new_engine()) as connection:
        connection.execute("SET enable_progress_bar = false")
        try:
            yield connection
        except (duckdb.IOException, duckdb.OutOfMemoryException) as error:
            raise WellsError(f"{first_line(error)}. Check the free disk space and memory.") from None
        except duckdb.InterruptException:
            raise KeyboardInterrupt from None
        except RuntimeError as error:
            if str(error) == "Query interrupted":  # as DuckDB reports Ctrl-C during a query
                raise KeyboardInterrupt from None
            raise


@contextmanager
def reading(
    db: Location, within: Connection | None = None, outputs: Sequence[Path] = ()
) -> Iterator[Connection]:
    """A database that does not exist yet reads as empty.

    `within` is a workspace to attach it to, which can then touch no other file than `outputs`.
    """
    with _attached(locate(db).resolve(), within, False, outputs) as connection:
        yield connection


@contextmanager
def writing(db: Location, within: Connection | None = None) -> Iterator[Connection]:
    """All of the block's changes are stored, or none."""
    with _attached(locate(db).resolve(), within, True) as connection, _transaction(connection):
        yield connection
    commits.count += 1


def changing(db: Location) -> AbstractContextManager[Connection]:
    """As `writing`, but a mistyped path leaves no new database behind."""
    if not locate(db).exists():
        raise WellsError(f"There is no database {locate(db)}. Check --db, or ingest some wells first.")
    return writing(db)


def first_line(error: Exception) -> str:
    return str(error).strip().split("\n")[0]


@contextmanager
def _transaction(connection: Connection) -> Iterator[None]:
    connection.execute("BEGIN")
    try:
        yield
        # After a failed statement COMMIT rolls back in silence; any other statement raises.
        connection.execute("SELECT 1")
    except BaseException:
        with suppress(duckdb.Error):
            connection.execute("ROLLBACK")
        raise
    connection.execute("COMMIT")


@contextmanager
def _attached(
    path: Path, within: Connection | None, write: bool, outputs: Sequence[Path] = ()
) -> Iterator[Connection]:
    with ExitStack() as stack:
        with turns.LOCK:
            engine = within or _shared_engine(os.getpid(), path)
        connection = within or stack.enter_context(workspace(engine))

        def attach() -> None:
            if write and _is_missing(path):
                _create(within or stack.enter_context(workspace()), path)
            if within:
                _confine(within, path, outputs)
            _open(connection, path, write)

        def detach() -> None:
            with suppress(duckdb.Error):
                _detach(connection)

        try:
            with turns.alone(attach, detach) if write or within else turns.together(engine, attach, detach):
                connection.execute("USE store")
                yield connection
        except duckdb.PermissionException:
            raise WellsError(
                f"{path} holds a view or a macro that reads another file, so it is not used."
                " Ask for an export of its data, and ingest that."
            ) from None
        except duckdb.Error as error:
            # A bad checksum is raised as the base class itself.
            if not isinstance(error, _STORAGE_FAULTS) and type(error) is not duckdb.Error:
                raise
            _shared_engine.cache_clear()  # a fatal fault leaves it unusable
            raise WellsError(
                f"Cannot use {path}: {first_line(error)}. Check that it is a wells database, its"
                " permissions and the free disk space. If it is damaged, restore a copy."
            ) from None


_STORAGE_FAULTS = (
    duckdb.IOException,
    duckdb.SerializationException,
    duckdb.FatalException,
    duckdb.InternalException,
    duckdb.TransactionException,
)


def _is_missing(path: Path) -> bool:
    return not path.exists() or (path.is_file() and not path.stat().st_size)


def _open(connection: Connection, path: Path, write: bool) -> None:
    if not write and _is_missing(path):
        connection.execute("ATTACH ':memory:' AS store; USE store")
        _migrate(connection, 0)
        return
    # Look before writing, so that a foreign or newer file stays untouched.
    _attach(connection, path, write=False)
    version = _version(connection, path)
    if not write and version == len(schema.MIGRATIONS):
        return
    _detach(connection)
    if write or (os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)):
        _attach(connection, path, write=True)
    else:  # an older file that cannot be changed is upgraded in memory, each time
        _attach(connection, path, write=False, name="older")
        connection.execute(
            "ATTACH ':memory:' AS store; USE store; COPY FROM DATABASE older TO store; DETACH older"
        )
    _migrate(connection, _version(connection, path))


def _create(connection: Connection, path: Path) -> None:
    """Build the file aside, so that it appears whole or not at all."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".wells-") as folder:
            fresh = Path(folder) / "new.duckdb"
            _attach(connection, fresh, write=True)
            _migrate(connection, 0)
            _detach(connection)
            if path.exists() and not path.stat().st_size:
                fresh.replace(path)
                return
            try:
                os.link(fresh, path)  # unlike a rename, it never replaces a rival's new file
            except OSError:
                if not path.exists():  # a file system without hard links
                    fresh.rename(path)
    except OSError as error:
        raise WellsError(f"Cannot create {path}: {error.strerror}. Choose another --db.") from None


def _patience() -> float:
    try:
        return float(os.environ.get("WELLS_WAIT", 60))
    except ValueError:
        raise UsageError("WELLS_WAIT must be a number of seconds.") from None


def _attach(connection: Connection, path: Path, write: bool, name: str = "store") -> None:
    options = "TYPE duckdb" if write else "TYPE duckdb, READ_ONLY"
    deadline = time.monotonic() + _patience()
    while True:
        try:
            connection.execute(f"ATTACH {literal(path)} AS {name} ({options}); USE {name}")
            return
        except duckdb.IOException as error:
            if not re.search("set lock|another process", str(error)):
                raise
            if time.monotonic() > deadline:
                holder = re.search(r"held in (.+?\(PID \d+\))", str(error))
                raise WellsError(
                    f"{path} is held by {holder[1] if holder else 'another program'}. Close that,"
                    f" or set WELLS_WAIT to wait longer than {_patience():g} s."
                ) from None
            time.sleep(0.03)


def _detach(connection: Connection) -> None:
    connection.execute("USE memory; DETACH DATABASE IF EXISTS store")


def _version(connection: Connection, path: Path) -> int:
    try:
        version = int(value(connection, "SELECT version FROM store.wells_format"))
    except duckdb.CatalogException, duckdb.BinderException:
        raise WellsError(f"{path} is not a wells database. Choose another --db.") from None
    if version > len(schema.MIGRATIONS):
        raise WellsError(
            f"{path} has format {version}, and this release reads up to"
            f" {len(schema.MIGRATIONS)}. Upgrade wells."
        )
    return version


def _migrate(connection: Connection, version: int) -> None:
    if pending := schema.MIGRATIONS[version:]:
        with _transaction(connection):
            for script in pending:
                connection.execute(script)
            if version:
                from .screening.review import review_all

                review_all(connection)
            connection.execute("UPDATE wells_format SET version = ?", [len(schema.MIGRATIONS)])
