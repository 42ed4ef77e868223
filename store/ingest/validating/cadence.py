"""Whether each well of a sheet is daily or monthly."""

import statistics
from collections import Counter
from dataclasses import dataclass, replace

from wells.store.database import column, rows
from wells.store.ingest.recognising import dates, headers
from wells.store.ingest.recognising.columns import Columns

from .staging import Staging

_OTHER_RHYTHMS = {
    "weekly": (7, 14),
    "quarterly": (89, 92),
    "half-yearly": (181, 184),
    "yearly": (365, 366),
}  # days


@dataclass(frozen=True)
class _Spacing:
    well: int
    rows: int
    months: int  # calendar months from first to last
    span: int  # days from first to last
    on_month_edges: bool
    same_day_of_month: bool
    several_times: bool  # of day
    said: str | None
    most_days_on: float | None
    shares_months: bool = False  # whether its months often have two dates

    @property
    def gap(self) -> float:
        return self.span / max(1, self.rows - 1)

    @property
    def cadence(self) -> str | None:
        if self.said in ("daily", "monthly"):
            return self.said
        if self.shares_months or (self.several_times and not self.span):
            return "daily"
        if self.span >= 28 and (self.on_month_edges or (self.same_day_of_month and self.rows > 2)):
            return "monthly"
        if self.rows > 3 and 28 <= self.gap <= 32:
            return "monthly"
        return "daily" if self.span else None

    def beside(self, usual: str | None) -> str | None:
        """A well with few rows follows the rest of its file, if its dates allow that."""
        if not self.said and self.rows <= (2 if usual == "daily" else min(12, self.months)):
            return usual or self.cadence
        return self.cadence


def hint(columns: Columns, sure: bool = False) -> str | None:
    """What the options, or else the headers, say about the cadence. `sure` trusts no "daily gas"."""
    if columns.options.cadence:
        return columns.options.cadence
    date_header = " ".join(columns.layout.headers[index] for index in columns.date_parts)
    singular = date_header.casefold().replace("days", "day").replace("months", "month")
    # "Daily gas" may be a month's average rate, so the date's header speaks first.
    for text in (singular, *(columns.header(phase) for phase in ("gas", "water") if phase in columns)):
        if said := [each for each in ("daily", "monthly") if headers.says(text, each)]:
            return None if sure and text != singular and said == ["daily"] else said[0]
    return None


def shown_by_days_on(columns: Columns) -> str | None:
    """A row with some thirty days on production is a month."""
    if "hours_on" not in columns or columns.unit("hours_on").name != "days":
        return None
    days = [each for (each,) in columns.layout.numbers(columns["hours_on"]) if each]
    return "monthly" if days and 20 <= statistics.median(days) <= 31 else None


def monthly_wells(
    staging: Staging, columns: Columns, settled: str | None, days_on: bool
) -> tuple[list[int], int]:
    """The monthly wells of `parsed`, and the number of all its wells. `days_on`: time on is in days."""
    sql = f"""
        SELECT well, count(*), date_diff('month', min(day), max(day)) + 1, max(day) - min(day),
            bool_and(on_edge), min(day_of_month) = max(day_of_month), min(second) < max(second),
            {"min(lower(trim(said)))" if "cadence" in columns else "NULL"},
            {"max(hours_on)" if days_on else "NULL"}
        FROM parsed WHERE problem IS NULL GROUP BY well
    """
    wells = [_Spacing(*row) for row in rows(staging.connection, sql)]
    if not settled:
        wells = _with_distinct_dates(staging, wells)
    if not columns.options.cadence and "cadence" not in columns:
        _refuse_other_rhythms(staging, columns, wells, settled)
    if 2 * sum((each.most_days_on or 0) > 62 for each in wells) > len(wells):
        raise dates.unsupported(columns.sheet.name, "quarterly or longer, by its days on production")
    if settled := columns.options.cadence or settled:
        return [each.well for each in wells if settled == "monthly"], len(wells)
    votes: Counter[str] = Counter()
    for each in wells:
        if each.cadence:
            votes[each.cadence] += each.rows
    usual = votes.most_common(1)[0][0] if votes else None
    sure_hint, any_hint = hint(columns, sure=True), hint(columns)
    found = {}
    for each in wells:
        stored = staging.register.stored.cadences.get(each.well)
        found[each.well] = each.beside(usual) or _shown_by_one_date(each, usual, sure_hint, any_hint)
        if not found[each.well]:
            found[each.well] = stored or any_hint
            staging.cadence_assumed.update([each.well] if stored else [])
        elif stored == found[each.well] == "daily" and each.cadence == "monthly":
            staging.cadence_assumed.add(each.well)
    if None in found.values():
        if len(others := set(found.values()) - {None}) != 1:
            text = f"{columns.sheet.name} has one date for each well, which could stand for a day or a month."
            raise dates.cadence_question(text, "it is that day", "it is that month")
        found = dict.fromkeys(found, others.pop())
    return [well for well, cadence in found.items() if cadence == "monthly"], len(wells)


def _with_distinct_dates(staging: Staging, wells: list[_Spacing]) -> list[_Spacing]:
    """Counting dates is slow, so it is done only for wells that would otherwise pass for monthly."""
    if not (
        monthly := [each.well for each in wells if each.cadence == "monthly" and not each.same_day_of_month]
    ):
        return wells
    sql = f"""
        SELECT well FROM parsed
        WHERE problem IS NULL AND well IN ({", ".join(map(str, monthly))}) GROUP BY well
        HAVING count(DISTINCT day) > 1.1 * count(DISTINCT date_trunc('month', day))
    """
    counted = set(column(staging.connection, sql))
    return [replace(each, shares_months=each.well in counted) for each in wells]


def _shown_by_one_date(
    well: _Spacing, usual: str | None, sure_hint: str | None, any_hint: str | None
) -> str | None:
    """What the file shows comes before what is stored, so that a day never overwrites a month."""
    if (well.most_days_on or 0) > 1.1:
        return "monthly"
    if not well.on_month_edges:
        return usual or any_hint or "daily"
    return usual or sure_hint


def _refuse_other_rhythms(
    staging: Staging, columns: Columns, wells: list[_Spacing], settled: str | None
) -> None:
    """Weekly, quarterly or yearly volumes, and occasional tests, would pass for days or months."""
    every_month = sum(each.cadence == "monthly" and each.rows == each.months > 6 for each in wells)
    if 4 * every_month > len(wells) or not any(each.rows > 1 and each.gap >= 2 for each in wells):
        return
    sql = """
        SELECT min(gap), median(gap), count(gap) FROM (
            SELECT day - lag(day) OVER (PARTITION BY well ORDER BY day) AS gap
            FROM (SELECT DISTINCT well, day FROM parsed WHERE problem IS NULL)
        )
    """
    shortest, usual_gap, gaps = rows(staging.connection, sql)[0]
    has_rates = any(columns.unit(phase).is_rate for phase in ("gas", "water") if phase in columns)
    one_gap_will_do = any(
        (each.most_days_on or 0) > 1.1 or (has_rates and each.cadence == "daily") for each in wells
    )
    if gaps < 2 - one_gap_will_do:
        return
    stored = staging.register.stored.cadences
    corrects_days = all(stored.get(each.well) == "daily" for each in wells) and (
        gaps == 1 or shortest != usual_gap
    )
    daily_rows = sum(each.rows for each in wells if (settled or each.cadence) == "daily")
    is_sparse = usual_gap > 1 and 2 * daily_rows > sum(each.rows for each in wells)
    rhythm = next((name for name, (low, high) in _OTHER_RHYTHMS.items() if low <= shortest <= high), None)
    if is_sparse and has_rates and not (rhythm and shortest == usual_gap):
        rhythm = "a list of rates at irregular dates, as well tests are"
    elif is_sparse and shortest >= 28 and settled:
        rhythm = f"in steps of {shortest} days"
    elif rhythm and usual_gap > 2 * shortest:
        rhythm = "at irregular dates"
    if rhythm and not corrects_days:
        remedy = " (if its rows are single days or months, give --cadence)"
        raise dates.unsupported(columns.sheet.name, rhythm + remedy)
