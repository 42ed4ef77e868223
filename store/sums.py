"""Keeping the sums in `wells` in step with production and its marks."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import date

from .catalogue import SUMS
from .database import Connection, column
from .measurements import PHASES, PRESSURES
from .suspects import DOUBTS

_TOTALS = tuple(f"{phase}_total" for phase in PHASES)
_ADDED_UP = ("periods", *_TOTALS, *(f"{phase}_suspect" for phase in PHASES))
_FIRSTS, _LASTS = ([name for name in SUMS if name.startswith(end)] for end in ("first_", "last_"))
_CANCELLED = 1e-6  # a difference under this share of its terms has lost too many digits


def sum_anew(connection: Connection, wells: Collection[int]) -> None:
    """From these wells' whole histories."""
    if not wells:
        return
    ids = ", ".join(map(str, wells))
    own = f"FROM production WHERE well_id BETWEEN {min(wells)} AND {max(wells)} AND well_id IN ({ids})"
    connection.execute(
        f"""
        UPDATE wells SET {", ".join(f"{name} = NULL" for name in SUMS)} WHERE id IN ({ids});
        UPDATE wells SET {", ".join(f"{name} = new.{name}" for name in SUMS)}
        FROM ({_query(own)}) new WHERE id = well_id;
        UPDATE wells SET cadence = NULL WHERE periods IS NULL
        """
    )


@contextmanager
def revising(connection: Connection, since: dict[int, date], ingest: int) -> Iterator[None]:
    """For wells whose records `ingest` changed, and whose marks the block changes, only `since` these days.

    That stretch is summed as it was and as it is, so a day's ingest does not read whole histories.
    """
    if not since:
        yield
        return
    sql = "CREATE TEMP TABLE cuts AS SELECT unnest(?::INTEGER[]) AS well_id, unnest(?::DATE[]) AS cut"
    connection.execute(sql, [[*since], [day.isoformat() for day in since.values()]])
    stretch = f"JOIN cuts USING (well_id) WHERE date >= DATE '{min(since.values())}' AND date >= cut"
    as_it_was = f"""(
        FROM production WHERE import_id <> {ingest:d}
        UNION ALL SELECT * EXCLUDE replaced_by FROM replaced_production WHERE replaced_by = {ingest:d}
    )"""
    connection.execute(f"CREATE TEMP TABLE stale AS {_query(f'FROM {as_it_was} {stretch}')}")
    yield
    revised = {name: f"coalesce(new.{name}, wells.{name})" for name in SUMS}
    revised |= {name: f"if(wells.{name} < cut, wells.{name}, new.{name})" for name in _FIRSTS}
    revised["gauge"] = "coalesce(wells.gauge, new.gauge)"
    for name in _ADDED_UP:
        earlier = f"if(wells.{name} = old.{name}, NULL, wells.{name} - coalesce(old.{name}, 0))"
        revised[name] = f"coalesce({earlier} + new.{name}, {earlier}, new.{name})"
    # Where the stretch does not settle a sum, the well's whole history must.
    unsettled = [
        *(f"old.{name} IS NOT NULL AND new.{name} IS NULL" for name in _LASTS),
        *(f"nullif(wells.{name} - old.{name}, 0) < {_CANCELLED} * old.{name}" for name in _ADDED_UP),
        *(f"old.{name} > 0 AND old.{name} = wells.{name} AND wells.first_date < cut" for name in _TOTALS),
        "old.gauge = wells.gauge AND new.gauge <> old.gauge",
    ]
    connection.execute(
        f"""
        CREATE TEMP TABLE revised AS
        SELECT id, ({" OR ".join(unsettled)}) AS is_unsettled,
            {", ".join(f"{sql} AS {name}" for name, sql in revised.items())}
        FROM ({_query(f"FROM production {stretch}")}) new JOIN cuts USING (well_id)
        LEFT JOIN stale old USING (well_id) JOIN wells ON id = well_id;
        UPDATE wells SET {", ".join(f"{name} = revised.{name}" for name in SUMS)}
        FROM revised WHERE wells.id = revised.id
        """
    )
    sum_anew(connection, column(connection, "SELECT id FROM revised WHERE is_unsettled"))
    connection.execute("DROP TABLE cuts; DROP TABLE stale; DROP TABLE revised")


def _query(source: str) -> str:
    """The gauge is the one read first, so that later data cannot change it; on a tie, the deepest."""
    gauges = ", ".join(f"min(if({name} IS NULL, NULL, date))" for name in reversed(PRESSURES))
    return f"""
        SELECT well_id, min(date) AS first_date, max(date) AS last_date, count(*) AS periods,
            fsum(gas) AS gas_total, fsum(water) AS water_total, fsum(oil) AS oil_total,
            max(if(provisional AND record_in_doubt, date, NULL)) IS NOT DISTINCT FROM max(date)
                AS provisional,
            {list(reversed(PRESSURES))}[list_position(
                [{gauges}], coalesce(least({gauges}), DATE 'epoch'))] AS gauge,
            {", ".join(f"sum(if({each}_in_doubt, {each}, NULL)) AS {each}_suspect" for each in PHASES)},
            min(flow_date) AS first_flow, min(gas_date) AS first_gas,
            max(flow_date) AS last_flow, max(gas_date) AS last_gas, max(oil_date) AS last_oil,
            max(if(coalesce(gas, hours_on) = 0, trusted_date, NULL)) AS last_idle,
            max(if(gas_in_doubt IS NOT TRUE AND (coalesce(gas, water, oil) >= 0 OR hours_on = 0), date, NULL))
                AS last_report,
            max(trusted_date) AS last_record
        FROM (
            SELECT *, if(record_in_doubt, NULL, date) AS trusted_date,
                if(gas > 0 AND gas_in_doubt IS NOT TRUE, date, NULL) AS gas_date,
                if(oil > 0 AND oil_in_doubt IS NOT TRUE, date, NULL) AS oil_date,
                if(water > 0 AND water_in_doubt IS NOT TRUE, date, coalesce(gas_date, oil_date)) AS flow_date
            FROM ({source}) LEFT JOIN {DOUBTS} USING (well_id, date)
        ) GROUP BY well_id
    """
