"""What attributes say beyond a well's records: when it began or will begin, and its earlier gas."""

import re
from contextlib import suppress
from datetime import date

from msgspec import Struct

from wells.store import attributes, units
from wells.store.database import Connection
from wells.store.errors import WellsError

_FIRST_GAS = re.compile(
    r"(?i)first[ _]?(gas|prod)|date on production|(on[ _-]?(stream|line)|\btil|in[ _-]line)[ _]?date|投产日期"
)
_SAYS_DATE = re.compile(r"(?i)date|日期")
_PRIOR_GAS = re.compile(r"(?i)(?!.*(water|oil)).*prior[ _]?(gas[ _]?)?cum")


class WrittenDate(Struct, frozen=True):
    text: str
    readings: list[date]  # none if it is no date; several if nothing tells the day from the month


def as_dates(name: str, texts: dict[int, str]) -> dict[int, date] | None:
    """An attribute's texts by well id, as dates; None if it does not hold dates."""
    from wells.store.ingest.recognising import dates

    if not dates.mostly_dates(list(texts.values())):
        return None
    moments = dates.decide(f"The attribute {name!r}", set(texts.values()), None, None, None).moments
    return {well: moments[text].day for well, text in texts.items() if text in moments}


def first_gas(connection: Connection) -> dict[int, WrittenDate]:
    """By well id. Each ingest is read on its own, since two files may order their dates differently."""
    found = {}
    for name in filter(_FIRST_GAS.search, attributes.names(connection)):
        from wells.store.ingest.recognising import dates

        for texts in attributes.labels_by_ingest(connection, name):
            if not (_SAYS_DATE.search(name) or dates.mostly_dates([*texts.values()])):
                continue
            decided = {}
            with suppress(WellsError):  # only a well that needs its date is refused for it
                decided = dates.decide(name, {*texts.values()}, None, None, None).moments
            for well, text in texts.items():
                moments = [decided[text]] if text in decided else dates.interpretations(text).values()
                found[well] = WrittenDate(text, sorted({moment.day for moment in moments}))
    return found


def prior_gas(connection: Connection) -> dict[int, float]:
    """Gas made before the first record, by well id, in the stored unit."""
    found: dict[int, float] = {}
    for name in filter(_PRIOR_GAS.match, attributes.names(connection)):
        from wells.store.ingest.recognising import headers

        pair = (headers.stated(name, "gas").unit.name, units.stored(connection).get("gas", units.AS_REPORTED))
        factor = 1 if units.AS_REPORTED in pair else units.factor("gas", *pair)
        found |= {well: factor * gas for well, gas in attributes.numbers(connection, name).items()}
    return found
