"""The snapshot report: taking, listing, showing and removing frozen outlooks."""

from datetime import date, datetime

import numpy as np

import wells as package
from wells.modelling.curves.statistics import MEAN, cases, significant
from wells.modelling.field.field import Field
from wells.modelling.field.opening import change_field, open_field
from wells.modelling.field.where import Where
from wells.modelling.outlook.frozen import Snapshot, freeze, month_edges
from wells.modelling.outlook.outlook import Outlook
from wells.modelling.records import snapshots
from wells.modelling.records.snapshots import SnapshotCard
from wells.store import documents, units
from wells.store import snapshots as stored
from wells.store.database import Connection, Location
from wells.store.errors import UsageError, WellsError
from wells.store.histories import Array
from wells.store.table import Result, Table, counted

from .groups import on_the_calendar, who_counts
from .limits import described

_MOST_MONTHS, _MOST_WELL_MONTHS, _LONGEST_NAME = 600, 5_000_000, 80
_LISTED = (
    *("name", "date", "taken", "wells", "months", "gas_remaining", "gas_unit"),
    *("where", "method", "own_declines", "stored_limits", "release", "kilobytes"),
)


def snapshot(
    name: str | None = None,
    *,
    months: int = 60,
    show: str | None = None,
    remove: bool = False,
    where: Where = None,
    as_of: date | str | None = None,
    units: str | None = None,
    db: Location = None,
) -> Result:
    """Freeze the outlook under this name; or `show` its "months" or "reserves"; or `remove` it.

    With no name, it lists the snapshots.
    """
    if show not in (None, "months", "reserves") or (show and remove):
        raise UsageError("Give --show months, --show reserves or --remove.")
    if name is None:
        if show or remove or where or as_of:
            raise UsageError("Name the snapshot.")
        with open_field(db, units=units) as field:
            cards = snapshots.cards(field.connection)
            return Result(
                _listed(field, cards), notes=[] if cards else ["Take one with `wells snapshot NAME`."]
            )
    if show:
        with open_field(db, where=where, units=units) as field:
            return _shown(field, Snapshot(field, name), show)
    if remove:
        if where or as_of:
            raise UsageError("A snapshot is removed whole, so give no --where and no --as-of.")
        with change_field(db) as field:
            stored.remove(field.connection, name := snapshots.stored_name(field.connection, name))
            return Result(_listed(field, []), notes=[f"Removed the snapshot {name!r}."])
    return _take(name.strip(), months, where, as_of, units, db)


def _check_free(connection: Connection, name: str) -> None:
    if snapshots.spelling(connection, name):
        raise WellsError(
            f"There is a snapshot {name!r} already, and it never changes. Choose another name,"
            " see it with --show months, or --remove it first."
        )


def _take(
    name: str, months: int, where: Where, as_of: date | str | None, system: str | None, db: Location
) -> Result:
    if not (0 < len(name) <= _LONGEST_NAME and name.isprintable()):
        raise UsageError(f"A snapshot's name has 1 to {_LONGEST_NAME} printable characters.")
    if not 1 <= months <= _MOST_MONTHS:
        raise UsageError(f"A snapshot holds 1 to {_MOST_MONTHS} months, not {months}.")
    with open_field(db, where=where, as_of=as_of, units=system) as field:
        _check_free(field.connection, name)
        on_the_calendar(outlook := Outlook(field))
        wells, today = [well for well in outlook.wells if well.dated], field.calendar.today
        assert today
        if len(wells) * months > _MOST_WELL_MONTHS:
            raise WellsError(f"That is over {_MOST_WELL_MONTHS:,} well-months. Give fewer --months.")
        frozen = freeze(outlook, wells, month_edges(today, months))
        packet = frozen.packed()
        card = SnapshotCard(
            name=name,
            taken=datetime.now().replace(microsecond=0),
            release=package.__version__,
            day=today,
            months=months,
            wells=len(wells),
            chosen_by=field.description,
            units={
                phase: field.display.stored.get(phase, units.AS_REPORTED) for phase in field.display.phases
            },
            methods=sorted({each.method for each in outlook.served.values()}),
            limits=outlook.endings.stored,
            own_declines=sum(bool(field.decline(well)) for well in wells),
            gas_remaining=float(frozen.remaining[:, 0, MEAN].sum()),
            size=len(packet),
        )
        notes = [described(field, outlook.endings), *who_counts(outlook, dated_only=True), *outlook.notes]
        table = _listed(field, [card])
    with change_field(db) as field:
        _check_free(field.connection, name)
        stored.add(field.connection, name, documents.dumps(card), packet)
    return Result(table, notes=[f"Froze the outlook of {counted(len(wells), 'well')} after {today}.", *notes])


def _listed(field: Field, cards: list[SnapshotCard]) -> Table:
    display = field.display
    rows = [
        (
            *(card.name, card.day, card.taken, card.wells, card.months),
            card.gas_remaining * card.factor("gas", display.stored) * display.factor("gas"),
            display.name("gas") or card.units["gas"],
            *(card.chosen_by or None, " and ".join(card.methods), card.own_declines, len(card.limits)),
            *(card.release, -(-card.size // 1000)),
        )
        for card in cards
    ]
    return Table.of_rows(_LISTED, rows)


def _shown(field: Field, found: Snapshot, part: str) -> Result:
    """Under the names that the wells had then."""
    frozen, display, chosen = found.frozen, field.display, {well.id for well in field.wells}
    rows = np.flatnonzero([not field.conditions or bool(well and well.id in chosen) for well in found.wells])
    repeats = found.card.months if part == "months" else 1
    columns: dict[str, Array] = {
        "well": frozen.names[rows].repeat(repeats),
        "status": frozen.status[rows].repeat(repeats),
    }
    if part == "months":
        columns |= {
            "date": np.tile(found.edges[:-1], len(rows)),
            "days": np.tile(np.diff(found.edges).astype(int), len(rows)),
        }
        volumes = (
            frozen.volumes(found.edges)[rows].transpose(0, 3, 1, 2).reshape(-1, *frozen.remaining.shape[1:])
        )
    else:
        volumes = frozen.remaining[rows]
        columns |= {
            "basis": frozen.basis[rows],
            "limit_per_day": frozen.limit[rows] * display.factor("gas"),
            "max_life_years": frozen.max_life[rows],
            "terminal_percent": (100 * frozen.terminal[rows]).round(6),
        }
    for index, phase in enumerate(found.phases):
        shown = volumes[:, index] * display.factor(phase)
        columns |= (
            cases(phase, significant(shown, 5)) if part == "months" else cases(f"{phase}_remaining", shown)
        )
        columns[f"{phase}_unit"] = np.full(len(shown), display.name(phase), object)
    return Result(Table(columns), notes=[f"As it was frozen on the data up to {found.card.day}."])
