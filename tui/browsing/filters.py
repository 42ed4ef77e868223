"""A filter as it is typed: the rows that it keeps, and what could come next."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from wells.modelling.field import where
from wells.store.errors import WellsError
from wells.tui.report import text

from .facts import Facts

_LAST_CONDITION = re.compile(
    r"(?is)(?:.*\sand\s)?\s*(?P<name>[^=<>!]*)(?:(?P<sign>[=<>!]+)\s*(?P<value>.*))?"
)
_NEEDS_QUOTES = re.compile(r"[,*?=<>!]|\sand\s")
_MOST_OFFERED = 50


def is_condition(typed: str) -> bool:
    return any(sign in typed for sign in "=<>")


def matching(facts: Facts, typed: str) -> Sequence[int]:
    """Conditions are those of `--where`. Text without a sign is looked for."""
    if not typed.strip():
        return range(len(facts))
    if not is_condition(typed):
        return facts.containing(typed.strip().casefold())
    if typed.strip().casefold().endswith(" and"):
        raise WellsError("Another condition must follow `and`.")
    holds = [condition.holds(facts.cells(condition)) for condition in where.parse(typed)]
    return [row for row, own in enumerate(zip(*holds, strict=True)) if all(own)]


class Suggestions(NamedTuple):
    """Each of `words` can follow `start`, which is the text up to what is being typed."""

    start: str
    words: Sequence[str] = ()
    remark: str = ""


def suggestions(facts: Facts, typed: str) -> Suggestions:
    last = _LAST_CONDITION.fullmatch(typed)
    assert last  # every text is a name, and then a sign and a value or nothing
    if not last["sign"]:
        return Suggestions(typed[: last.start("name")], _like(last["name"], facts.names()))
    name, begun = last["name"].strip().strip("\"'"), last["value"].rpartition(",")[2].lstrip()
    start, known = typed.removesuffix(begun), list[Any]()
    with suppress(WellsError):  # `matching` says what is wrong with the name
        known = [cell for cell in set(facts.values(name)) if cell is not None]
    if not known:
        return Suggestions(start)
    if isinstance(known[0], str):
        return Suggestions(start, _like(begun, sorted(map(str, known))))
    low, high = min(known), max(known)
    return Suggestions(start, remark=f"{name} runs from {text.cell(low)} to {text.cell(high)}")


def _like(begun: str, words: Sequence[str]) -> list[str]:
    """Those that begin with it, and then those that hold it."""
    begun = begun.strip("\"' ").casefold()
    found = [word for word in dict.fromkeys(words) if begun in word.casefold()]
    found.sort(key=lambda word: not word.casefold().startswith(begun))
    return [f'"{word}"' if _NEEDS_QUOTES.search(word) else word for word in found[:_MOST_OFFERED]]
