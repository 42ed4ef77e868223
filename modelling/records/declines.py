"""An engineer's own decline for a well, as it is stored."""

from datetime import date

from msgspec import Struct

from wells.store.documents import Topic
from wells.store.errors import UsageError


class OwnDecline(Struct, frozen=True, omit_defaults=True):
    """Arps parameters from `start` on, or else the window to fit them in with each use."""

    qi: float = 0.0  # gas per day, in the stored unit
    di: float = 0.0  # nominal, per year
    b: float = 0.0
    start: date | None = None
    fit_from: date = date.min
    fit_to: date = date.max
    usual_terminal: bool = False  # whether it has the default terminal decline, as a fit does
    plateau: float = 0.0  # months for which qi holds, before the decline begins
    terminal: float | None = None  # tangent effective decline a year, in percent; 0 for none

    def __post_init__(self) -> None:
        if self.start and not (0 < self.qi < 1e15 and 0 <= self.di <= 100 and 0 <= self.b <= 2):
            raise UsageError("Use qi above 0, di from 0 to 100 per year, and b from 0 to 2.")
        if not (0 <= self.plateau <= 600 and 0 <= (self.terminal or 0) < 100):
            raise UsageError("Use a plateau of 0 to 600 months, and a terminal decline from 0 to under 100%.")

    @property
    def first_day(self) -> date | None:
        """Of its fit window, if that has one."""
        return None if self.fit_from == date.min else self.fit_from

    @property
    def last_day(self) -> date | None:
        return None if self.fit_to == date.max else self.fit_to

    @property
    def basis(self) -> str:
        return "own parameters" if self.start else "own fit window"


DECLINES = Topic("declines", OwnDecline)  # by well
