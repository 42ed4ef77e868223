"""Daily and monthly wells: their calendars, and every length and threshold that differs between them.

Lengths are in the cadence's own periods, unless their name says days.
"""

from datetime import date, timedelta

from msgspec import Struct

YEAR = 365.25  # days


class Screening(Struct, frozen=True):
    """When a reading is suspect. docs/field.md has the share of real readings that these mark."""

    neighbours: int  # readings on each side that a reading is compared with
    gap: int  # a record further than this from the rest of its well's needs others beside it
    enough_after_gap: int  # and never more than these

    @property
    def memory(self) -> int:
        """How many periods back the neighbours may lie. Gas has no limit, so as to judge a restart."""
        return 2 * self.neighbours


class Silence(Struct, frozen=True):
    """How long a well may go without a report, or without gas."""

    late_days: int
    ended_days: int
    long_shut_in_days: int


class Learning(Struct, frozen=True):
    blocks: tuple[int, ...]  # widths of the network's averaged steps, oldest first
    memory: int  # the most of a history that it reads, so that an old well costs no more than a young one
    near_term: int  # the forecast of so many periods does not depend on other wells
    level: int  # readings whose median is the well's level
    spans: tuple[int, ...]  # of the means in the network's summary
    shortest: int  # periods of gas that a well needs to be learned from
    worth_training: int  # periods in the field from which `wells train` is advised
    scored_horizons: tuple[int, ...]
    first_origin: int  # of a backtest
    origin_stride: int
    base_steps: int  # batches that the shipped model has seen

    def horizons_within(self, longest: int) -> list[int]:
        """The scored horizons, with any beyond `longest` cut to it."""
        return sorted({min(each, longest) for each in self.scored_horizons})


class Declining(Struct, frozen=True):
    shortest_point: int  # periods in one point of a fit
    # Chosen on benchmarks/totals.py:
    correlation: float  # between the forecast errors of two wells


class Watching(Struct, frozen=True):
    """Levels are shares of the forecast's P50, and were chosen on benchmarks/planted_drops.py."""

    looks_back: tuple[int, ...]  # a drop is sought after a forecast made each of these ago
    trusts_newest_forecast: bool  # whether a drop against it needs no further proof
    level: int  # readings whose median is the level before or after a drop
    frozen: int
    longest: int  # for which a loss is followed
    gas_short: float  # every period of a drop is under this
    gas_drop: float  # and most are under this
    gas_lasting: float  # from here down, it stays listed until the well recovers
    opens_within: int  # of its forecast, it must get that far down
    flush: float  # a fall from this many times the earlier level is no lasting loss
    shown: int  # in the sparkline
    suspects_days: int  # for which a suspect reading is listed
    stale_days: int  # by the clock, after which the feed counts as stopped


class Cadence(Struct, frozen=True, eq=False):
    name: str
    period: str  # as --per calls it
    dtype: str  # NumPy's
    days: float  # in an average period
    default_horizon: int
    chart_horizons: tuple[int, ...]  # that the app steps through
    step: int  # periods in one step of a well's recent production
    early: int  # flowing periods whose mean rate is a well's early productivity
    screening: Screening
    silence: Silence
    learning: Learning
    declining: Declining
    watching: Watching

    @property
    def periods_per_month(self) -> float:
        return YEAR / 12 / self.days

    def last_day(self, start: date) -> date:
        """Of the period that begins on `start`."""
        return start if self is DAILY else (start + timedelta(32)).replace(day=1) - timedelta(1)

    def before(self, start: date, periods: int) -> date:
        """The first day of an earlier period."""
        if self is DAILY:
            return start - timedelta(periods)
        year, month = divmod(12 * start.year + start.month - 1 - periods, 12)
        return date(year, month + 1, 1)

    def periods_between(self, earlier: date, later: date) -> int:
        return round((later - earlier).days / self.days)


DAILY = Cadence(
    name="daily",
    period="day",
    dtype="datetime64[D]",
    days=1.0,
    default_horizon=30,
    chart_horizons=(90, 365, 1825, 30),
    step=15,
    early=180,
    screening=Screening(neighbours=14, gap=14, enough_after_gap=5),
    silence=Silence(late_days=14, ended_days=90, long_shut_in_days=60),
    learning=Learning(
        blocks=(90, 60, 30, 30, 15, 15, 7, 7, 4),
        memory=1095,
        near_term=90,
        level=5,
        spans=(3, 14, 30, 60, 120, 365),
        shortest=30,
        worth_training=1000,
        scored_horizons=(5, 30, 90),
        first_origin=30,
        origin_stride=20,
        base_steps=17_000,
    ),
    declining=Declining(shortest_point=7, correlation=0.12),
    watching=Watching(
        looks_back=(5, 7, 10, 14, 21, 30),
        trusts_newest_forecast=True,
        level=7,
        frozen=5,
        longest=365,
        gas_short=0.89,
        gas_drop=0.81,
        gas_lasting=0.78,
        opens_within=30,
        flush=2.0,
        shown=60,
        suspects_days=3,
        stale_days=3,
    ),
)
MONTHLY = Cadence(
    name="monthly",
    period="month",
    dtype="datetime64[M]",
    days=YEAR / 12,
    default_horizon=12,
    chart_horizons=(24, 60, 120, 12),
    step=1,
    early=6,
    screening=Screening(neighbours=6, gap=2, enough_after_gap=3),
    silence=Silence(late_days=95, ended_days=185, long_shut_in_days=150),
    learning=Learning(
        blocks=(24, 12, 12, 6, 3, 3),
        memory=600,
        near_term=12,
        level=3,
        spans=(1, 3, 6, 12, 24, 60),
        shortest=8,
        worth_training=300,
        scored_horizons=(3, 12),
        first_origin=6,
        origin_stride=6,
        base_steps=10_000,
    ),
    declining=Declining(shortest_point=1, correlation=0.05),
    watching=Watching(
        looks_back=(2, 3, 4, 6),
        trusts_newest_forecast=False,
        level=3,
        frozen=3,
        longest=12,
        gas_short=0.75,
        gas_drop=0.75,
        gas_lasting=0.72,
        opens_within=4,
        flush=1.1,
        shown=24,
        suspects_days=31,
        stale_days=95,
    ),
)
CADENCES = {each.name: each for each in (DAILY, MONTHLY)}
