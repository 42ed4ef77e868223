"""Where wells' lives end, as it is stored."""

from msgspec import Struct, structs

from wells.store.documents import Topic
from wells.store.errors import UsageError

LIMIT_SHARE = 0.005  # of a well's peak rate, where no limit is given
MAX_LIFE = 50.0
_LIKE_A_FRACTION = 0.5


class Limits(Struct, frozen=True, omit_defaults=True):
    """For the wells that meet `where`. What is None is left to other limits, or to the default."""

    limit: float | None = None  # gas per day, in the stored unit
    max_life: float | None = None  # years from first gas
    terminal: float | None = None  # tangent effective decline a year, in percent
    where: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not (
            (self.limit is None or 0 <= self.limit < 1e15)
            and (self.max_life is None or 0 < self.max_life <= 200)
            and (self.terminal is None or 0 < self.terminal < 100)
        ):
            raise UsageError(
                "Use a limit of 0 or more, a life of up to 200 years,"
                " and a terminal decline between 0 and 100."
            )

    @property
    def is_empty(self) -> bool:
        return (self.limit, self.max_life, self.terminal) == (None, None, None)

    def over(self, other: Limits) -> Limits:
        """These, with the other's values where they have none."""
        missing = {
            name: value for name, value in structs.asdict(other).items() if getattr(self, name) is None
        }
        return structs.replace(self, **missing)


def check_terminal(percent: float | None) -> None:
    """Before one is stored."""
    if percent and percent < _LIKE_A_FRACTION:
        raise UsageError(
            f"The terminal decline is in percent. For {percent:.0%} a year, give {100 * percent:g}."
        )


LIMITS = Topic("limits", list[Limits]).at("all")  # the field's first; a later one overrules an earlier
