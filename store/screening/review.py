"""Bringing the marks and the wells' sums up to date with changed production."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta
from itertools import pairwise

import numpy as np
from msgspec import Struct

from wells.store import production, sums, suspects, units
from wells.store.cadences import CADENCES, MONTHLY, Cadence
from wells.store.database import Connection, column, rows
from wells.store.histories import Array
from wells.store.measurements import PRESSURES
from wells.store.suspects import WHOLE_RECORD, Mark

from . import rules
from .records import Records

_ROWS_AT_ONCE = 250_000
_LATELY = timedelta(400)  # a well that changed further back is read whole, so that the others need not be


class _Change(Struct, frozen=True):
    well_id: int
    cadence: Cadence
    since: date  # the first period that changed
    added: int
    known: int  # periods before the change
    known_from: date | None
    known_to: date | None


class _Stretch(Struct, frozen=True):
    """The part of a well's history that is read, and the part of that which is judged anew."""

    well_id: int
    cadence: Cadence
    periods: int  # at most
    read_from: date = date.min
    judged_from: date = date.min

    @classmethod
    def whole(cls, change: _Change) -> _Stretch:
        return cls(change.well_id, change.cadence, change.known + change.added)

    @classmethod
    def end(cls, change: _Change) -> _Stretch | None:
        """From shortly before the change; None if there is no more than that."""
        cadence = change.cadence
        judged_from = cadence.before(change.since, cadence.screening.neighbours)
        read_from = cadence.before(judged_from, cadence.screening.memory)
        if not (change.known_from and change.known_to and change.known_from < read_from):
            return None
        periods = change.added + max(0, cadence.periods_between(read_from, change.known_to) + 1)
        return cls(change.well_id, cadence, periods, read_from, judged_from)


def review(connection: Connection, changed: str, ingest: int | None = None) -> list[Mark]:
    """Returns the new marks. The query `changed` gives (well id, first changed date, rows added).

    `ingest` numbers the rows that were added, so that their wells' earlier rows need no rereading.
    """
    sql = f"""
        SELECT id, cadence, since, added, coalesce(periods, 0), first_date, last_date
        FROM ({changed}) changed(id, since, added) JOIN wells USING (id) WHERE cadence IS NOT NULL ORDER BY id
    """
    changes = [_Change(well, CADENCES[cadence], *rest) for well, cadence, *rest in rows(connection, sql)]
    found, judged_from = _screen(connection, [end for each in changes if (end := _Stretch.end(each))])
    rest = [_Stretch.whole(each) for each in changes if each.well_id not in judged_from]
    found |= _screen(connection, rest)[0]
    judged_from |= {each.well_id: date.min for each in rest}
    before = {
        mark for mark in suspects.marks(connection) if mark.date >= judged_from.get(mark.well_id, date.max)
    }
    since = {each.well_id: each.since for each in changes}
    for mark in before ^ found:
        if mark.field not in PRESSURES:  # which no sum reads
            since[mark.well_id] = min(since[mark.well_id], mark.date)
    known = {each.well_id for each in changes if each.known and ingest}
    newest = max(since.values(), default=date.min)
    lately = {well: day for well, day in since.items() if well in known and newest - day < _LATELY}
    with sums.revising(connection, lately, ingest or 0):
        suspects.replace(connection, before - found, found - before)
    sums.sum_anew(connection, since.keys() - lately.keys())
    return sorted(found - before)


def review_all(connection: Connection) -> None:
    connection.execute("UPDATE wells SET first_date = NULL")  # so that no well passes for known
    review(connection, "SELECT id, last_date, 0 FROM wells")


def _screen(connection: Connection, stretches: list[_Stretch]) -> tuple[set[Mark], dict[int, date]]:
    """The marks, and from when they hold for each well. A well whose stretch is too thin is in neither."""
    found: set[Mark] = set()
    judged_from: dict[int, date] = {}
    for batch in production.batches(stretches):
        ids, starts = np.array([each.well_id for each in batch]), [each.judged_from for each in batch]
        first_judged = np.array(starts, batch[0].cadence.dtype).astype(int)
        parts = [*_records(connection, batch)]
        with ThreadPoolExecutor(2) as pool:
            marked = pool.map(lambda records: [*_marks(records)], parts)
        for records, marks in zip(parts, marked, strict=True):
            whole = batch[0].read_from == date.min
            present = np.searchsorted(ids, records.well[records.starts])
            enough = present if whole else np.flatnonzero(~_too_thin(records, ids, first_judged))
            judged_from |= {batch[k].well_id: starts[k] for k in enough.tolist()}
            found.update(mark for mark in marks if mark.date >= judged_from.get(mark.well_id, date.max))
    return found, judged_from


def _records(connection: Connection, batch: list[_Stretch]) -> Iterator[Records]:
    """Of whole wells, in parts that fit the processor's cache."""
    cadence = batch[0].cadence
    ids = [each.well_id for each in batch]
    starts = [each.read_from for each in batch]
    wanted = {*rules.SCREENED, *(["hours_on"] if cadence is MONTHLY else [])}
    fields = [name for name in units.stored(connection) if name in wanted]
    selected = "".join(f", coalesce({name}, 'nan'::DOUBLE) AS {name}" for name in fields)
    sql = f"""
        SELECT well_id, {production.period_number(cadence)} AS period, provisional {selected} FROM production
        WHERE {production.of_wells(ids)} AND date >= ?
    """
    parameters: list[object] = [min(starts)]
    if len(set(starts)) > 1:
        sql += "AND date >= (SELECT day FROM (SELECT unnest(?) AS id, unnest(?) AS day) WHERE id = well_id)"
        parameters += [ids, starts]
    fetched = dict(connection.execute(sql, parameters).fetchnumpy())
    place = (fetched["well_id"].astype(np.int64) << 32) + fetched["period"]
    order = np.argsort(place, kind="stable") if (place[1:] < place[:-1]).any() else None
    wells = fetched["well_id"] if order is None else fetched["well_id"].take(order)
    cuts = sorted({*np.searchsorted(wells, wells[::_ROWS_AT_ONCE]).tolist(), len(wells)})
    for start, stop in pairwise(cuts):
        chosen = slice(start, stop) if order is None else order[start:stop]
        part = {name: values[chosen] for name, values in fetched.items()}
        yield Records(cadence, part.pop("well_id"), part.pop("period"), part.pop("provisional"), part)


def _too_thin(records: Records, ids: Array, judged_from: Array) -> Array:
    """For each well, whether a rule might look further back than its records here reach."""
    screening, well = records.cadence.screening, np.searchsorted(ids, records.well)
    final, earlier = ~records.provisional, records.period < judged_from[well]

    def count(mask: Array) -> Array:
        return np.bincount(well[mask], minlength=len(ids))

    thin = count(final & earlier) < screening.neighbours + screening.enough_after_gap
    gaps = (np.diff(records.period[final]) > screening.gap) & (np.diff(well[final]) == 0)
    thin[well[final][1:][gaps]] = True
    if "gas" in records.values:  # the one field whose neighbours may lie any way back
        flowing = final & (records.values["gas"] > 0)
        known = count(flowing & earlier & ~rules.is_code(records.values["gas"]))
        thin |= (count(flowing & ~earlier) > 0) & (known < screening.neighbours)
    return np.asarray(thin)


def _marks(records: Records) -> Iterator[Mark]:
    for doubt in rules.doubts(records):
        shown = records.values.get("gas" if doubt.field == WHOLE_RECORD else doubt.field)
        values = np.full(len(doubt.rows), np.nan) if shown is None else shown[doubt.rows]
        days = records.period[doubt.rows].astype(records.cadence.dtype).astype("datetime64[D]")
        for well, day, value in zip(
            records.well[doubt.rows].tolist(), days.tolist(), values.tolist(), strict=True
        ):
            yield Mark(well, day, doubt.field, doubt.reason, None if np.isnan(value) else value)


def look_back(connection: Connection, as_of: date) -> None:
    """Make this connection see the database as if its production had ended on `as_of`.

    Temporary tables hide stored ones of the same name, and nothing is written to the file.
    """
    day = f"DATE '{as_of.isoformat()}'"
    whole_months = ""
    if monthly := column(connection, "SELECT id FROM wells WHERE cadence = 'monthly'"):
        whole_months = f"AND (date < date_trunc('month', {day} + 1) OR NOT ({production.of_wells(monthly)}))"
    connection.execute(
        f"""
        CREATE TEMP VIEW production AS FROM store.production WHERE date <= {day} {whole_months};
        CREATE TEMP TABLE wells AS FROM store.wells;
        CREATE TEMP TABLE suspects AS FROM store.suspects
        """
    )
    cut = f"if(cadence = 'daily', {day} + 1, date_trunc('month', {day} + 1)::DATE)"
    review(connection, f"SELECT id, {cut}, 0 FROM wells WHERE last_date >= {cut}")
