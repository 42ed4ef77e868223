"""The eur report: cumulative, remaining and ultimate volumes."""

from collections.abc import Sequence
from datetime import date
from typing import Any, NamedTuple

import numpy as np

from wells.modelling.curves.statistics import MIDDLE, STATISTICS, cases
from wells.modelling.field.field import Field, Names
from wells.modelling.field.opening import open_field
from wells.modelling.field.planned import Planned
from wells.modelling.field.status import Status
from wells.modelling.field.where import Where
from wells.modelling.outlook.life import LONGEST_LIFE, Life, lives
from wells.modelling.outlook.outlook import Outlook
from wells.modelling.outlook.phases import has_phase, is_dewatering
from wells.modelling.outlook.totals import Totals
from wells.modelling.records.limits import MAX_LIFE, Limits
from wells.store.cadences import MONTHLY, YEAR, Cadence
from wells.store.catalogue import Producer
from wells.store.database import Location
from wells.store.errors import UsageError
from wells.store.histories import Array
from wells.store.table import Table, WithTotals, shortlist

from . import recovery_months
from .groups import Groups, planned_only, who_counts
from .limits import described, in_stored_unit

_CATEGORIES = {Status.SHUT_IN: "shut in", Status.PLANNED: "planned", Status.ENDED: "ended"}
_PRODUCING, _NOT_PRODUCING = "producing", Status.NOT_PRODUCING.value


def eur(
    wells: Names = (),
    *,
    limit: float | None = None,
    max_life: float | None = None,
    terminal: float | None = None,
    monthly: bool = False,
    by: str | None = None,
    since: str | None = None,
    where: Where = None,
    as_of: date | str | None = None,
    units: str | None = None,
    db: Location = None,
) -> WithTotals:
    """Each phase's recovery after the field's date; with `monthly`, month by month; with `by`, for groups.

    `limit` is gas per day, `max_life` years from first gas, `terminal` percent effective a year. They
    overrule the stored limits. With `since`, it is how what remains has changed since that snapshot.
    Unless `monthly`, the result's `totals` are those of producing, shut-in, planned and all wells.
    """
    given = Limits(limit, max_life, terminal)
    if since and monthly:
        raise UsageError("Give --since or --monthly, not both.")
    with open_field(db, wells, where=where, as_of=as_of, units=units) as field:
        outlook = Outlook(field, limits=in_stored_unit(field, given))
        notes = [
            described(field, outlook.endings),
            *who_counts(outlook, dated_only=(monthly or bool(since)) and outlook.first_day is not None),
            *outlook.notes,
        ]
        if since:
            from .reconciliation import reconciled

            return reconciled(outlook, since, by, notes)
        if by:
            notes.append("Percentiles do not add up, so a group's P50 is the sum of its wells' means.")
        if waiting := [well.name for well in outlook.living if is_dewatering(well)]:
            notes.append(f"No gas yet, so their gas rests on the field's other wells: {shortlist(waiting)}.")
        if monthly:
            table = recovery_months.by_group(outlook, by) if by else recovery_months.by_well(outlook)
            return WithTotals(table, Table({}), notes=notes)
        reserves = _Reserves(outlook)
        table = reserves.by_group(Groups.of(field, outlook.wells, by)) if by else reserves.by_well()
        return WithTotals(table, reserves.totals(), notes=notes + reserves.advice())


def _get_category(well: Producer, status: Status) -> str:
    has_flowed = well.first_flow or well.gas_total
    return _CATEGORIES.get(status, _PRODUCING if has_flowed else _NOT_PRODUCING)


def produced_so_far(field: Field, wells: Sequence[Producer], phase: str) -> dict[str, Array]:
    """In the report's unit. The cumulative is without the suspect volumes, and with any prior gas."""
    stored = np.array([well.total(phase) or 0.0 for well in wells])
    suspect = np.array([well.suspect(phase) for well in wells])
    prior = np.array([field.prior_gas.get(well.id, 0.0) if phase == "gas" else 0.0 for well in wells])
    columns = {"gas_prior": prior} if phase == "gas" else {}
    columns |= {f"{phase}_suspect": suspect, f"{phase}_cumulative": (stored - suspect).clip(0) + prior}
    return {name: values * field.display.factor(phase) for name, values in columns.items()}


def _recovery_columns(phase: str, produced: dict[str, Array], remaining: Array) -> dict[str, Array]:
    """Empty where `remaining` (rows, STATISTICS) is NaN, because the phase was never reported."""
    produced = {name: values + 0 * remaining[:, MIDDLE] for name, values in produced.items()}
    ultimate = produced[f"{phase}_cumulative"][:, None] + remaining
    return produced | cases(f"{phase}_remaining", remaining) | cases(f"{phase}_eur", ultimate)


def _nothing_left(wells: Sequence[Producer], phase: str) -> Array:
    """(wells, STATISTICS) zeros, or NaN for a liquid that the well never reported."""
    blank = [0.0 if phase == "gas" or has_phase(well, phase) else np.nan for well in wells]
    return np.repeat(np.array(blank)[:, None], len(STATISTICS), axis=1)


class _Reserves:
    """What remains of each of an outlook's wells."""

    def __init__(self, outlook: Outlook) -> None:
        self._outlook, self._field, self._wells = outlook, outlook.field, outlook.wells
        display, place = self._field.display, {well.id: row for row, well in enumerate(self._wells)}
        self._status = [*map(self._field.status, self._wells)]
        self._categories = [*map(_get_category, self._wells, self._status, strict=True)]
        self._produced = {phase: produced_so_far(self._field, self._wells, phase) for phase in display.phases}
        self._remaining = {phase: _nothing_left(self._wells, phase) for phase in display.phases}
        self._details = {name: np.full(len(self._wells), blank) for name, blank in _DETAILS.items()}
        self._batches: list[_Batch] = []
        for life in lives(outlook, outlook.living):
            rows = np.array([place[well.id] for well in life.batch.wells])
            self._batches.append(_Batch(rows, life.batch.cadence, life.batch.chances))
            for phase, left in self._remaining.items():
                left[rows] = life.remaining(phase) * display.factor(phase)
            for name, values in _details(life, display.factor("gas")).items():
                self._details[name][rows] = values

    def by_well(self) -> Table:
        wells, details = self._wells, dict(self._details)
        gas, *liquids = (
            _recovery_columns(phase, self._produced[phase], left)
            | self._field.display.columns(len(wells), (phase,))
            for phase, left in self._remaining.items()
        )
        last = {name: details.pop(name) for name in ("tail_plateau_months", "life_ends_by")}
        return Table(
            {
                "well": [well.name for well in wells],
                "status": [each.value for each in self._status],
                "basis": details.pop("basis"),
                "starts_mid_life": details.pop("starts_mid_life"),
                **gas,
                **details,
                "chance": [well.chance if isinstance(well, Planned) else None for well in wells],
                **{name: values for liquid in liquids for name, values in liquid.items()},
                **last,
                "category": self._categories,
            }
        )

    def by_group(self, groups: Groups) -> Table:
        wells, group = self._wells, groups.numbers(self._wells)
        ended = [well for well, status in zip(wells, self._status, strict=True) if status == Status.ENDED]
        columns = {
            "group": groups.names,
            "wells": groups.sizes(wells),
            "wells_ended": groups.sizes(ended),
            "wells_planned": groups.sizes(planned_only(wells)),
        }
        for phase, left in self._remaining.items():
            total = Totals(len(groups), np.array([MAX_LIFE * YEAR]))
            for rows, cadence, chances in self._batches:
                total.add(left[rows, :, None], group[rows], cadence, chances)
            produced = {name: np.bincount(group, own) for name, own in self._produced[phase].items()}
            reported = np.bincount(group, _nothing_left(wells, phase)[:, 0] == 0) > 0
            remaining = np.where(reported[:, None], np.nan_to_num(total.volumes[..., 0]), np.nan)
            columns |= _recovery_columns(phase, produced, remaining)
            columns[f"{phase}_planned"] = total.planned[:, 0]
            columns |= self._field.display.columns(len(groups), (phase,))
        return Table(columns)

    def totals(self) -> Table:
        order = (_PRODUCING, *_CATEGORIES.values(), _NOT_PRODUCING)
        parts = Groups.labelled(self._wells, self._categories, order.index)
        whole = Groups.labelled(self._wells, ["all"] * len(self._wells))
        shown = [whole] if len(parts) == 1 else [parts, whole]
        return Table.stacked([self.by_group(each) for each in shown])

    def advice(self) -> list[str]:
        unlimited = np.array([each.limit is None for each in self._outlook.endings.of(self._wells)])
        if 2 * (capped := (unlimited & (self._details["life_ends_by"] == LONGEST_LIFE)).sum()) <= len(
            unlimited
        ):
            return []
        return [
            f"{capped:,} of {len(unlimited):,} lives end by age, not by rate."
            " Store your economic limit with: wells limits --limit RATE"
        ]


class _Batch(NamedTuple):
    rows: Array
    cadence: Cadence
    chances: Array | None


# With what an ended well shows.
_DETAILS = {
    "basis": None,
    "starts_mid_life": None,
    "gas_unreported": 0.0,
    "years_left": 0.0,
    **dict.fromkeys(("limit_per_day", "fit_qi_per_day", "fit_di_nominal_per_year", "fit_b"), np.nan),
    "tail_start_date": np.datetime64("NaT", "D"),
    **dict.fromkeys(("tail_qi_per_day", "tail_di_nominal_per_year", "tail_b"), np.nan),
    "terminal_effective_percent_per_year": np.nan,
    "tail_plateau_months": np.nan,
    "life_ends_by": None,
}


def _details(life: Life, factor: float) -> dict[str, Any]:
    fit, tail, rows = life.fit, life.batch.gas_tail, range(len(life.batch.wells))
    fitted = np.where(fit.points > 0, 1, np.nan)
    return {
        "basis": [life.basis(row) for row in rows],
        "starts_mid_life": [life.starts_mid_life(row) for row in rows],
        "gas_unreported": life.unreported * factor,
        "years_left": (life.days_left[:, MIDDLE] / YEAR).round(2),
        "limit_per_day": life.limit * factor,
        "fit_qi_per_day": fitted * fit.qi * factor,
        "fit_di_nominal_per_year": fitted * fit.di * YEAR,
        "fit_b": fitted * fit.b,
        "tail_start_date": tail.start,
        "tail_qi_per_day": tail.qi * factor,
        "tail_di_nominal_per_year": tail.di * YEAR,
        "tail_b": tail.b,
        "terminal_effective_percent_per_year": (100 * tail.terminal).round(6),
        "tail_plateau_months": (tail.plateau / MONTHLY.days).round(6),
        "life_ends_by": life.ended_by,
    }
