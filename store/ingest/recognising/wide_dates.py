"""A table with a column for each date."""

import re
from functools import cache

from wells.store.errors import WellsError
from wells.store.ingest.questions import Choice, Question
from wells.store.measurements import PHASES

from . import dates, headers, melting, products
from .columns import Columns
from .layout import split_well_and_phase
from .melting import Measure, Spread

_FEWEST_UNDATED = 3  # columns such as Jan or 1日, from which a table is surely a history


def lengthened(columns: Columns) -> Columns | None:
    """Headers such as 2024-01 or "Gas 2024-01"; or, beside a year column, Jan or "Jan gas"."""
    year = columns["date"] if "date" in columns and headers.says(columns.header("date"), "yearly") else None
    if columns.date_parts and year is None:
        return None
    parts = {
        index: split_well_and_phase(header, any_name=True) or (header, "")
        for index, header in melting.other_headers(columns).items()
    }
    periods = {index: pair for index, pair in parts.items() if _is_a_period(pair[0], year is not None)}
    if len({label for label, _ in periods.values()}) < 2:
        _refuse_undated(columns, [label for label, _ in parts.values()])
        return None
    spread: Spread = {}
    unnamed = cache(lambda: _unnamed(columns))  # may ask a question, so only when a header needs it
    for index, (label, name) in periods.items():
        spread.setdefault(label, {})[melting.named_measure(name) or unnamed()] = index
    return melting.melted(columns, spread, "date", year)


def _is_a_period(label: str, has_year: bool) -> bool:
    if has_year:
        return label.isalpha() and bool(dates.interpretations(f"{label} 2000"))
    return bool(dates.interpretations(label))


def _unnamed(columns: Columns) -> Measure:
    if products.product_column(columns) is not None:
        return Measure("", "volume")
    if phase := melting.phase(columns):
        return melting.measure(columns, phase)
    text = f"{columns.sheet.name} has a column for each date, and does not say what they hold."
    raise Question(text, Choice("wide", "PHASE"), [Choice("wide", each) for each in PHASES])


def _refuse_undated(columns: Columns, labels: list[str]) -> None:
    undated = [each for each in labels if _is_a_period(each, True) or re.fullmatch(r"\d\d?[日月]", each)]
    if len(undated) >= _FEWEST_UNDATED:
        raise WellsError(
            f"{columns.sheet.name} has a column for each period, such as {undated[0]!r}, with no whole date."
            " Write the dates in full in the header, or give months a Year column."
        )
