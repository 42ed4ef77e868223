"""How an operation tells its front end what it is doing."""

from collections.abc import Callable

Progress = Callable[[str, float], None]
"""Called with the current activity and the share of the whole job that is done, 0 to 1."""


def silent(activity: str, done: float) -> None:
    """The default callback."""


def part(progress: Progress, index: float, count: float) -> Progress:
    """The callback for one of `count` equal parts of a job."""
    return lambda activity, done: progress(activity, (index + done) / count)
