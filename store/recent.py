"""Each well's recent production in brief, without suspect readings."""

from collections.abc import Sequence
from datetime import date

from msgspec import Struct

from .cadences import DAILY, MONTHLY, Cadence
from .catalogue import Producer
from .database import Connection, column, rows
from .measurements import PHASES
from .suspects import DOUBTS

STEPS = 24


class Recent(Struct, frozen=True):
    """Mean volumes per period in the last STEPS steps, oldest first; None where not reported."""

    gas: list[float | None] = []
    flowing_gas: list[float | None] = []  # per day, over the periods that had gas
    latest: dict[str, float | None] = {}  # by phase


NOTHING = Recent()


def recent(connection: Connection, wells: Sequence[Producer]) -> dict[int, Recent]:
    """By well id. The latest volume is the newest reading of the last step, or of the last two months."""
    if not (ids := [well.id for well in wells]):
        return {}
    latest = ", ".join(
        f"arg_max({phase}, if(back <= monthly::INTEGER, date, NULL)) AS {phase}_latest" for phase in PHASES
    )
    sql = f"""
        WITH span AS (
            SELECT id AS well_id, coalesce(last_report, first_date) AS reported,
                cadence = 'monthly' AS monthly,
                reported - if(monthly, {int(MONTHLY.days * (STEPS - 0.5))}, {DAILY.step * STEPS - 1}) AS start
            FROM wells WHERE id IN (SELECT unnest({ids}))
        ), trusted AS (
            SELECT well_id, date, monthly,
                if(monthly, round((reported - date) / {MONTHLY.days}), (reported - date) // {DAILY.step})
                    ::TINYINT AS back,
                if(gas_in_doubt, NULL, coalesce(gas, if(hours_on = 0, 0, NULL))) AS gas,
                if(monthly, day(last_day(date)), 1) AS days,
                if(water_in_doubt, NULL, water) AS water, if(oil_in_doubt, NULL, oil) AS oil
            FROM production JOIN span USING (well_id) LEFT JOIN {DOUBTS} USING (well_id, date)
            WHERE date BETWEEN start AND reported AND production.well_id BETWEEN {min(ids)} AND {max(ids)}
        ), steps AS (
            SELECT well_id, back, avg(gas)::FLOAT AS mean, avg(nullif(gas, 0) / days)::FLOAT AS flowing,
                {latest}
            FROM trusted GROUP BY well_id, back
        )
        SELECT well_id, list(back), list(mean), list(flowing),
            {", ".join(f"arg_min({phase}_latest, back)" for phase in PHASES)}
        FROM steps GROUP BY well_id
    """
    return {
        well: Recent(_in_order(back, gas), _in_order(back, flowing), dict(zip(PHASES, last, strict=True)))
        for well, back, gas, flowing, *last in rows(connection, sql)
    }


def usual_uptime(connection: Connection, cadence: Cadence, since: date) -> float | None:
    """The share of a period for which the field's typical flowing well has been on."""
    days = "1" if cadence is DAILY else "day(last_day(date))"
    sql = f"""
        SELECT median(hours_on / 24 / {days}) FROM production
        WHERE date >= ? AND gas > 0 AND hours_on > 0 AND well_id IN (SELECT id FROM wells WHERE cadence = ?)
    """
    return column(connection, sql, since, cadence.name)[0]


def _in_order(back: list[int], values: list[float | None]) -> list[float | None]:
    return list(map(dict(zip(back, values, strict=True)).get, range(max(back), -1, -1)))
