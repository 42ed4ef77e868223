"""Checks of incoming production against the wells' own past."""

import math
import statistics
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from wells.store.database import Connection, rows, value
from wells.store.ingest.questions import Choice, Question, unit_question
from wells.store.ingest.recognising import dates
from wells.store.ingest.validating.staging import Staging
from wells.store.table import counted

# Ratios between units that are easily mixed up.
_UNIT_RATIOS = {"gas": (10, 28.3, 35.3, 353, 1e3, 1e4, 28_317, 35_315, 1e6), "water": (6.29, 42, 1e3)}
_NEAR = math.log(1.35)
_RECENT = "if(monthly, 200, 21)"  # days
_SAMPLE = 500  # wells, which are enough to see them all do the same
_CONTRADICTS = 0.2  # a restatement seldom changes most periods by more than this share
_MIDWAY = math.sqrt(30)  # between the size of a day and that of a month


class OtherWells(Exception):
    """Ids were taken for these wells, and are others'. The files must be matched anew."""

    def __init__(self, wells: set[int]) -> None:
        self.wells = wells


def ask_about_unsure_matches(staging: Staging, answers: Sequence[str | None]) -> None:
    """Where nothing confirms that an id is a known well, its gas must not contradict that well's.

    `answers` has each sheet's --namesake.
    """
    if not (unsure := staging.register.unsure):
        return
    staging.table(
        "unsure",
        well_id=("INTEGER", list(unsure)),
        sheet=("INTEGER", [each.sheet for each in unsure.values()]),
        needed=("INTEGER", [each.periods for each in unsure.values()]),
    )
    sql = f"""
        SELECT well_id, new.sheet, min(date), arg_min(new.gas, date), arg_min(old.gas, date)
        FROM incoming new JOIN unsure USING (well_id, sheet) JOIN (
            SELECT well_id, date, gas, -1 AS sheet FROM production WHERE NOT provisional
            UNION ALL SELECT well_id, date, gas, sheet FROM incoming WHERE second IS NULL
        ) old USING (well_id, date)
        WHERE old.sheet < new.sheet AND new.gas + old.gas > 0 AND coalesce(new.second, 0) = 0
        GROUP BY well_id, new.sheet, needed
        HAVING count(*) FILTER (abs(new.gas - old.gas) > {_CONTRADICTS} * greatest(new.gas, old.gas))
            >= greatest(needed, count(*) * 0.51)
        ORDER BY ALL
    """
    found = rows(staging.connection, sql)
    for well, sheet, day, new, old in (row for row in found if answers[row[1]] is None):
        stored = staging.register.names[well]
        raise Question(
            f"{staging.summaries[sheet].file}: {unsure[well].name!r} may be the known well {stored!r},"
            f" but its gas differs: {new:,.10g} against {old:,.10g} on {day}."
            + (f" So it is with {len(found) - 1:,} more." if len(found) > 1 else ""),
            Choice("namesake", "WHICH"),
            [
                Choice("namesake", "other", "it is another well"),
                Choice("namesake", "same", "it corrects that well"),
            ],
            sheet,
        )
    if others := {well for well, sheet, *_ in found if answers[sheet] == "other"}:
        raise OtherWells(others)


def ask_about_assumed_cadence(staging: Staging) -> None:
    """One date on a month's edge takes its well's stored cadence only if its gas bears that out."""
    if not staging.cadence_assumed:
        return
    earliest = value(staging.connection, f"SELECT min(date - {_RECENT}) FROM incoming")
    rates = [sheet for sheet, fields in staging.averaged.items() if "gas" in fields]
    sql = f"""
        WITH assumed AS (
            FROM incoming WHERE well_id IN ({", ".join(map(str, sorted(staging.cadence_assumed)[:_SAMPLE]))})
        ), compared AS (
            SELECT sheet, monthly, assumed.date, assumed.gas / median(nullif(old.gas, 0)) AS ratio,
                bool_or(old.date = assumed.date AND old.gas <> assumed.gas
                    AND NOT old.provisional) AS replaces
            FROM assumed JOIN production old USING (well_id) WHERE abs(old.date - assumed.date) <= {_RECENT}
                AND old.date >= ?
            GROUP BY sheet, monthly, well_id, assumed.date, assumed.gas
        )
        SELECT sheet, monthly, min(date), median(nullif(ratio, 0)), bool_or(replaces) FROM compared
        GROUP BY ALL
    """
    for sheet, monthly, day, ratio, replaces in rows(staging.connection, sql, earliest):
        if ratio is None or sheet in rates:  # a rate is the same size for a day and for a month
            doubtful = monthly and replaces
        else:
            doubtful = ratio < 1 / _MIDWAY if monthly else ratio > _MIDWAY
        if doubtful:
            stored, other = ("monthly", "one day") if monthly else ("daily", "a whole month")
            question = dates.cadence_question(
                f"{staging.summaries[sheet].file} has one date, in {day:%B %Y}, for wells that are stored"
                f" {stored}, and its gas may be that of {other}.",
                "it is one day, and is set aside" if monthly else "it is one day",
                "it is the whole month" if monthly else "it is the whole month, and is set aside",
            )
            question.sheet = sheet
            raise question


class _Comparison(NamedTuple):
    """Of one well's incoming periods with its stored ones."""

    periods: int
    sheet: int
    ratios: dict[str, float | None]  # by field


def ask_about_unit_jump(staging: Staging, has_parts: bool) -> None:
    """Compares each known well's first incoming periods with the stored ones around them."""
    connection = staging.connection
    if not rows(connection, "FROM arriving WHERE is_known LIMIT 1"):
        return
    # A day that is only now being completed says nothing of a well's level.
    stored = "(FROM production ANTI JOIN new_parts USING (well_id, date))" if has_parts else "production"
    typical = ", ".join(f"median(nullif({field}, 0)) AS {field}" for field in _UNIT_RATIOS)
    sql = f"""
        WITH start AS (
            SELECT well_id, monthly, least(greatest(min(date), first_date), last_date) AS day,
                min(date) AS first_new
            FROM incoming JOIN wells ON id = well_id WHERE cadence IS NOT NULL
            GROUP BY well_id, monthly, first_date, last_date ORDER BY hash(well_id) LIMIT {_SAMPLE}
        ), new AS (
            SELECT well_id, count(*) AS periods, max(sheet) AS sheet, {typical}
            FROM incoming JOIN start USING (well_id, monthly)
            WHERE date BETWEEN day - {_RECENT} AND greatest(day, first_new) + {_RECENT} AND NOT provisional
            GROUP BY well_id
        ), old AS (
            SELECT well_id, {typical} FROM {stored} JOIN start USING (well_id)
            WHERE date >= (SELECT min(day - {_RECENT}) FROM start) AND abs(date - day) <= {_RECENT}
                AND NOT provisional
            GROUP BY well_id
        )
        SELECT periods, new.gas / old.gas, new.water / old.water, sheet FROM new JOIN old USING (well_id)
    """
    found = [
        _Comparison(periods, sheet, {"gas": gas, "water": water})
        for periods, gas, water, sheet in rows(connection, sql)
    ]
    for field, ratios in _UNIT_RATIOS.items():
        jumps = [math.log(ratio) for each in found if (ratio := each.ratios[field])]
        if not jumps:
            continue
        middle = statistics.median(jumps)
        together = sum(abs(jump - middle) < math.log(2) for jump in jumps) >= 0.75 * len(jumps)
        # One or two wells do fall tenfold for a day, so they need a larger jump or more periods.
        if len(jumps) < 3 and max(each.periods for each in found) < 3:
            together &= abs(middle) > math.log(700)
        elif len(jumps) < 3:
            together &= abs(middle) > math.log(20)
        like_a_unit = any(abs(abs(middle) - math.log(ratio)) < _NEAR for ratio in ratios)
        if together and (like_a_unit or abs(middle) > math.log(500)):
            size, way = math.exp(abs(middle)), "higher" if middle > 0 else "lower"
            sheet = statistics.mode(each.sheet for each in found)
            text = (
                f"{staging.summaries[sheet].file}: {field} is about {size:,.3g} times {way} than stored, for"
                f" {counted(len(jumps), 'known well')}. That looks like another unit."
            )
            question = unit_question(text, field, [Choice("confirm_jump", meaning="the change is real")])
            question.sheet = sheet
            raise question


def mark_provisional(connection: Connection) -> None:
    """Marks the current period, empty ones to come, and a last one in which nearly all wells fall alike."""
    current = "if(monthly, date_trunc('month', $1)::DATE, $1)"
    sql = f"SELECT 1 FROM incoming WHERE date >= date_trunc('month', $1)::DATE AND date >= {current} LIMIT 1"
    if rows(connection, sql, date.today()):
        # Zeros that run on past today were filled in ahead, from wherever the real records stop.
        connection.execute(
            f"""
            UPDATE incoming SET provisional = true WHERE date = {current} OR coalesce(gas, 0) = 0
                AND well_id IN (SELECT well_id FROM incoming WHERE date > {current} AND coalesce(gas, 0) = 0)
                AND date > (
                    SELECT coalesce(max(date), $1 - 1) FROM incoming real
                    WHERE real.gas > 0 AND real.monthly = incoming.monthly AND real.date <= $1)
            """,
            [date.today()],
        )
    for monthly, last in rows(connection, "SELECT monthly, max(date) FROM incoming GROUP BY monthly"):
        # A fall that the period before already showed is real.
        sql = """
            WITH before AS (
                SELECT well_id, least(median(gas), arg_max(gas, date)) AS gas FROM (
                    SELECT well_id, date, gas FROM incoming WHERE monthly = $1
                    UNION ALL SELECT well_id, date, gas FROM production
                ) WHERE date < $2 AND date >= $2 - if($1, 95, 5) AND gas > 0 GROUP BY well_id
            )
            SELECT count(*) >= 3 AND quantile_cont(incoming.gas / before.gas, 0.85) < 0.7
            FROM incoming JOIN before USING (well_id) WHERE date = $2 AND monthly = $1 AND incoming.gas > 0
        """
        if value(connection, sql, monthly, last):
            # A period that is already stored is being sent again as its sender's last word.
            update = """
                UPDATE incoming SET provisional = true WHERE date = $1 AND monthly = $2 AND well_id NOT IN (
                    SELECT well_id FROM production old JOIN incoming new USING (well_id, date)
                    WHERE date = $1 AND new.gas = old.gas)
            """
            connection.execute(update, [last, monthly])
