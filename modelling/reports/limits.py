"""The limits report: the stored economic limits, longest lives and terminal declines."""

from collections.abc import Sequence

from msgspec import structs

from wells.modelling.curves.arps import TERMINAL
from wells.modelling.field import columns
from wells.modelling.field.field import Field
from wells.modelling.field.opening import change_field, narrowed, open_field
from wells.modelling.field.where import parse
from wells.modelling.outlook import endings
from wells.modelling.records.limits import LIMIT_SHARE, LIMITS, MAX_LIFE, Limits, check_terminal
from wells.store.database import Location
from wells.store.errors import UsageError, WellsError
from wells.store.table import Result, Table, counted, shortlist

_COLUMNS = ("where", "wells", "limit_per_day", "gas_unit", "max_life_years", "terminal_percent")


def limits(
    *,
    limit: float | None = None,
    max_life: float | None = None,
    terminal: float | None = None,
    remove: bool = False,
    where: str | Sequence[str] | None = None,
    units: str | None = None,
    db: Location = None,
) -> Result:
    """List the stored limits, after storing or removing those of the field, or of wells that meet `where`.

    `limit` is gas per day, `max_life` years from first gas, `terminal` percent effective a year.
    """
    new = Limits(limit, max_life, terminal, (where,) if isinstance(where, str) else tuple(where or ()))
    if new.is_empty and not (remove or where):
        with open_field(db, units=units) as field:
            return _listed(field)
    if new.is_empty != remove:
        raise UsageError("Give --limit, --max-life or --terminal to store them, or else --remove.")
    with change_field(db, units=units) as field:
        stored = LIMITS.get(field.connection) or []
        old = next((each for each in stored if _subject(each) == _subject(new)), None)
        kept = [each for each in stored if each is not old]
        if remove and not old:
            raise WellsError("No limits are stored under that condition. `wells limits` lists them.")
        if not remove:
            _check_condition(field, new)
            check_terminal(new.terminal)
            kept.append(in_stored_unit(field, new).over(old or Limits()))
        LIMITS.put(field.connection, sorted(kept, key=lambda each: bool(each.where)))
        return _listed(field)


def in_stored_unit(field: Field, given: Limits) -> Limits:
    return structs.replace(given, limit=given.limit and given.limit / field.display.factor("gas"))


def described(field: Field, used: endings.Endings) -> str:
    """A note on the limits in force."""
    of_all = used.given.over(next((each for each in used.stored if not each.where), Limits()))
    rate = f"{LIMIT_SHARE:.1%} of each well's peak rate"
    if of_all.limit is not None:
        rate = f"{of_all.limit * field.display.factor('gas'):g} {field.display.name('gas')} a day"
    note = (
        f"Economic limit: {rate}. Longest life: {of_all.max_life or MAX_LIFE:g} years."
        f" Terminal decline: {of_all.terminal or 100 * TERMINAL:g}% a year."
    )
    others = [
        f"{' and '.join(each.where)} ({counted(len(endings.meeting(field, each)), 'well')})"
        for each in used.stored
        if each.where and structs.replace(used.given.over(each), where=()) != used.given
    ]
    return note + (f" `wells limits` has others for {shortlist(others)}." if others else "")


def _subject(limits: Limits) -> set[str]:
    return {str(condition).casefold() for condition in parse(limits.where)}


def _check_condition(field: Field, new: Limits) -> None:
    conditions = parse(new.where)
    for condition in conditions:
        if columns.listed_as(field, condition.name) not in (None, "well", "type", "cadence"):
            raise UsageError(
                f"{condition.name} changes as wells produce. Choose them by an attribute, type or name."
            )
    if conditions and not narrowed(field, conditions).wells:
        raise WellsError(f"No well meets {field.description}.")


def _listed(field: Field) -> Result:
    rows = [
        (
            " and ".join(each.where) or "(the field)",
            len(endings.meeting(field, each)),
            *field.display.converted("gas", [each.limit]),
            field.display.name("gas"),
            each.max_life,
            each.terminal,
        )
        for each in LIMITS.get(field.connection) or ()
    ]
    if rows:
        note = "A later row overrules an earlier one, unless its cell is empty."
    else:
        note = "No limits are stored, so `wells eur` uses its defaults."
    return Result(Table.of_rows(_COLUMNS, rows), notes=[note])
