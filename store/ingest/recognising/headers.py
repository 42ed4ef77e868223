"""What one column header means. The names themselves are data, in names.toml."""

import re
import tomllib
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from wells.store import unit_words
from wells.store.measurements import PHASES
from wells.store.units import QUANTITY, Unit

NAMES = tomllib.loads(Path(__file__).with_name("names.toml").read_text("utf-8"))
FILLER = frozenset(NAMES["filler"])
UNIT_WORDS = frozenset({"unit", "units", "uom"})  # what a column of units is called
_BRACKETED = re.compile(r"[(\[（][^)\]）]*[)\]）]")
_DATE_FORMAT = re.compile(r"(?i)[\s_(\[]+(utc|local|[dmy]+([-/. ][dmy]+)+)[)\]]?$")
_MAY_BE_TOTAL = re.compile("|".join(NAMES["totals"]), re.IGNORECASE)
_ONLY_A_UNIT = {"bwpd": "water", "bopd": "oil"}
_LONGEST = 120


class Meaning(NamedTuple):
    field: str
    rank: int
    order: int
    name: str  # in names.toml


class Stated(NamedTuple):
    unit: Unit
    doubts: list[str]  # the parts of the header that might change the scale
    spellings: list[str]  # the parts that gave the unit


_KNOWN = {
    name.replace(" ", ""): Meaning(field, rank, order, name)
    for field, ranks in NAMES["fields"].items()
    for rank, names in enumerate(ranks)
    for order, name in enumerate(names)
}
_STEMS = {name[:3] for name, meaning in _KNOWN.items() if meaning.field in QUANTITY} | {
    "cf",
    "pc",
    *_ONLY_A_UNIT,
}


@lru_cache(maxsize=8192)
def words(header: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W_]+", unit_words.plain(header)))


def says(header: str, *topics: str) -> bool:
    """Whether the header has one of the words listed under these topics in names.toml."""
    listed = [word for topic in topics for word in NAMES[topic]]
    if not set(words(header)).isdisjoint(listed):
        return True
    return not header.isascii() and any(
        word in header for word in listed if len(word) > 1 and not word.isascii()
    )


def is_blank(cell: str) -> bool:
    return cell.strip().casefold() in NAMES["blank"]


def is_total(cell: str) -> bool:
    if not _MAY_BE_TOTAL.search(cell):  # this is asked of every well's id
        return False
    found = words(cell[:_LONGEST])
    if " ".join(found) in NAMES["totals"] or (found and found[-1] in ("total", "totals", "subtotal")):
        return True
    # "Total" can also begin the name of a well.
    return found[:1] == ("total",) and found[1] in ("for", "all", "field", "pad", "lease", "county", "wells")


def _lookup(name: Sequence[str]) -> Meaning | None:
    return _KNOWN.get("".join(name)) or _KNOWN.get("".join(word for word in name if word not in FILLER))


@lru_cache(maxsize=8192)
def meaning(header: str) -> Meaning | None:
    """None unless every word and sign is part of a known name, a filler or a unit."""
    if len(header) > _LONGEST or not any(map(str.isalpha, header)):
        return None
    whole = _lookup(words(_DATE_FORMAT.sub("", header)))
    if whole and whole.field not in QUANTITY:
        return whole
    return _measurement(header)


def _measurement(header: str) -> Meaning | None:
    plain = "".join(words(header))
    if not any(stem in plain for stem in _STEMS):  # as most of a wide table's thousands of headers
        return None
    for quantity in dict.fromkeys(QUANTITY.values()):
        wording = unit_words.read(header, quantity)
        known = _lookup(wording.words)
        if quantity == "time" and wording.bases and not (wording.bracketed or wording.foreign):
            known = (
                _lookup(words(_BRACKETED.sub(" ", header))) or known
            )  # as in "days on", the unit is the name
        if known and QUANTITY.get(known.field) == quantity:
            return known
        if FILLER.issuperset(wording.words) and not wording.doubts and wording.bases:
            field = "gas" if wording.bases[0] in ("Mcf", "MMcf") else _ONLY_A_UNIT.get(wording.spellings[0])
            if field:
                return Meaning(field, 0, len(_KNOWN), field)
    return None


def stated(header: str, field: str) -> Stated:
    """What a header says of the unit of `field`, whether it was recognised or mapped."""
    wording = unit_words.read(header[:_LONGEST], QUANTITY[field])
    unit, found = wording.unit(QUANTITY[field]), set(wording.words)
    if field in PHASES and unit.per in ("period", "day"):
        is_rate = unit.per == "day" or says(header, "rate")
        if (is_rate and "producing" in found) or "pd" in found or {"prd", "dly"} <= found:
            unit = Unit(unit.name, "producing-day")
        elif is_rate:
            unit = Unit(unit.name, "hour" if "hourly" in found and unit.per == "period" else "day")
    if (known := _measurement(header)) and known.field == field:
        doubts = [doubt for doubt in wording.doubts if doubt not in wording.words]
    else:
        explained = FILLER.union(NAMES["harmless"], NAMES["never"], wording.doubts)
        doubts = wording.doubts + [word for word in wording.bracketed if word not in explained]
    return Stated(unit, list(dict.fromkeys(doubts)), wording.spellings)


def is_unit(text: str) -> bool:
    """Whether a cell is a unit of any field, or a multiplier. A lone letter or number may be a well."""
    if not 1 < len(text) < 40 or text.isdecimal():
        return False
    wordings = (unit_words.read(f"({text})", quantity) for quantity in set(QUANTITY.values()))
    return any(each.spellings and not each.words for each in wordings)
