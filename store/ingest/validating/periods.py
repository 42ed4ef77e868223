"""A sheet's typed rows, combined into one record for each well and period, in the database's units."""

from wells.store import units
from wells.store.database import rows, value
from wells.store.ingest.questions import Choice, Question, unit_question
from wells.store.ingest.recognising import asking, headers
from wells.store.ingest.recognising.columns import Columns
from wells.store.ingest.recognising.products import LEFT_OUT
from wells.store.measurements import MEASUREMENTS, PHASES, PRESSURES
from wells.store.table import counted
from wells.store.units import Unit

from . import repeats
from .staging import Staging

_DAYS = "if(monthly, day(last_day(date)), 1)"
_SHARES = ("percent", "fraction")  # units of time on


class Periods:
    """Reads the view `parsed`, and adds to `incoming`. A day's readings stay apart, by `second`."""

    def __init__(self, staging: Staging, columns: Columns, stated: dict[str, Unit]) -> None:
        self.staging, self.columns, self.units = staging, columns, stated
        self.connection, self.where = staging.connection, columns.sheet.name

    def insert(self, monthly: list[int], wells: int) -> None:
        self._define_periods(monthly, wells)
        for field in (each for each in PHASES if each in self.units):
            self._refuse_cumulative(field)
            self._ask_about_average(field, bool(monthly))
        runs_on = any(headers.says(self.columns.header(field), "so_far_today") for field in self.units)
        repeated = repeats.resolve(self.staging, self.columns, runs_on)
        self._insert(repeated, runs_on)
        self.staging.unload()
        sql = f"SELECT count(*) FROM incoming WHERE sheet = {self.staging.sheet_number} AND rows > 1"
        if repeated and LEFT_OUT not in self.columns and (combined := value(self.connection, sql)):
            self.staging.notes.append(
                f"{self.where}: {counted(combined, 'period')} had several rows, which were combined."
                " A later file replaces such a period as a whole."
            )

    def _define_periods(self, monthly: list[int], wells: int) -> None:
        is_monthly = str(bool(monthly))
        if 0 < len(monthly) < wells:
            is_monthly = f"well IN ({', '.join(map(str, monthly))})"
        self.connection.execute(
            f"""
            CREATE OR REPLACE TEMP VIEW good AS
            SELECT *, {is_monthly} AS monthly, if(monthly, date_trunc('month', day)::DATE, day) AS date
            FROM parsed WHERE problem IS NULL
            """
        )

    def _refuse_cumulative(self, field: str) -> None:
        """ "Total gas" is a day's gas in some files, and a running total in others."""
        header, mapped = self.columns.header(field), field in self.columns.options.map
        says_so = headers.says(header, "cumulative") and not headers.says(header, "so_far_today")
        if not says_so and (mapped or "total" not in headers.words(header)):
            return
        sql = f"""
            SELECT count(*) FILTER (rise > 0), count(*) FILTER (rise < 0) FROM (
                SELECT {field} - lag({field}) OVER (PARTITION BY well ORDER BY day, second) AS rise FROM good
            )
        """
        rises, falls = rows(self.connection, sql)[0]
        if rises < (1 if says_so else 8) or falls > rises // 100:
            return
        label = self.columns.layout.label(self.columns[field])
        text = f"{self.where}: {label!r} only rises, like a cumulative. Name a column of volumes."
        choices = [asking.choice(self.columns, field, k) for k in asking.fitting(self.columns, field)[:5]]
        if not says_so:
            choices.append(Choice("map", f"{field}={label}", "it is no cumulative"))
        raise Question(text, Choice("map", f"{field}=COLUMN"), choices)

    def _ask_about_average(self, field: str, monthly: bool) -> None:
        header, unit = self.columns.header(field), self.units[field]
        is_settled = unit.per != "period" or "/" in self.columns.options.unit.get(field, "")
        if monthly and not is_settled and headers.says(header, "average"):
            name = unit.name.replace(" ", "-")
            senses = {
                "d": "a rate per calendar day",
                "producing-day": "per day on",
                "month": "the month's volume",
            }
            choices = [Choice("unit", f"{field}={name}/{per}", sense) for per, sense in senses.items()]
            text = f"{self.where}: {header!r} is an average, on monthly rows."
            raise Question(text, Choice("unit", f"{field}=UNIT/PERIOD"), choices)

    def _hours(self) -> str:
        """SQL for time on in hours. An unstated unit shows in the column's largest values."""
        unit = self.units["hours_on"]
        if unit.name == units.AS_REPORTED:
            sql = """
                SELECT quantile_disc(hours_on, 0.98), bool_or(monthly), count(*) FROM good WHERE hours_on > 0
            """
            high, monthly, count = rows(self.connection, sql)[0]
            is_uptime = "uptime" in headers.words(self.columns.header("hours_on"))
            limits = (
                (("days", 31), ("hours", 745))
                if monthly
                else (("days", int(count >= 10 or is_uptime)), ("hours", 25))
            )
            name = next((name for name, limit in limits if (high or 0) <= limit), None)
            may_be_a_share = monthly and ((high or 2) <= 1 or high == 100 or (is_uptime and 31 < high < 100))
            if name is None or may_be_a_share:
                choices = [Choice("unit", f"hours_on={each}") for each in units.table()["time"]]
                text = (
                    f"{self.where}: {self.columns.header('hours_on')!r} reaches {high:g} and states no unit."
                )
                raise unit_question(text, "hours_on", [*choices, Choice("map", "hours_on=", "leave it out")])
            unit = self.units["hours_on"] = Unit(name)
        from_the_header = "hours_on" not in self.columns.options.unit and "%" not in "".join(
            self.columns.layout.cells(self.columns["hours_on"])
        )
        if (
            unit.name == "percent"
            and from_the_header
            and value(self.connection, "SELECT max(hours_on) <= 1 FROM good")
        ):
            # A spreadsheet shows 0.95 as 95%.
            unit = self.units["hours_on"] = Unit("fraction")
        hours = f"hours_on * {units.size('hours_on', unit.name)!r}::DOUBLE"
        return f"{hours} * 24 * {_DAYS}" if unit.name in _SHARES else hours

    def _factor(self, field: str) -> float:
        """To the database's unit, or else to that of the first sheet that holds this field."""
        stated = self.units[field].name
        if self.staging.units.get(field) == stated or not self._holds(field):
            return 1.0
        kept = self.staging.units.setdefault(field, stated)
        if stated == units.AS_REPORTED != kept:
            choices = [Choice("unit", f"{field}={kept}", "it is in that unit too")]
            text = f"{self.where} states no unit for {field}, and the other data are in {kept}."
            raise unit_question(text, field, choices)
        if kept == units.AS_REPORTED != stated:
            raise Question(
                f"{self.where} has {field} in {stated}, and the other data state no unit."
                f" State theirs once, as in `wells units {field}={stated}` if it is the same, or:",
                Choice("unit", f"{field}=UNIT"),
                [Choice("unit", f"{field}=as-reported", f"the other data are in {stated} too")],
            )
        if (
            kept != stated
            and (note := f"Converted {field} from {stated} to {kept}.") not in self.staging.notes
        ):
            self.staging.notes.append(note)
        return units.factor(field, stated, kept)

    def _holds(self, field: str) -> bool:
        return bool(rows(self.connection, f"SELECT 1 FROM good WHERE {field} IS NOT NULL LIMIT 1"))

    def _insert(self, repeated: bool, runs_on: bool) -> None:
        reading = "NULL" if runs_on else "if(monthly, NULL, second)"
        final = [self._final(field) if field in self.units else "NULL" for field in MEASUREMENTS]
        single = f"""
            SELECT well, date, monthly, {reading} AS reading, line, 1 AS rows, provisional,
                {", ".join(self.units)} FROM good"""
        source = f"({single})"
        if repeated:
            combined = ", ".join(self._combined(field, runs_on) for field in self.units)
            source = f"""(
                {single} ANTI JOIN repeats USING (row) UNION ALL
                SELECT well, date, monthly, {reading} AS reading, min(line), count(*), bool_or(provisional),
                    {combined}
                FROM repeats WHERE reason IS NULL GROUP BY well, date, monthly, reading)"""
        sheet = self.staging.sheet_number
        averaged = [
            field for field, unit in self.units.items() if unit.per in ("day", "hour") or unit.name in _SHARES
        ]
        self.staging.averaged[sheet] = " ".join(averaged)
        self.connection.execute(
            f"""
            INSERT INTO incoming
            SELECT {sheet}, line, well, date, monthly, reading, rows, {", ".join(final)}, provisional
            FROM {source}
            """
        )

    def _combined(self, field: str, runs_on: bool) -> str:
        """SQL for a period's value. Volumes add up; pressures, and rates over time, are averaged.

        Where the volumes run on through the day, so does time on, and the last reading is the day's.
        """
        times, unit = "count(DISTINCT (day, second))", self.units[field]
        if field in PRESSURES:
            return f"avg(nullif({field}, 0))"
        if runs_on and not unit.is_rate:
            return f"arg_max({field}, coalesce(second, 0))"
        if field == "hours_on":
            return f"if({times} > 1, {'avg' if unit.name in _SHARES else 'fsum'}(hours_on), max(hours_on))"
        if unit.per == "producing-day":  # each completion's rate holds for its own time on
            weighted = f"fsum({field} * hours_on) / nullif({self._combined('hours_on', runs_on)}, 0)"
            return f"coalesce({weighted}, fsum({field}) / {times})"
        return f"fsum({field}) / {times}" if unit.is_rate else f"fsum({field})"

    def _final(self, field: str) -> str:
        """SQL for a period's value in the database's unit."""
        if field == "hours_on":
            self.staging.units[field] = "hours"
            return f"if({(hours := self._hours())} > 24 * {_DAYS} + 1, 24 * {_DAYS}, {hours})"
        scaled = f"{field} * {self._factor(field)!r}::DOUBLE"
        return f"nullif({scaled}, 0)" if field in PRESSURES else f"{scaled} * {self._periods(field)}"

    def _periods(self, field: str) -> str:
        """SQL for how many of a rate's time units lie in the period."""
        per = self.units[field].per
        if per != "producing-day":
            by_month = "if(monthly, 1, 1 / day(last_day(date)))"
            return {"period": "1", "month": by_month, "day": _DAYS, "hour": f"24 * {_DAYS}"}[per]
        if "hours_on" not in self.units:
            raise asking.lacking(self.columns, "hours_on", f", which a {field} rate per producing day needs")
        return f"({self._hours()}) / 24"
