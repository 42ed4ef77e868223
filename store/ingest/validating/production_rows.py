"""A production sheet, from staged text to typed and validated rows."""

from enum import IntEnum

from wells.store.database import literal, rows, value
from wells.store.errors import WellsError
from wells.store.ingest.recognising.columns import Columns
from wells.store.ingest.recognising.products import LEFT_OUT
from wells.store.units import Unit

from . import cadence, numbers, rivals, row_dates, row_values, well_names
from .periods import Periods
from .staging import SheetSummary, Staging

_NO_VALUES = "no measurement"
_OTHER_PRODUCT = "not the production of gas, water or oil"


class _Problem(IntEnum):
    """Why a row is set aside. They count from 1, as a list does in SQL."""

    EXTRA_CELLS = 1
    NO_DATE = 2
    NO_WELL = 3
    BAD_GAS = 4
    UNREADABLE = 5
    NO_VALUES = 6
    OTHER_PRODUCT = 7


def stage(staging: Staging, columns: Columns) -> None:
    total = staging.load(columns, _plain_numbers(columns))
    if staging.numeric and numbers.outwit_a_cast(staging.connection):
        staging.load(columns)
    _ProductionSheet(staging, rivals.settled(staging.connection, columns)).stage(total)


def _plain_numbers(columns: Columns) -> list[int]:
    """The measurements' columns, if nothing needs their text; else none."""
    own = [columns.candidates[field] for field in columns.measurements]
    numeric = sorted({index for index, *_ in own})
    others = (each for field, each in columns.candidates.items() if field not in columns.measurements)
    is_shared = {*columns.ids.all}.union(*others) & {*numeric}
    has_rivals = any(len(each) > 1 for each in own)
    return [] if is_shared or has_rivals or not numbers.look_plain(columns, numeric) else numeric


class _ProductionSheet:
    def __init__(self, staging: Staging, columns: Columns) -> None:
        self.staging, self.columns = staging, columns
        self.connection, self.where = staging.connection, columns.sheet.name
        self.measured = row_values.measurements(self.connection, columns)
        self.units = {field: each.unit for field, each in self.measured.items()}
        self.dates = row_dates.map_dates(staging, columns)
        self.only_well: int | None = None
        self.marks: dict[int, str] = {}

    def stage(self, total: int) -> None:
        staging, columns = self.staging, self.columns
        self._read_rows()
        self._set_aside_problems(total)
        days_on = self.units.get("hours_on") == Unit("days")
        monthly, wells = cadence.monthly_wells(staging, columns, self.dates.cadence, days_on)
        Periods(staging, columns, self.units).insert(monthly, wells)
        rhythm = "daily" if not monthly else "monthly" if len(monthly) == wells else "daily and monthly"
        staging.summaries.append(self._summary(total, wells, rhythm))

    def _read_rows(self) -> None:
        well, join = self._well()
        indexes = [index for each in self.measured.values() for index in each.indexes]
        self.marks = dict.fromkeys(self.staging.numeric, "cast") or numbers.decide(
            self.connection, self.columns, indexes
        )
        self._parse(well, join)

    def _well(self) -> tuple[str, str]:
        """SQL for each row's well, and the join that it needs."""
        if "well" in self.columns:
            well_names.fill_down(self.staging, self.columns)
            return "well_map.well", well_names.map_wells(self.staging, self.columns)
        sql = f"SELECT line, {self.staging.cell(0)} AS cell FROM raw WHERE regexp_matches(cell, ?) LIMIT 1"
        for line, text in rows(self.connection, sql, "(?i)^ *(well|api|uwi|井号)[a-z ]*[:：]"):
            raise WellsError(
                f"{self.where}, line {line}: {text!r} starts another well's table."
                " Give each well a file or a sheet, or add a well column."
            )
        self.only_well = well_names.implied_well(self.staging, self.columns)
        return str(self.only_well), ""

    def _parse(self, well: str, join: str) -> None:
        """`parsed`: typed rows. `problem` sets a row aside; `flawed` marks one with a bad value.

        Rows that a cast has read in full need no closer look. The others are in `examined`.
        """
        columns, measured, is_cast = self.columns, self.measured, bool(self.staging.numeric)
        left_out = f"c{columns[LEFT_OUT]} IS NOT NULL" if LEFT_OUT in columns else "false"
        flagged = (
            f"TRY_CAST(c{columns['provisional']} AS BOOLEAN) IS TRUE" if "provisional" in columns else "false"
        )
        said = f"c{columns['cadence']}" if "cadence" in columns else "NULL"
        placed = f"""
            SELECT raw.*, {well} AS well, day, {row_dates.second(columns)} AS second, day_of_month, on_edge,
                {flagged} AS provisional, {said} AS said,
                CASE WHEN {left_out} THEN {_Problem.OTHER_PRODUCT}
                    WHEN extra IS NOT NULL THEN {_Problem.EXTRA_CELLS}
                    WHEN day IS NULL THEN {_Problem.NO_DATE}
                    WHEN {well} IS NULL THEN {_Problem.NO_WELL} END::TINYINT AS misplaced
            FROM raw LEFT JOIN date_map ON date_map.text = {row_dates.text(columns)} {join}
        """
        is_sound = "is_cast AND misplaced IS NULL"
        doubtful = f"FROM ({placed}) WHERE NOT ({is_sound})" if is_cast else placed
        kept = "row, line, well, day, second, day_of_month, on_edge, provisional, said"
        typed = ", ".join([kept, *measured])
        parsed = ", ".join(each.parsed(self.marks) for each in measured.values())
        bad = ", ".join(f"{each.unreadable} AS bad_{field}" for field, each in measured.items())
        values = ", ".join(
            f"if(bad_{field}, NULL, {each.value}) AS {field}" for field, each in measured.items()
        )
        texts = "".join(f", {self.staging.cell(k)} AS c{k}" for k in self.staging.numeric)
        casts = ", ".join(f"cast{each.indexes[0]}" for each in measured.values())
        sound = f"UNION ALL SELECT {kept}, {casts}, NULL FROM ({placed}) WHERE {is_sound}" if is_cast else ""
        self.connection.execute(
            f"""
            CREATE OR REPLACE TEMP TABLE examined AS
            SELECT {"*" if is_cast else f"{typed}, flawed"},
                CASE WHEN misplaced IS NOT NULL THEN misplaced
                    WHEN {"bad_gas" if "gas" in measured else "false"} THEN {_Problem.BAD_GAS}
                    WHEN coalesce({", ".join(measured)}) IS NULL
                        THEN if(flawed, {_Problem.UNREADABLE}, {_Problem.NO_VALUES})
                END::TINYINT AS problem
            FROM (
                SELECT *, {values}, {" OR ".join(f"bad_{field}" for field in measured)} AS flawed
                FROM (SELECT *, {bad} FROM (SELECT * {texts}, {parsed} FROM ({doubtful})))
            );
            CREATE OR REPLACE TEMP VIEW parsed AS SELECT {typed}, problem FROM examined {sound}
            """
        )

    def _set_aside_problems(self, total: int) -> None:
        def quoting(field: str) -> str:
            cell = f"concat_ws(' + ', {', '.join(f'c{index}' for index in self.measured[field].indexes)})"
            kind = f"if(regexp_matches({cell}, '(^| )[-−－]\\d'), ' is negative', ' is not a number')"
            return f"concat('{field} \"', left({cell}, 40), '\"', {kind})"

        day = row_dates.text(self.columns)
        by_problem = {
            _Problem.EXTRA_CELLS: "'more cells than the header has'",
            _Problem.NO_DATE: f"coalesce('\"' || left({day}, 40) || '\" is not a date', 'no date')",
            _Problem.NO_WELL: "'no well id, or a summary row'",
            _Problem.BAD_GAS: quoting("gas") if "gas" in self.measured else "''",
            _Problem.UNREADABLE: "'no readable measurement'",
            _Problem.NO_VALUES: literal(_NO_VALUES),
            _Problem.OTHER_PRODUCT: literal(_OTHER_PRODUCT),
        }
        reasons = [by_problem[each] for each in _Problem]
        troubled = "FROM examined WHERE problem IS NOT NULL OR flawed"
        if not self.staging.numeric:  # all rows were examined, so their text was left behind
            troubled = f"FROM raw JOIN ({troubled}) USING (row, line)"
        if not value(self.connection, f"CREATE OR REPLACE TEMP TABLE troubled AS {troubled}"):
            return
        queries = [f"SELECT row, [{', '.join(reasons)}][problem], 1 FROM troubled WHERE problem IS NOT NULL"]
        for field, each in self.measured.items():
            blank = " AND ".join(numbers.is_blank(f"c{index}") for index in each.indexes)
            queries.append(
                f"""SELECT row, {quoting(field)} || '; the rest of the row is stored', 0 FROM troubled
                WHERE problem IS NULL AND flawed AND {field} IS NULL AND NOT ({blank})"""
            )
        self.staging.set_aside(self.columns, " UNION ALL ".join(queries), "troubled")
        self.staging.refuse_if_mostly_unreadable(self.columns, total, [_NO_VALUES, _OTHER_PRODUCT])

    def _well_description(self) -> str:
        ids, label = self.columns.ids, self.columns.layout.label
        if self.only_well is not None:
            return f"none; all rows are {self.staging.register.names[self.only_well]}"
        others = ", ".join(map(label, ids.all[len(ids.own) :])) if ids.own and not ids.unique else ""
        own = well_names.label(self.columns)
        return f"{own}; namesakes are told apart by {others}" if others else own

    def _summary(self, total: int, wells: int, rhythm: str) -> SheetSummary:
        columns, label = self.columns, self.columns.layout.label
        understood = {
            "well": self._well_description(),
            "date": f"{' + '.join(map(label, columns.date_parts))}: {self.dates.description}",
        }
        for field, unit in self.units.items():
            comma = ", decimal comma" if self.marks[columns[field]] == "comma" else ""
            rate = ", times the month's calendar days" if unit.per == "day" and rhythm != "daily" else ""
            understood[field] = f"{' + '.join(map(label, self.measured[field].indexes))}: {unit}{rate}{comma}"
        sql = "SELECT min(date), max(date), fsum(gas) FROM incoming WHERE sheet = ?"
        first, last, gas = rows(self.connection, sql, self.staging.sheet_number)[0]
        if self.units.get("gas", Unit()).is_rate and row_dates.has_readings(columns, self.dates):
            sql = """
                SELECT fsum(gas) FROM (SELECT avg(gas) AS gas FROM incoming WHERE sheet = ?
                    GROUP BY well_id, date)
            """
            gas = rows(self.connection, sql, self.staging.sheet_number)[0][0]
        skipped = [
            label(index) for index in columns.unused if index not in columns.ids.all or columns.ids.unique
        ]
        return SheetSummary(
            self.where, "production", total, wells, understood, skipped, rhythm, first, last, gas
        )
