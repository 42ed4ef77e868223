"""Dates in any usual spelling, decided for a column as a whole and never guessed."""

import calendar
import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from wells.store.errors import WellsError
from wells.store.ingest.questions import Choice, Question
from wells.store.schema import COUNTER_START, MOST_YEARS_AHEAD

YEAR_LAST_ORDERS = ("mdy", "dmy")
_MONTH_NAMES = (
    "january janvier januar enero janeiro",
    "february février februar febrero fevereiro",
    "march mars märz marzo março mrz",
    "april avril abril",
    "may mai mayo maio",
    "june juin juni junio junho",
    "july juillet juli julio julho",
    "august août agosto",
    "september septembre septiembre setembro",
    "october octobre oktober octubre outubro",
    "november novembre noviembre novembro",
    "december décembre dezember diciembre dezembro",
)
_MONTHS = {
    name[:length]: number
    for number, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in (3, 4, 99)
    if name[:length] != "jui"
}
_IGNORED = re.compile(r"\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th)\b|\b(of|de)\b|[年月日]")
_TIME = re.compile(
    r"[\st,]+(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,]\d+)?)?\s*([ap]m)?\s*(?:z|utc|gmt)?(?:[+-](\d\d)(?::?\d\d)?)?$"
)
_REMARK = re.compile(r" *\([a-z ]+\)$")  # as in "Apr 2020 (production)"
_DURATION = re.compile(
    r"(?=\d)(?:(\d{1,5}) days?,? ?)?(?:(\d{1,6}):(\d\d):[\d.]+)?", re.ASCII
)  # time elapsed
_QUARTER = re.compile(r"(?i)(?<![a-z])q[1-4](?!\d)|[1-4]q|quarter|qtr|季度")
_NUMBER = re.compile(r"\d{1,9}([.,]\d+)?", re.ASCII)
_EXCEL_EPOCH = date(1899, 12, 30)
_EXCEL_DAYS = (18_000, 60_000)  # 1949 to 2064
_ORDERS = {"mdy": "month first", "dmy": "day first", "ymd": "year first"}


class Moment(NamedTuple):
    day: date
    second: int = 0
    whole_month: bool = False
    timed: bool = False  # whether a time of day is written


@dataclass(frozen=True)
class DateColumn:
    moments: dict[str, Moment]  # text that is no date is left out
    description: str
    cadence: str | None = None


def _moment(year: str, month: str | int, day: str | None, second: int | None) -> Moment | None:
    if len(year) not in (2, 4) or len(day or "") > 2 or len(str(month)) > 2:
        return None
    number, this_year = int(year), date.today().year
    if len(year) == 2:
        number += 2000 if 2000 + number <= this_year + 3 else 1900
    try:
        found = date(number, int(month), int(day or 1))
    except ValueError:
        return None
    return (
        Moment(found, second or 0, day is None, second is not None)
        if 1799 <= number <= this_year + MOST_YEARS_AHEAD
        else None
    )


@lru_cache(maxsize=65_536)
def interpretations(text: str) -> dict[str, Moment]:
    """What a cell could mean, by order of day, month and year; under "" if no order is needed."""
    text, second = _REMARK.sub("", unicodedata.normalize("NFKC", text[:80]).casefold().strip()), None
    if clock := _TIME.search(text):
        hour = int(clock[1]) % 12 + 12 * (clock[4] == "pm") if clock[4] else int(clock[1])
        text, second = text[: clock.start()], hour * 3600 + int(clock[2]) * 60 + int(clock[3] or 0)
        # The hour that comes twice when the clocks go back is told apart by its offset.
        second += int(clock[5] or 0) % 2 if hour in (1, 2, 3) else 0
    if compact := re.fullmatch(r"(\d{4})(\d\d)(\d\d)?(?:\.0+)?", text, re.ASCII):
        text = "-".join(filter(None, compact.groups()))
    tokens = re.findall(r"[0-9]+|[^\W0-9_]+", _IGNORED.sub(" ", text))
    numbers = [token for token in tokens if token.isascii() and token.isdigit()]
    named = [_MONTHS.get(token) for token in tokens if token not in numbers]
    found: dict[str, Moment | None] = {}
    match named, numbers:
        case [int(month)], [year]:
            found[""] = _moment(year, month, None, second)
        case [int(month)], [first, last]:
            year, day = (first, last) if len(first) == 4 else (last, first)
            found[""] = _moment(year, month, day, second)
        case [], [first, last] if 4 in (len(first), len(last)):
            year, digits = (first, last) if len(first) == 4 else (last, first)
            found[""] = _moment(year, digits, None, second)
        case [], [first, middle, last] if len(first) == 4:
            found[""] = _moment(first, middle, last, second)
        case [], [first, middle, last]:
            found["mdy"] = _moment(last, first, middle, second)
            found["dmy"] = _moment(last, middle, first, second)
            found["ymd"] = _moment(first, middle, last, second) if len(last) == 2 else None
    return {order: moment for order, moment in found.items() if moment}


def as_excel_day(text: str) -> dict[str, Moment]:
    """Like `interpretations`, for a cell that has lost its date format."""
    return _excel_days({"": float(text.replace(",", "."))}) if _NUMBER.fullmatch(text) else {}


def _excel_days(numbers: dict[str, float]) -> dict[str, Moment]:
    """Without the numbers that are no likely date."""
    first, stop = _EXCEL_DAYS
    return {key: _after(_EXCEL_EPOCH, days) for key, days in numbers.items() if first <= days < stop}


def mostly_dates(cells: list[str]) -> bool:
    return 2 * sum(bool(interpretations(cell)) and not _NUMBER.fullmatch(cell) for cell in cells) > len(cells)


def decide(
    where: str, texts: Collection[str], order: str | None, cadence: str | None, start: str | None
) -> DateColumn:
    """Read a column's distinct cells. `cadence` is what the options or the headers say, if anything."""
    spelled = sum(bool(interpretations(text)) for text in texts)
    quarters = [text for text in texts if len(text) < 20 and _QUARTER.search(text)]
    if len(quarters) > spelled:
        raise unsupported(where, f"quarterly ({quarters[0]!r})")
    numbers = {text: float(text.replace(",", ".")) for text in texts if _NUMBER.fullmatch(text.strip())}
    if not spelled and texts and all(spans := [_DURATION.fullmatch(text) for text in texts]):
        days = {
            each[0]: int(each[1] or 0) + (int(each[2] or 0) + int(each[3] or 0) / 60) / 24
            for each in spans
            if each
        }
        return _from_numbers(where, {text: each + (not start) for text, each in days.items()}, "daily", start)
    if len(numbers) > len(texts) / 3 and spelled < 0.8 * len(numbers):
        return _from_numbers(where, numbers, cadence, start)
    options = {text: interpretations(text) for text in texts}
    if any(re.fullmatch(r"\d{4}\.0\d", text) for text in texts):  # as a number, 2024.10 is 2024.1
        options |= {text: interpretations(text + "0") for text in texts if re.fullmatch(r"\d{4}\.1", text)}
    unordered = {text: found[""] for text, found in options.items() if "" in found}
    by_order = {
        each: {text: found[each] for text, found in options.items() if each in found} for each in _ORDERS
    }
    if not any(by_order.values()):
        return _described(unordered, "dates that read one way only")
    order = order or _choose_order(where, by_order, cadence)
    return _described(unordered | by_order[order], _ORDERS[order])


def unsupported(where: str, what: str) -> WellsError:
    return WellsError(f"{where} is {what}. wells reads daily and monthly data; export one of those.")


def _described(moments: dict[str, Moment], description: str) -> DateColumn:
    if moments and all(moment.whole_month for moment in moments.values()):
        return DateColumn(moments, "months", "monthly")
    return DateColumn(moments, description)


def _rhythm(moments: Collection[Moment]) -> str | None:
    """Daily or monthly, if the dates follow each other with hardly a break."""
    days = sorted({moment.day for moment in moments})
    gaps = [(later - earlier).days for earlier, later in pairwise(days)]
    if len(gaps) < 2:
        return None
    if max(gaps) < 20 and gaps.count(1) >= 0.6 * len(gaps):
        return "daily"
    return "monthly" if min(gaps) >= 28 and sum(gap <= 31 for gap in gaps) >= 0.6 * len(gaps) else None


def cadence_of(cells: list[str]) -> str | None:
    """Daily or monthly, if every way to read these dates shows the same."""
    readings = [found for cell in cells if (found := interpretations(cell))]
    shown = set()
    for order in YEAR_LAST_ORDERS:
        moments = [each.get("") or each.get(order) for each in readings]
        if moments and all(moments):
            known = [moment for moment in moments if moment]
            mid_month = any(1 < moment.day.day < 28 for moment in known)
            months = len({moment.day.replace(day=1) for moment in known})
            by_month = (
                all(moment.whole_month for moment in known) or months == len({each.day for each in known}) > 1
            )
            shown.add("monthly" if by_month else "daily" if mid_month or _rhythm(known) else None)
    return shown.pop() if len(shown) == 1 else None


def _span(moments: dict[str, Moment]) -> int:
    return (max(moments.values()).day - min(moments.values()).day).days


def _choose_order(where: str, by_order: dict[str, dict[str, Moment]], cadence: str | None) -> str:
    most = max(map(len, by_order.values()))
    best = [order for order in _ORDERS if len(by_order[order]) == most]
    rhythm = {order: _rhythm(moments.values()) for order, moments in by_order.items()}
    if len(best) > 1 and "ymd" in best and _span(by_order["ymd"]) >= _span(by_order[best[0]]) / 10:
        best.remove("ymd")  # two-digit years seldom come first, unless the dates then lie much closer
    rival = {"mdy": "dmy", "dmy": "mdy"}.get(best[0])
    if rival and rival not in best:
        if strays := by_order[rival].keys() - by_order[best[0]].keys():
            own = min(by_order[best[0]].keys() - by_order[rival].keys())
            raise WellsError(
                f"{where} mixes date orders: {own!r} has the {_ORDERS[best[0]]}, {min(strays)!r} the"
                f" {_ORDERS[rival]}. Correct the file."
            )
        # One mistyped date must not turn a year of months into twelve days of January.
        if rhythm[rival] == "monthly" and not rhythm[best[0]] and most - len(by_order[rival]) <= 2:
            best.append(rival)
            raise _ambiguous(where, by_order, best)
    if all(by_order[order] == by_order[best[0]] for order in best):
        return best[0]
    regular = [order for order in best if rhythm[order] and cadence in (None, rhythm[order])]
    if len(regular) == 1:
        return regular[0]
    raise _ambiguous(where, by_order, regular or best)


def _ambiguous(where: str, by_order: dict[str, dict[str, Moment]], orders: list[str]) -> WellsError:
    first, second = (by_order[order] for order in orders[:2])
    if not (shared := first.keys() & second.keys()):
        return WellsError(
            f"{where} mixes date orders: {min(first)!r} has the {_ORDERS[orders[0]]}, {min(second)!r} the"
            f" {_ORDERS[orders[1]]}. Correct the file."
        )
    text = min(shared, key=lambda each: (first[each] == second[each], each))
    choices = [
        Choice("date_order", order, f"{day.day} {calendar.month_name[day.month]} {day.year}")
        for order in orders
        if text in by_order[order] and (day := by_order[order][text].day)
    ]
    return Question(
        f"{where}: the date {text!r} can be read in two ways.", Choice("date_order", "ORDER"), choices
    )


def cadence_question(text: str, daily: str, monthly: str) -> Question:
    choices = [Choice("cadence", "daily", daily), Choice("cadence", "monthly", monthly)]
    return Question(text, Choice("cadence", "CADENCE"), choices)


def _from_numbers(
    where: str, numbers: dict[str, float], cadence: str | None, start: str | None
) -> DateColumn:
    middle = sorted(numbers.values())[len(numbers) // 2]
    if middle >= _EXCEL_DAYS[0]:
        return DateColumn(_excel_days(numbers), "Excel day numbers")
    if not start and all(1900 <= each <= 2100 and each.is_integer() for each in numbers.values()):
        raise unsupported(where, "yearly (if these are day numbers, give --start)")
    if cadence is None:
        text = f"{where} has numbers for dates, such as {min(numbers)!r}."
        raise cadence_question(text, "they count days", "they count months")
    first = date.fromisoformat(start or COUNTER_START)
    # With --start, the count may begin at 0 or 1; without, a later file must land on the same days.
    zero = 0 if start and min(numbers.values()) < 1 else 1
    limit = _EXCEL_DAYS[0] if cadence == "daily" else 700
    counts = {text: each - zero for text, each in numbers.items() if each < limit}
    if cadence == "daily":
        return DateColumn(
            {text: _after(first, each) for text, each in counts.items()}, "day numbers", cadence
        )
    months = {text: first.year * 12 + first.month - 1 + int(each // 1) for text, each in counts.items()}
    moments = {text: Moment(date(each // 12, each % 12 + 1, 1), 0, True) for text, each in months.items()}
    return DateColumn(moments, "month numbers", cadence)


def _after(epoch: date, days: float) -> Moment:
    whole, second = divmod(round(days * 86_400), 86_400)
    return Moment(epoch + timedelta(whole), second, timed=bool(second))
