"""The one error family that front ends show without a traceback."""


class WellsError(Exception):
    """A refusal. The message gives the cause and the remedy; nothing was changed."""


class UsageError(WellsError):
    """An option has a value that can never work."""
