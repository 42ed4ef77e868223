"""Running an operation off the interface's thread. Every failure is shown."""

import asyncio
import threading
from collections.abc import Callable, Iterable, Iterator

from textual.widget import Widget
from textual.worker import get_current_worker

from wells.store.errors import WellsError
from wells.tui.report.text import safe_lines
from wells.tui.typeahead import HOLDS_KEYS

Failed = Callable[[str], object]
_LONGEST_DRAWING = 0.2  # seconds


def describe(error: Exception) -> str:
    return safe_lines(str(error) if isinstance(error, WellsError) else f"{type(error).__name__}: {error}")


def load[T](
    widget: Widget,
    operation: Callable[[], T],
    then: Callable[[T], object],
    group: str = "load",
    failed: Failed | None = None,
    holds_keys: bool = False,
) -> None:
    """Hands the result to `then` on the interface's thread, unless a newer load replaced this one.

    If it `holds_keys`, those that are typed meanwhile wait for it.
    """
    stream(widget, lambda: [operation()], then, group, failed, HOLDS_KEYS * holds_keys)


def in_turn[T](turn: threading.Lock, steps: Iterable[T]) -> Iterator[T]:
    """For a stream of which several at once would take too much memory. A replaced one never begins."""
    while not turn.acquire(timeout=0.05):
        if get_current_worker().is_cancelled:
            return
    try:
        yield from steps
    finally:
        turn.release()


def read_ahead[T](
    widget: Widget, operation: Callable[[], T], then: Callable[[T], object] = lambda _: None
) -> None:
    """What the user may ask for next. A fault is left until then."""
    load(widget, operation, then, "ahead", failed=lambda _: None)


def stream[T](
    widget: Widget,
    steps: Callable[[], Iterable[T]],
    then: Callable[[T], object],
    group: str = "load",
    failed: Failed | None = None,
    name: str = "",
) -> None:
    """As `load`, for a result that comes in steps. Each is drawn before the next can slow that down."""

    loop = asyncio.get_running_loop()

    def send(callback: Callable[..., object], *arguments: object) -> None:
        """By way of the loop, since in another thread a widget that is not yet mounted has no app."""
        loop.call_soon_threadsafe(widget.call_later, callback, *arguments)

    def notify(message: str) -> None:
        widget.notify(message, severity="error")

    def work() -> None:
        worker, drawn = get_current_worker(), threading.Event()

        def deliver(receiver: Callable[..., object], outcome: object) -> None:
            if not worker.is_cancelled:
                receiver(outcome)
            widget.call_after_refresh(drawn.set)

        try:
            for step in steps():
                drawn.clear()
                send(deliver, then, step)
                drawn.wait(_LONGEST_DRAWING)
                if worker.is_cancelled:
                    return
        except Exception as error:  # the app must outlive any one operation
            send(deliver, failed or notify, describe(error))

    widget.run_worker(work, name, group=group, exclusive=True, thread=True)
