"""This process's threads at a database: those that read share it, and one that writes has it alone.

The file's own lock belongs to the process, so it does not keep them apart.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

Step = Callable[[], None]


class _Reader(NamedTuple):
    thread: int
    engine: object


LOCK = threading.Condition()
_READERS: list[_Reader] = []


@contextmanager
def alone(attach: Step, detach: Step) -> Iterator[None]:
    with LOCK:
        LOCK.wait_for(lambda: all(each.thread == threading.get_ident() for each in _READERS))
        try:
            attach()
            yield
        finally:
            detach()


@contextmanager
def together(engine: object, attach: Step, detach: Step) -> Iterator[None]:
    """The first reader of an engine attaches the file, and the last one detaches it."""
    reader = _Reader(threading.get_ident(), engine)

    def is_only_reader() -> bool:
        return sum(each.engine is engine for each in _READERS) == 1

    try:
        with LOCK:
            _READERS.append(reader)
            if is_only_reader():
                attach()
        yield
    finally:
        with LOCK:
            if is_only_reader():
                detach()
            _READERS.remove(reader)
            LOCK.notify_all()
