"""What the reports that add wells up have in common."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from msgspec import Struct

from wells.modelling.field import columns
from wells.modelling.field.field import Field
from wells.modelling.field.planned import Planned
from wells.modelling.field.status import Status
from wells.modelling.outlook.outlook import Outlook
from wells.store import production
from wells.store.catalogue import Producer, Well
from wells.store.errors import WellsError
from wells.store.histories import Array
from wells.store.table import shortlist

_MOST_NAMED = 3


class Groups(Struct, frozen=True):
    names: Array
    number: dict[int, int]  # by well id

    @classmethod
    def of(cls, field: Field, wells: Sequence[Producer], by: str) -> Groups:
        return cls.labelled(wells, columns.groups(field, wells, by))

    @classmethod
    def labelled(cls, wells: Sequence[Well], labels: list[str], order: Callable[[str], Any] = str) -> Groups:
        numbers = {name: number for number, name in enumerate(sorted(set(labels), key=order))}
        return cls(
            np.array([*numbers], object),
            {well.id: numbers[name] for well, name in zip(wells, labels, strict=True)},
        )

    def __len__(self) -> int:
        return len(self.names)

    def numbers(self, wells: Sequence[Producer]) -> Array:
        return np.array([self.number[well.id] for well in wells], int)

    def made(self, field: Field, wells: Sequence[Producer], edges: Array) -> dict[str, Array]:
        """What these wells recorded between `edges`: by phase, (groups, periods)."""
        made = {phase: np.zeros((len(self), len(edges) - 1)) for phase in field.display.phases}
        for batch in production.batches(wells, len(edges)):
            actuals = field.actuals(batch, edges[0].item())
            for phase, total in made.items():
                np.add.at(total, self.numbers(batch), actuals.volumes(phase, edges))
        return made

    def sizes(self, wells: Sequence[Producer]) -> Array:
        return np.bincount(self.numbers(wells), minlength=len(self))


def on_the_calendar(outlook: Outlook) -> list[Producer]:
    """The living wells that have real dates. It refuses if there is none."""
    if not any(well.dated for well in outlook.wells):
        raise WellsError("These wells have no dates, so no common calendar. Ingest them with --start.")
    return [well for well in outlook.living if well.dated]


def days_ahead(outlook: Outlook, edges: Array) -> Array:
    """From the field's date to the end of each period."""
    return np.asarray(edges[1:] - outlook.first_day).astype(float)


def planned_only(wells: Sequence[Producer]) -> list[Planned]:
    return [well for well in wells if isinstance(well, Planned)]


def _of_counted_plans(outlook: Outlook, planned: list[Planned]) -> list[str]:
    doubts, types = outlook.newcomers.doubts(planned), outlook.field.types
    if types and (untyped := [well.name for well in planned if well.name not in types]):
        doubts["no type yet, which `wells classify` would give"] = untyped
    notes = [f"Planned with {doubt}: {shortlist(names)}." for doubt, names in doubts.items()]
    if any(well.chance < 1 for well in planned):
        notes.append("A planned well's mean allows for its chance of being drilled. Its percentiles do not.")
    return notes


def of_plans(outlook: Outlook) -> list[str]:
    """Notes on the planned wells, and on those that should have begun."""
    field, notes = outlook.field, []
    if planned := planned_only(field.producing_or_planned):
        if reason := outlook.why_no_plans:
            notes.append(
                f"Planned wells are left out, because {reason}: {shortlist([w.name for w in planned])}."
            )
        else:
            notes += _of_counted_plans(outlook, planned)
    if lapsed := [f"{name} ({text})" for name, text in field.schedule.lapsed(field.wells).items()]:
        notes.append(
            "Not counted, with no production and a first gas date that has passed or is no date:"
            f" {shortlist(lapsed)}."
        )
    return notes


def who_counts(outlook: Outlook, dated_only: bool) -> list[str]:
    """A note on the wells that are in a sum in some other way than flowing wells are. It names only a few."""
    kinds: dict[str, list[str]] = {}
    for well in outlook.wells:
        if kind := _way_of_counting(outlook.field, well, dated_only):
            kinds.setdefault(kind, []).append(well.name)
    parts = [
        f"{len(names):,} {kind}" + (f" ({', '.join(names)})" if len(names) <= _MOST_NAMED else "")
        for kind, names in sorted(kinds.items())
    ]
    return [f"Wells: {'; '.join(parts)}."] * bool(parts) + of_plans(outlook)


def _way_of_counting(field: Field, well: Producer, dated_only: bool) -> str | None:
    if field.status(well) == Status.ENDED:
        return "ended, with nothing to come"
    if isinstance(well, Planned):
        return "planned"
    if dated_only and not well.dated:
        return "without dates, left out"
    if field.is_long_shut_in(well) and not field.decline(well):
        return "long shut in, counted by the chance of a restart"
    return "late, taken to go on" if field.status(well) == Status.LATE else None
