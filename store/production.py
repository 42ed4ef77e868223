"""Reading stored production into arrays."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from typing import Protocol

import numpy as np

from . import units
from .cadences import CADENCES, DAILY, Cadence
from .catalogue import Producer
from .database import Connection
from .histories import Array, Histories
from .measurements import MEASUREMENTS, PHASES
from .suspects import WHOLE_RECORD

MODEL_SERIES = (*PHASES, "uptime", "pressure")
_PERIODS_AT_ONCE = 1_000_000


class _Sized(Protocol):
    @property
    def cadence(self) -> Cadence: ...
    @property
    def periods(self) -> int: ...


def batches[W: _Sized](wells: Sequence[W], extra: int = 0, recent: bool = False) -> Iterator[list[W]]:
    """Wells of one cadence, in groups small enough to keep memory flat on any field.

    `extra` is the room that each well needs besides its history, counted in periods. With `recent`,
    little more of a history is read than the near term remembers.
    """
    for cadence in CADENCES.values():
        batch: list[W] = []
        periods, most = 0, cadence.learning.memory if recent else _PERIODS_AT_ONCE
        for well in (each for each in wells if each.cadence is cadence):
            batch.append(well)
            if (periods := periods + min(well.periods, most) + extra) >= _PERIODS_AT_ONCE:
                yield batch
                batch, periods = [], 0
        if batch:
            yield batch


def period_number(cadence: Cadence) -> str:
    """SQL for the days or months since 1970, as NumPy counts them."""
    number = "date - DATE 'epoch'" if cadence is DAILY else "(year(date) - 1970) * 12 + month(date) - 1"
    return f"({number})::INTEGER"


def of_wells(ids: Iterable[int]) -> str:
    """SQL for the rows of these wells. The range lets DuckDB skip the blocks of other wells."""
    ids = sorted(ids)
    between = f"well_id BETWEEN {ids[0]:d} AND {ids[-1]:d}"
    return between if len(ids) == ids[-1] - ids[0] + 1 else f"{between} AND well_id IN (SELECT unnest({ids}))"


class _Layout:
    """Where each stored row of some wells belongs in their histories."""

    def __init__(self, wells: Sequence[Producer], since: Sequence[date]) -> None:
        kind, ids = wells[0].cadence.dtype, [well.id for well in wells]
        firsts = [
            min(max(w.first_flow or w.origin, day), w.origin) for w, day in zip(wells, since, strict=True)
        ]
        self.first = np.array(firsts, kind)
        lengths = (np.array([well.origin for well in wells], kind) - self.first).astype(int) + 1
        self.bounds = np.concatenate([[0], np.cumsum(lengths)])
        self._by_id = np.zeros((3, max(ids) + 1), np.int32)
        self._by_id[:, ids] = self.bounds[:-1] - self.first.astype(int), self.bounds[:-1], self.bounds[1:]

    def positions(self, rows: dict[str, Array]) -> Array:
        """Rows outside their well's history go to a spare last position."""
        ids = rows["well_id"].astype(np.intp)
        places, start, stop = (each.take(ids) for each in self._by_id)
        places += rows["period"]
        places[(places < start) | (places >= stop)] = self.bounds[-1]
        return np.asarray(places, np.intp)


def histories(
    connection: Connection,
    wells: Sequence[Producer],
    series: Sequence[str] = MODEL_SERIES,
    stand_ins: bool = False,
    today: date | None = None,
    since: date | Sequence[date] = date.min,
) -> Histories:
    """Wells of one cadence, each from its first flow, or from the period of `since`, to its origin.

    Suspect readings count as not reported, but for a suspect liquid volume the one before it stands in.
    With `stand_ins`, that holds for every suspect volume.
    """
    since = [since] * len(wells) if isinstance(since, date) else since
    layout, marks = _Layout(wells, since), _marks(connection, wells)
    fetched = _fetch(connection, wells, series, since)
    bounds, places, marked = layout.bounds, layout.positions(fetched), layout.positions(marks)
    whole = (marks["field"] == "gas") | (marks["field"] == WHOLE_RECORD)
    unfilled = {*bounds.tolist(), *(() if stand_ins else marked[whole].tolist())}

    def laid_out(name: str) -> Array:
        values = np.full(bounds[-1] + 1, np.nan)
        if name in fetched:
            values[places] = fetched[name]
        own = marks["of_gauge"] if name == "pressure" else marks["field"] == name
        # The network would take water or time on without gas for downtime, and gas without water for dry.
        values[marked[whole | own]] = np.nan
        for place in sorted(set(marked[whole | own].tolist()) - unfilled) if name in PHASES else ():
            values[place] = values[place - 1]
        return values[:-1]

    present = list(dict.fromkeys([*PHASES, *(name for name in series if name in fetched)]))
    with ThreadPoolExecutor(2) as pool:
        laid = dict(zip(present, pool.map(laid_out, present), strict=True))
    names = [well.name for well in wells]
    ended = np.array([well.days_ended(today) for well in wells])
    return Histories(wells[0].cadence, names, layout.first, bounds, laid, ended)


def _marks(connection: Connection, wells: Sequence[Producer]) -> dict[str, Array]:
    """A well with nothing but suspect records is believed, since they are all there is."""
    sql = f"""
        SELECT well_id, {period_number(wells[0].cadence)} AS period, field,
            field IS NOT DISTINCT FROM gauge AS of_gauge
        FROM suspects JOIN wells ON id = well_id
        WHERE NOT confirmed AND last_record IS NOT NULL AND {of_wells(well.id for well in wells)}
    """
    return dict(connection.execute(sql).fetchnumpy())


def _fetch(
    connection: Connection, wells: Sequence[Producer], names: Sequence[str], since: Sequence[date]
) -> dict[str, Array]:
    present = units.stored(connection).keys()
    expressions = {name: name for name in present}
    if "hours_on" in present:
        expressions["uptime"] = "hours_on / 24" + (
            "" if wells[0].cadence is DAILY else " / day(last_day(date))"
        )
        for phase in {"gas", *present} & {*PHASES}:
            # Regulators leave idle periods blank.
            expressions[phase] = f"coalesce({phase}, if(hours_on = 0, 0, NULL))"
    if gauges := {well.gauge for well in wells if well.gauge in MEASUREMENTS}:
        # The wells of a field nearly always share one gauge, which needs no test on each row.
        cases = " ".join(
            f"WHEN well_id IN ({', '.join(str(well.id) for well in wells if well.gauge == gauge)})"
            f" THEN {gauge}"
            for gauge in gauges
        )
        expressions["pressure"] = f"CASE {cases} END" if len(gauges) > 1 else str(gauges.pop())
    selected = "".join(
        f", coalesce({expressions[name]}, 'nan'::DOUBLE) AS {name}" for name in names if name in expressions
    )
    # The few wells that must be read from further back are asked for apart, so that the others are not.
    usual = sorted(since)[len(since) // 4]
    stretches = [f"{of_wells(well.id for well in wells)} AND date >= DATE '{usual}'"]
    if early := [well.id for well, day in zip(wells, since, strict=True) if day < usual]:
        stretches.append(f"{of_wells(early)} AND date >= DATE '{min(since)}' AND date < DATE '{usual}'")
    sql = " UNION ALL ".join(
        f"SELECT well_id, {period_number(wells[0].cadence)} AS period {selected} FROM production WHERE {each}"
        for each in stretches
    )
    return dict(connection.execute(sql).fetchnumpy())


def stored_records(connection: Connection, well: Producer) -> dict[str, Array]:
    """Everything stored of one well, by date: its measurements, and in `suspect` any reasons for doubt."""
    reported = {*units.phases(stored := units.stored(connection)), *stored}
    present = [name for name in MEASUREMENTS if name in reported]
    sql = f"""
        SELECT date, {", ".join(f"coalesce({name}, 'nan'::DOUBLE) AS {name}" for name in present)},
            coalesce(reasons, '') AS suspect
        FROM production LEFT JOIN (
            SELECT date, string_agg(if(field = '{WHOLE_RECORD}', reason, field || ': ' || reason), '; '
                ORDER BY field) AS reasons
            FROM suspects WHERE well_id = $1 AND NOT confirmed GROUP BY date
        ) USING (date) WHERE well_id = $1 ORDER BY date
    """
    fetched = dict(connection.execute(sql, [well.id]).fetchnumpy())
    return fetched | {"date": fetched["date"].astype("datetime64[D]")}
