"""Keeping the second core busy while the database is read."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

_AT_ONCE = 2


def overlapped[T, R](work: Callable[[T], R], items: Iterable[T]) -> Iterator[tuple[T, R]]:
    """Each item with its result, in order. `work` runs in other threads while the next items are made.

    It must not use the database, since a connection serves one thread.
    """
    begun = deque[tuple[T, Future[R]]]()

    def oldest() -> tuple[T, R]:
        item, future = begun.popleft()
        return item, future.result()

    with ThreadPoolExecutor(_AT_ONCE) as pool:
        for item in items:
            begun.append((item, pool.submit(work, item)))
            if len(begun) > _AT_ONCE:
                yield oldest()
        while begun:
            yield oldest()
