"""The named facts of a well, which `list` shows, `--where` tests and `--by` groups on."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Literal

from wells.modelling.records import well_types
from wells.store import attributes
from wells.store.cadences import CADENCES
from wells.store.catalogue import Producer, Well
from wells.store.errors import UsageError, WellsError
from wells.store.measurements import PHASES
from wells.store.table import shortlist

from . import past, stage
from .field import Field
from .stage import Stage
from .status import Status
from .where import Cell, Condition

Column = Callable[[Field, Sequence[Well]], Sequence[Cell]]


def _of_producers(read: Callable[[Producer], Cell], otherwise: Cell = None) -> Column:
    return lambda field, wells: [read(well) if isinstance(well, Producer) else otherwise for well in wells]


def _total(phase: str) -> Column:
    return lambda field, wells: field.display.converted(
        phase, (well.total(phase) if isinstance(well, Producer) else None for well in wells)
    )


def _latest(phase: str) -> Column:
    return lambda field, wells: field.display.converted(
        phase, (own.latest.get(phase) for own in field.recent(wells))
    )


_COLUMNS: dict[str, Column] = {
    "well": lambda field, wells: [well.name for well in wells],
    "cadence": _of_producers(lambda well: well.cadence.name),
    "status": lambda field, wells: [field.status(well).value for well in wells],
    "stage": lambda field, wells: [each and each.value for each in field.stages(wells)],
    "type": lambda field, wells: [own.type if (own := field.types.get(w.name)) else None for w in wells],
    "type_source": lambda field, wells: [
        own.source if (own := field.types.get(w.name)) else None for w in wells
    ],
    "first_date": _of_producers(lambda well: well.first_date),
    "last_date": _of_producers(lambda well: well.last_date),
    "periods": _of_producers(lambda well: well.periods, otherwise=0),
    **{f"{phase}_total": _total(phase) for phase in PHASES},
    **{f"{phase}_last": _latest(phase) for phase in PHASES},
    "gas_trend": lambda field, wells: [
        stage.trend(own, well.cadence) if isinstance(well, Producer) else None
        for well, own in zip(wells, field.recent(wells), strict=True)
    ],
}
_FEW_VALUES = 6
_SHORT_NAMES = {phase: f"{phase}_last" for phase in PHASES}
VALUES: dict[str, list[str]] = {
    "status": [*Status],
    "stage": [*Stage],
    "type": [*well_types.TYPES],
    "cadence": [*CADENCES],
}


def names(field: Field) -> list[str]:
    """The columns of `wells list`. A phase that reports leave out has none."""
    absent = tuple(f"{phase}_" for phase in PHASES if phase not in field.display.phases)
    return [name for name in _COLUMNS if not name.startswith(absent)]


def groups(field: Field, wells: Sequence[Well], by: str, ranges: bool = False) -> list[str]:
    """Each well's label under `--by`. `field` is all wells; an attribute so named is `attribute:field`.

    With `ranges`, a date is labelled by its year, and a number with many values by its third of the wells.
    """
    if by == "field":
        return ["field"] * len(wells)
    if by == "type":
        field.require_types()
        return [str(kind or "untyped") for kind in column(field, "type", wells)]
    is_attribute = by in map(str.casefold, attributes.names(field.connection))
    if by in VALUES and not is_attribute:
        return [str(cell or "(none)") for cell in column(field, by, wells)]
    labels = attributes.labels(field.connection, name := attribute(field, by))
    if ranges and (days := past.as_dates(name, labels)):
        labels = {well: str(day.year) for well, day in days.items()}
    elif ranges and attributes.is_numeric(field.connection, name):
        numbers = attributes.numbers(field.connection, name)
        labels = _thirds({well.id: numbers[well.id] for well in wells if well.id in numbers}) or labels
    return [labels.get(well.id, "(none)") for well in wells]


def _thirds(numbers: dict[int, float]) -> dict[int, str]:
    if len({*numbers.values()}) <= _FEW_VALUES:
        return {}
    ordered = sorted(numbers.values())
    low, high = (ordered[len(ordered) * third // 3] for third in (1, 2))
    names = (f"1: under {low:.6g}", f"2: {low:.6g} to {high:.6g}", f"3: over {high:.6g}")
    return {well: names[(value >= low) + (value > high)] for well, value in numbers.items()}


def column(field: Field, name: str, wells: Sequence[Well]) -> Sequence[Cell]:
    """A column of `wells list`, in the report's units."""
    return _COLUMNS[name](field, wells)


def listed_as(field: Field, typed: str) -> str | None:
    """The column of `wells list` that a name stands for, if any."""
    name = typed.casefold().replace(" ", "_")
    return name if (name := _SHORT_NAMES.get(name, name)) in names(field) else None


def meeting(field: Field, wells: list[Well], condition: Condition) -> list[Well]:
    if name := listed_as(field, condition.name):
        check_value(field, name, condition)
        cells = column(field, name, wells)
    else:
        cells = attribute_cells(
            field, attribute(field, condition.name, also=names(field)), wells, condition.value
        )
    return [well for well, holds in zip(wells, condition.holds(cells), strict=True) if holds]


def check_value(field: Field, name: str, condition: Condition) -> None:
    """A mistyped value would match no well, or with != every well, in silence."""
    if name == "type":
        field.require_types()
    if allowed := VALUES.get(name):
        for choice in condition.parts:
            if not any(Condition(name, "=", choice).holds(allowed)):
                raise UsageError(f"There is no {name} {choice!r}. There are: {', '.join(allowed)}.")


def attribute(field: Field, name: str, also: Sequence[str] = ()) -> str:
    """Its stored name. The unit in brackets may be left out."""
    known, wanted = attributes.names(field.connection), name.removeprefix("attribute:")
    alike = [each for each in known if attributes.bare(each) == attributes.bare(wanted)]
    if wanted.casefold() in map(str.casefold, known) or not (alike or also):
        return attributes.resolve(known, wanted)
    if len(alike) == 1 and (attributes.bare(wanted) == wanted.casefold().replace("_", " ")):
        return alike[0]
    choices = shortlist(alike or [*also, *known], 60)
    raise WellsError(
        f"There is no {'single ' * (len(alike) > 1)}column or attribute {name!r}. There are: {choices}."
    )


def form_of(value: str) -> Literal["pattern", "date", "plain"]:
    if re.search("[*?]", value):
        return "pattern"
    return "date" if re.match(r"\d{4}-\d\d-\d\d\s*(,|$)", value) else "plain"


def attribute_cells(field: Field, name: str, wells: Sequence[Well], like: str = "") -> list[Cell]:
    """As numbers, dates or text, whichever can be compared with the value `like`."""
    values: Mapping[int, Cell]
    if attributes.is_numeric(field.connection, name) and form_of(like) != "pattern":
        values = attributes.numbers(field.connection, name)
    else:
        texts = attributes.labels(field.connection, name)
        values = (form_of(like) == "date" and past.as_dates(name, texts)) or texts
    return [values.get(well.id) for well in wells]
