"""What an ingest tells its user besides the counts."""

import shlex
from datetime import date

from wells.store.database import column, rows, value
from wells.store.ingest.validating.staging import Staging
from wells.store.schema import FIRST_REAL_YEAR
from wells.store.suspects import WHOLE_RECORD, Mark, Reason
from wells.store.table import counted, shortlist

from . import lookalikes

_MOST_NAMED = 5
_FEW_ROWS = 2  # in a first ingest, a well with no more than these may be a slip


def on_values(staging: Staging) -> list[str]:
    if values := value(staging.connection, "SELECT count(*) FROM aside WHERE rows = 0"):
        return [f"Left out of rows that are stored: {counted(values, 'unreadable or negative value')}."]
    return []


def on_dates(staging: Staging) -> list[str]:
    notes = []
    first, last = rows(staging.connection, "SELECT min(date), max(date) FROM incoming WHERE provisional")[0]
    if first:
        span = (
            f"{first} looks unfinished"
            if first == last
            else f"Records from {first} to {last} look unfinished"
        )
        notes.append(f"{span}: stored as provisional, and left out of forecasts until sent again.")
    if any(each.first_date and each.first_date.year < FIRST_REAL_YEAR for each in staging.summaries):
        notes.append(
            "Day or month numbers are stored as dates from 1800-01-01. --start DATE gives real ones."
        )
    return notes + [
        f"{each.file} has dates in the future, up to {each.last_date}."
        for each in staging.summaries
        if each.last_date and each.last_date > date.today()
    ]


def on_wells(staging: Staging) -> list[str]:
    """Names the new wells where a database has others, and those that may be a mistake."""
    register, names = staging.register, staging.register.names
    periods = dict(rows(staging.connection, "SELECT well_id, records FROM arriving"))
    described = set(column(staging.connection, "SELECT DISTINCT well_id FROM incoming_attributes"))
    producing = {well for well, cadence in register.stored.cadences.items() if cadence}
    new = sorted((well for well in periods if register.is_new(well)), key=names.__getitem__)
    unmatched = sorted(
        (well for well in described - periods.keys() if register.is_new(well)), key=names.__getitem__
    )
    notes = []
    if new and register.stored.names:
        notes.append(f"{counted(len(new), 'new well')}: {shortlist([names[well] for well in new])}.")
    if not (register.stored.names or periods):
        return notes
    if unmatched:
        listed = shortlist([names[well] for well in unmatched])
        notes.append(
            f"Stored as new wells, from {counted(len(unmatched), 'attribute id')} that no well has: {listed}."
        )
    few = min(_FEW_ROWS, max(periods.values(), default=0) // 4)
    doubted = {*unmatched, *(well for well in new if register.stored.names or periods[well] <= few)}
    if not doubted:
        return notes
    known = (register.stored.names.keys() | periods.keys()) - doubted
    # Where a file has nearly all the wells, the missing one is the likely victim of a slip.
    absent = producing - periods.keys() if periods else producing - described
    absent = absent if 4 * len(absent) <= len(producing) + 2 else set()
    alike = lookalikes.find(*([names[well] for well in sorted(each)] for each in (doubted, known, absent)))
    alike |= {names[well]: names[other] for well, other in register.relatives.items() if well in doubted}
    if alike:
        commands = [f"  wells edit merge {shlex.join(pair)}" for pair in list(alike.items())[:_MOST_NAMED]]
        listed = shortlist(list(alike))
        lead = f"New ids that look like a known well's: {listed}. If they are that well, mend them:"
        notes.append("\n".join([lead, *commands]))
    return notes


def on_suspects(names: dict[int, str], marks: list[Mark]) -> list[str]:
    if not (marks := [mark for mark in marks if mark.reason != Reason.PROVISIONAL]):
        return []
    lines = [
        f"Stored, but left out of forecasts: {counted(len(marks), 'suspect reading')}. See `wells suspects`."
    ]
    for mark in sorted(marks, key=lambda each: each.date, reverse=True)[:_MOST_NAMED]:
        what = "" if mark.field == WHOLE_RECORD else f"{mark.field.replace('_', ' ')} {mark.value:,.10g}: "
        lines.append(f"  {names[mark.well_id]}, {mark.date}, {what}{mark.reason}")
    return ["\n".join(lines)]
