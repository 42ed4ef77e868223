"""Type curves: how the wells of each group produce, month by month of their lives."""

from collections.abc import Sequence
from datetime import timedelta

import numpy as np

from wells.modelling.curves.statistics import LEVELS, MEAN, MIDDLE, STATISTICS, significant
from wells.modelling.field import columns, sites
from wells.modelling.field.field import Field, Names
from wells.modelling.field.opening import open_field
from wells.modelling.field.planned import Planned
from wells.modelling.field.where import Where
from wells.modelling.outlook import ages
from wells.modelling.outlook.life import lives
from wells.modelling.outlook.outlook import Outlook
from wells.modelling.outlook.planning.newcomers import TOO_FEW, Newcomers
from wells.modelling.records.well_types import TYPES
from wells.store import attributes
from wells.store.cadences import MONTHLY
from wells.store.catalogue import Producer, Well
from wells.store.database import Location
from wells.store.errors import UsageError, WellsError
from wells.store.histories import Array, later
from wells.store.table import Result, Table, shortlist

MOST_MONTHS = 600
_FEWEST_WELLS = 3
_ALL = "all"


def type_curves(
    wells: Names = (),
    *,
    by: str | None = None,
    normalise: str | None = None,
    align: str = "first-gas",
    months: int = MOST_MONTHS,
    where: Where = None,
    units: str | None = None,
    db: Location = None,
) -> Result:
    """Monthly volumes to the end of life, for each type or group; or, for named wells, as if newly drilled.

    `where` chooses the wells that the curves are made of. `normalise` is ATTRIBUTE, for volumes per unit of
    it, or ATTRIBUTE=VALUE, for a well that has this value.
    """
    if align not in ("first-gas", "peak"):
        raise UsageError(f"align is {align!r}; use first-gas or peak.")
    if not 1 <= months <= MOST_MONTHS:
        raise UsageError(f"months is {months}; use 1 to {MOST_MONTHS}.")
    if wells and (by or normalise):
        raise UsageError("A named well's curve is its own, so it takes no --by or --normalise.")
    with open_field(db, where=where, units=units) as field:
        if wells:
            return _of_new_wells(field, field.named(wells), align, months)
        return _of_groups(field, by or "type", normalise, align, months)


def _aligned(values: Array, gas: Array, align: str, months: int) -> Array:
    """`values` (wells, any, month), from the peak of the last case of `gas` if so asked."""
    if align != "peak":
        return values[..., :months]
    month = np.nan_to_num(gas[:, -1:]).argmax(axis=-1)[..., None] + np.arange(months)
    inside, month = month < MOST_MONTHS, month.clip(max=MOST_MONTHS - 1)
    return np.asarray(np.take_along_axis(values, month, axis=-1) * inside)


def _rows(
    field: Field, key: str, name: str, counts: dict[str, Array], cases: dict[str, Array], per: str = ""
) -> Table:
    """One curve, from each phase's (STATISTICS, month), up to the last month in which anything flows.

    `counts` are of wells, each one number or one for each month.
    """
    flows = np.any([(own > 0).any(axis=0) for own in cases.values()], axis=0)
    count = np.flatnonzero(flows).max(initial=0) + 1
    cells = {key: np.full(count, name, object), "month": np.arange(1, count + 1)}
    cells |= {title: np.broadcast_to(own, len(flows))[:count] for title, own in counts.items()}
    for phase, own in cases.items():
        shown = significant(own[:, :count].astype(float) * field.display.factor(phase))
        cells |= {f"{phase}_{case}": values for case, values in zip(STATISTICS, shown, strict=True)}
        cells[f"{phase}_unit"] = np.full(count, f"{field.display.name(phase)}{per}", object)
    return Table(cells)


def _of_new_wells(field: Field, asked: list[Well], align: str, months: int) -> Result:
    producers, outlook = field.producers, Outlook(field, uninterrupted=True)
    outlook.newcomers = Newcomers(field, outlook.analogues)
    if not outlook.newcomers.can_be_forecast:
        raise WellsError(f"{asked[0].name} has no curve, because {TOO_FEW}.")
    soonest = (
        field.calendar.today + timedelta(1) if field.calendar.today else max(w.next_day for w in producers)
    )
    wells = [
        Planned.of(
            well, producers[0].cadence, max(soonest, field.schedule.first_gas.get(well.id, soonest)), chance=1
        )
        for well in asked
    ]
    tables = []
    for life in lives(outlook, wells, MOST_MONTHS):
        edges = later(life.batch.start[:, None], ages.days_to_months(MOST_MONTHS))
        to_month = MONTHLY.days / np.diff(edges).astype(int)[:, None]
        by_age = {phase: life.volumes(phase, edges) * to_month for phase in field.display.phases}
        volumes = {phase: _aligned(own, by_age["gas"], align, months) for phase, own in by_age.items()}
        for row, (well, count) in enumerate(zip(life.batch.wells, life.batch.analogues, strict=True)):
            cases = {phase: own[row] for phase, own in volumes.items()}
            tables.append(_rows(field, "well", well.name, {"wells": np.array(round(count))}, cases))
    notes = [
        "Summed over months, P90 and P10 are the cases of that sum. `wells` counts the analogues by weight."
    ]
    return Result(Table.stacked(tables), notes=notes)


def _of_groups(field: Field, by: str, normalise: str | None, align: str, months: int) -> Result:
    wells = ages.from_birth(field, field.producers, _FEWEST_WELLS)
    notes = ["A well's months are recorded as far as they go, and forecast from there."]
    if older := sorted({w.name for w in field.producers if ages.birth(w)} - {w.name for w in wells}):
        notes.append(f"Left out, because their records may begin in mid-life: {shortlist(older)}.")
    factors, per = _factors(field, wells, normalise) if normalise else (np.ones(len(wells)), "")
    if lacking := [well.name for well, factor in zip(wells, factors, strict=True) if np.isnan(factor)]:
        notes.append(f"Left out, because they have no positive value to normalise by: {shortlist(lacking)}.")
    wells, factors = (
        [w for w, f in zip(wells, factors, strict=True) if np.isfinite(f)],
        factors[np.isfinite(factors)],
    )
    if len(wells) < _FEWEST_WELLS:
        raise WellsError(
            " ".join([f"A type curve needs {_FEWEST_WELLS} wells that have flowed.", *notes[1:]])
        )
    groups = _groups(field, wells, by)
    if small := [name for name, rows in groups.items() if rows.sum() < _FEWEST_WELLS]:
        notes.append(f"No curve, because they have under {_FEWEST_WELLS} wells: {shortlist(small)}.")
    volumes, is_past = _lives(field, wells, align, months)
    tables = []
    for name, rows in groups.items():
        if name not in small:
            counts = {"wells": rows.sum(), "wells_recorded": is_past[rows].sum(axis=0)}
            cases = {phase: _across(own[rows] * factors[rows, None, None]) for phase, own in volumes.items()}
            tables.append(_rows(field, "type" if by == "type" else "group", name, counts, cases, per))
    return Result(Table.stacked(tables), notes=notes)


def _groups(field: Field, wells: Sequence[Producer], by: str) -> dict[str, Array]:
    """Masks of the wells, with all of them last."""
    labels = np.array(columns.groups(field, wells, by, ranges=True) if field.types or by != "type" else [])
    names = (
        [kind for kind in TYPES if kind in labels] if by == "type" else sorted({*labels.tolist()} - {"field"})
    )
    return {name: labels == name for name in names} | {_ALL: np.ones(len(wells), bool)}


def _factors(field: Field, wells: Sequence[Producer], normalise: str) -> tuple[Array, str]:
    """What each well's volumes are multiplied by, or NaN; and the words that follow their unit."""
    asked, _, value = normalise.partition("=")
    name = columns.attribute(field, asked)
    try:
        standard = float(value or 1)
    except ValueError:
        standard = np.nan
    if not (0 < standard < np.inf and attributes.is_numeric(field.connection, name)):
        raise UsageError(f"Normalise by a numeric ATTRIBUTE or ATTRIBUTE=NUMBER, not {normalise!r}.")
    values = sites.numbers(field.connection, name, wells)
    return standard / np.where(values > 0, values, np.nan), f" per {value} {name}".replace("  ", " ")


def _lives(field: Field, wells: list[Producer], align: str, months: int) -> tuple[dict[str, Array], Array]:
    """Each phase's (wells, P50 and mean, month), and the (wells, month) that are on record.

    An ended well goes on as zeros, or the survivors would flatter the curve.
    """
    place = {well.id: row for row, well in enumerate(wells)}
    reach = MOST_MONTHS if align == "peak" else months
    found = {phase: np.zeros((len(wells), 2, months), np.float32) for phase in field.display.phases}
    is_past = np.zeros((len(wells), months), bool)
    for life in lives(Outlook(field, uninterrupted=True), wells, reach):
        by_age, alive = ages.Ages(field, life.batch.wells, reach), life.batch.is_alive[:, None, None]
        volumes = {
            phase: by_age.volumes(phase, life.volumes(phase, by_age.edges)[:, [MIDDLE, MEAN]] * alive)
            for phase in found
        }
        rows = [place[well.id] for well in life.batch.wells]
        for phase, own in volumes.items():
            found[phase][rows] = _aligned(own, volumes["gas"], align, months)
        is_past[rows] = _aligned(by_age.is_past[:, None], volumes["gas"], align, months)[:, 0]
    return found, is_past


def _across(volumes: Array) -> Array:
    """(STATISTICS, month) over the wells that report the phase, from (wells, P50 and mean, month)."""
    reported = volumes[~np.isnan(volumes[:, 0, 0])]
    if not len(reported):
        return np.full((len(STATISTICS), volumes.shape[-1]), np.nan)
    return np.vstack([np.quantile(reported[:, 0], LEVELS, axis=0), reported[:, 1].mean(axis=0)])
