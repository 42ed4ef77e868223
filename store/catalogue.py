"""The wells that a database knows: their names, and the sums of their production."""

from collections.abc import Sequence
from datetime import date, timedelta

from msgspec import Struct

from . import well_ids
from .cadences import CADENCES, Cadence
from .database import Connection, column, rows
from .errors import WellsError
from .labels import API, OTHER_ID
from .schema import FIRST_REAL_YEAR


class Well(Struct, frozen=True):
    """A well that may have attributes alone."""

    id: int
    name: str


class Producer(Well, frozen=True):
    """A well with production. A date is its period's first day."""

    cadence: Cadence
    # Of everything that is stored:
    first_date: date
    last_date: date
    periods: int
    gas_total: float | None
    water_total: float | None
    oil_total: float | None
    provisional: bool  # whether the last record is
    gauge: str | None  # the pressure that the forecaster reads
    gas_suspect: float | None
    water_suspect: float | None
    oil_suspect: float | None
    # Of what is not suspect:
    first_flow: date | None  # of any phase
    first_gas: date | None
    last_flow: date | None
    last_gas: date | None
    last_oil: date | None
    last_idle: date | None  # the last report of no gas
    last_report: date | None  # of any volume, with no suspect gas
    last_record: date | None

    @property
    def dated(self) -> bool:
        """False for a history that came with day or month numbers only."""
        return self.origin.year >= FIRST_REAL_YEAR

    @property
    def origin(self) -> date:
        """The period from which the well is forecast. With nothing but suspect records, the first."""
        return self.last_record or self.first_date

    @property
    def last_reported(self) -> date:
        """The newest period with a trusted volume; if there is none, the origin."""
        return self.last_report or self.origin

    @property
    def last_sale(self) -> date | None:
        """The last period with gas or oil."""
        return max(filter(None, (self.last_gas, self.last_oil)), default=None)

    def suspect(self, phase: str) -> float:
        """The part of the total that is in doubt."""
        return {"gas": self.gas_suspect, "water": self.water_suspect, "oil": self.oil_suspect}[phase] or 0.0

    def total(self, phase: str) -> float | None:
        """None if the phase was never reported."""
        return {"gas": self.gas_total, "water": self.water_total, "oil": self.oil_total}[phase]

    @property
    def recorded_to(self) -> date:
        """The last day that its records cover."""
        return self.cadence.last_day(self.origin)

    @property
    def next_day(self) -> date:
        """On which its forecast begins."""
        return self.recorded_to + timedelta(1)

    def days_ended(self, today: date | None) -> int:
        """Since its records stopped, if that is so long before the field's date that it has ended; else 0."""
        silent = (today - self.recorded_to).days if today and self.dated else 0
        return silent if silent > self.cadence.silence.ended_days else 0


SUMS = Producer.__struct_fields__[3:]


def wells(connection: Connection) -> list[Well]:
    """In order of name."""
    found = rows(connection, f"SELECT id, name, cadence, {', '.join(SUMS)} FROM wells ORDER BY name")
    return [
        Producer(number, name, CADENCES[cadence], *sums) if cadence else Well(number, name)
        for number, name, cadence, *sums in found
    ]


def called(connection: Connection, key: str) -> list[Well]:
    """The wells that have, or had, an id with this key."""
    sql = f"""
        SELECT id, name, name FROM wells UNION
        SELECT id, name, text FROM wells JOIN labels ON id = well_id WHERE kind IN ('{OTHER_ID}', '{API}')
    """
    found = {number: name for number, name, text in rows(connection, sql) if well_ids.key(text) == key}
    return [Well(number, name) for number, name in sorted(found.items())]


def by_any_name(connection: Connection, known: Sequence[Well]) -> dict[str, Well]:
    """Each well under its name, and under those that it had before a renaming or a merge."""
    sql = f"""
        SELECT text, min(well_id) FROM labels SEMI JOIN wells ON id = well_id WHERE kind = '{OTHER_ID}'
        GROUP BY text HAVING count(DISTINCT well_id) = 1
    """
    by_id = {well.id: well for well in known}
    former = {text: by_id[number] for text, number in rows(connection, sql) if number in by_id}
    return former | {well.name: well for well in known}


def choose(connection: Connection, known: list[Well], names: Sequence[str] | str) -> list[Well]:
    """The named wells, in the order given; all of them if none is named. A former id will do."""
    if not names:
        return known
    by_name = {well.name.casefold(): well for well in known}
    chosen = {}
    for name in [names] if isinstance(names, str) else names:
        if (key := name.strip().casefold()) not in by_name:
            close = [
                well.name
                for well in called(connection, well_ids.key(name))
                if well.name.casefold() in by_name
            ]
            key = close[0].casefold() if len(close) == 1 else key
        if key not in by_name:
            import difflib

            close = close[:3] or [by_name[each].name for each in difflib.get_close_matches(key, by_name)]
            hint = f"Did you mean {' or '.join(close)}?" if close else "`wells list` shows them all."
            raise WellsError(f"There is no well {name!r}. {hint}")
        chosen[key] = by_name[key]
    return list(chosen.values())


def names(connection: Connection) -> list[str]:
    return column(connection, "SELECT name FROM wells ORDER BY name")


def names_starting(connection: Connection, prefix: str) -> list[str]:
    sql = "SELECT name FROM wells WHERE starts_with(name, ?) ORDER BY name LIMIT 200"
    return column(connection, sql, prefix)
