"""Questions about sheets whose columns leave open what they are."""

from collections import Counter, defaultdict
from itertools import pairwise

from wells.store import events
from wells.store.errors import WellsError
from wells.store.ingest.questions import Choice, Question

from . import asking, date_columns, dates, headers
from .columns import Columns
from .layout import Layout

_ONE_WELL = Choice("well", "NAME", "the file holds one well", to_fill_in=True)
_PRODUCTION = Choice("kind", "production", "each row is a well's day or month")
_ATTRIBUTES = Choice("kind", "attributes", "each row describes a well")


def production(columns: Columns) -> None:
    """Asks where a needed column is missing, or where two could be the date."""
    layout = columns.layout
    if not columns.date_parts:
        raise asking.lacking(columns, "date")
    _refuse_drifting_columns(columns)
    unused = [layout.headers[index] for index in columns.unused]
    dated_by = " ".join(layout.headers[index] for index in columns.date_parts)
    by_year = len(columns.date_parts) == 1 and headers.says(dated_by, "yearly")
    if "quarter" in headers.words(" ".join([dated_by, *unused * by_year])):
        raise dates.unsupported(columns.sheet.name, "quarterly")
    if "well" not in columns and not columns.options.well and "well" not in columns.options.map:
        if columns.sheet.file in ("standard input", "DataFrame") and not layout.title:
            raise asking.lacking(columns, "well", others=(_ONE_WELL,))
        if any(_may_name_wells(layout, index) for index in asking.fitting(columns, "well")):
            raise asking.lacking(columns, "well", others=(_ONE_WELL,) if _dates_are_distinct(columns) else ())
    if not columns.options.kind and _one_row_per_well(columns):
        text = f"{columns.sheet.name} has one row for each well, on scattered dates."
        raise Question(text, Choice("kind", "KIND"), [_ATTRIBUTES, _PRODUCTION])
    lacks_gas = "gas" not in columns and "gas" not in columns.options.map
    if lacks_gas and (any(map(asking.speaks_of_gas, unused)) or not columns.measurements):
        raise asking.lacking(columns, "gas")
    first, *others = columns.candidates.get("date", [0])
    if not all(date_columns.agreeing_orders(layout, first, other) for other in others):
        raise asking.undecided(columns, "date", [first, *others])


def _refuse_drifting_columns(columns: Columns) -> None:
    """In a table copied from a printed page, a value is now under its header, and now beside it."""
    names = columns.layout.headers
    dated = [row for row in columns.layout.sample if any(map(str.isdigit, row[columns.date_parts[0]]))]
    for stray in (index for index, name in enumerate(names) if not name and any(names)):
        for headed in (k for k in range(max(0, stray - 2), min(len(names), stray + 3)) if names[k]):
            places = Counter((bool(row[headed]), bool(row[stray])) for row in dated)
            under, beside = places[True, False], places[False, True]
            if under and beside > 1 and not places[True, True] and under + beside >= 0.8 * len(dated):
                raise WellsError(
                    f"{columns.sheet.name}: its columns drift. The values of {names[headed]!r} are in column"
                    f" {headed + 1} on some rows, and in column {stray + 1} on others."
                    " Line them up, or export a plain table."
                )


def _may_name_wells(layout: Layout, index: int) -> bool:
    varies = len(set(layout.cells(index))) > 1
    return headers.says(layout.headers[index], "like_ids") or (index == 0 and varies)


def _dates_are_distinct(columns: Columns) -> bool:
    days = [tuple(row[index] for index in columns.date_parts) for row in columns.layout.sample]
    return len(set(days)) == len(days)


def _one_row_per_well(columns: Columns) -> bool:
    if "well" not in columns or "date" not in columns:
        return False
    ids, days = columns.sample_ids, columns.layout.cells(columns["date"])
    described = any(columns.layout.is_numeric(k) for k in columns.unused if k not in columns.ids.all)
    return described and len(set(ids)) == len(ids) and len(set(days)) > max(1, len(days) / 2)


def attributes(columns: Columns) -> None:
    """Asks about a table that is no production, yet looks more like a history than like attributes."""
    layout = columns.layout
    if not any(layout.headers):
        raise asking.lacking(columns, "date")
    ids = columns.sample_ids
    row_per_well = len(set(ids)) > 0.8 * len(ids)
    if row_per_well and not columns.date_parts and "gas" not in columns:
        return
    if ids:
        plausible = row_per_well and any(len(set(layout.cells(k))) > 1 for k in columns.date_parts[:1])
        is_history = not row_per_well
    else:
        numeric = sum(map(layout.is_numeric, range(len(layout.headers))))
        dated = any(dates.mostly_dates(layout.cells(index)) for index in range(len(layout.headers)))
        dated |= any({"month", "date"} & set(headers.words(header)) for header in layout.headers)
        produces = "gas" in columns or "water" in columns
        is_history = _steps_through_time(layout) or bool(columns.date_parts and _has_a_rate(layout))
        plausible = not (produces or columns.date_parts or is_history) and numeric >= (8 if dated else 2)
    if not plausible:
        others = [] if is_history else [_ATTRIBUTES]
        if columns.date_parts and not ids and len(asking.fitting(columns, "gas")) > 1:
            others.append(Choice("wide", "gas", "each column is one well's gas"))
        raise asking.lacking(columns, "gas" if columns.date_parts else "date", others=tuple(others))


def no_events(columns: Columns) -> None:
    """A list of events has wells and dates too, and its uplift would pass for gas."""
    layout = columns.layout
    for index, header in enumerate(layout.headers):
        is_kind = {"kind", "event"} & {*headers.words(header)}
        if is_kind and columns.date_parts and all(events.kind_named(row[index]) for row in layout.sample):
            raise WellsError(
                f"{columns.sheet.name} is a list of events. Store it with `wells event --load FILE`,"
                " and keep it out of the folders that you ingest."
            )


def no_forecast(columns: Columns) -> None:
    """A forecast's mean would pass for what the wells made."""
    named = {headers.words(header) for header in columns.layout.headers}
    if columns.is_production and {("gas", "p50"), ("gas", "mean")} <= named:
        raise WellsError(
            f"{columns.sheet.name} is a forecast, not production. Keep it out of the folders that you ingest."
            " To store its means as production all the same, give --kind production."
        )


def _has_a_rate(layout: Layout) -> bool:
    """Whether some header says that its column is a volume per day."""
    return any(headers.stated(header, "gas").unit.is_rate for header in layout.headers)


def _steps_through_time(layout: Layout) -> bool:
    """Whether some column goes on by a day, a month or one count, from each of a well's rows to the next."""
    every = range(len(layout.headers))
    groupings = [
        None,
        *(index for index in every[:4] if len(set(layout.cells(index))) < len(layout.sample) / 2),
    ]
    for index in every:
        cells = layout.cells(index)
        if dates.mostly_dates(cells):
            readings = [
                [each.day.toordinal() for each in dates.interpretations(row[index]).values()]
                for row in layout.sample
            ]
        elif headers.says(layout.headers[index], "time") or (index == 0 and len(every) <= 3):
            readings = [[int(row[index])] if row[index].isdecimal() else [] for row in layout.sample]
        else:
            continue
        if any(_is_regular(layout, readings, grouping) for grouping in groupings):
            return True
    return False


def _is_regular(layout: Layout, readings: list[list[int]], grouping: int | None) -> bool:
    """`readings` has, for each row, the days that its cell could mean."""
    series = defaultdict(list)
    for row, days in zip(layout.sample, readings, strict=True):
        series["" if grouping is None else row[grouping]].append(days)
    steps = [
        any(abs(later - earlier) in (1, 28, 29, 30, 31) for earlier in before for later in after)
        for own in series.values()
        for before, after in pairwise(own)
    ]
    return len(steps) >= 4 and sum(steps) >= 0.8 * len(steps)
