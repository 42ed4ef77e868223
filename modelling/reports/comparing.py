"""What the reports that compare today with a snapshot have in common."""

from collections.abc import Sequence

import numpy as np

from wells.modelling.field import columns
from wells.modelling.field.field import Field
from wells.modelling.outlook.frozen import Snapshot
from wells.store.catalogue import Producer, Well
from wells.store.errors import WellsError
from wells.store.histories import Array
from wells.store.table import Table, shortlist

DELETED = "(deleted)"


class Matched:
    """The rows of a comparison: the chosen wells that the snapshot holds or that are new, then deleted ones.

    `new` are the wells that may have come since. A snapshot of a part of the field takes on none.
    """

    def __init__(self, field: Field, snapshot: Snapshot, new: Sequence[Producer]) -> None:
        self._field, card = field, snapshot.card
        if not field.calendar.today or field.calendar.today < card.day:
            reach = f"end on {field.calendar.today}" if field.calendar.today else "have no dates"
            raise WellsError(f"The snapshot {card.name!r} begins after {card.day}, and the data {reach}.")
        held = {well.id for well in snapshot.wells if well}
        wanted = held if card.chosen_by else held | {well.id for well in new if well.dated}
        self.wells: list[Well] = [well for well in field.wells if well.id in wanted]
        gone = (
            []
            if field.conditions or field.names
            else [k for k, well in enumerate(snapshot.wells) if not well]
        )
        self.names = np.array(
            [well.name for well in self.wells] + snapshot.frozen.names[gone].tolist(), object
        )
        if not len(self.names):
            raise WellsError(f"None of these wells is in the snapshot {card.name!r}.")
        self.place = {well.id: row for row, well in enumerate(self.wells)}
        # The row that each of the snapshot's wells belongs to, or -1. Merged wells share one.
        self.row = np.array([self.place.get(well.id, -1) if well else -1 for well in snapshot.wells], int)
        self.row[gone] = len(self.wells) + np.arange(len(gone))
        self._held = self.summed(np.ones(len(self.row)))  # how many of the snapshot's wells each row has

    def __len__(self) -> int:
        return len(self.names)

    def summed(self, frozen: Array) -> Array:
        """(rows,) from a value for each of the snapshot's wells. NaN counts as nothing."""
        return np.bincount(self.row + 1, np.nan_to_num(frozen), len(self) + 1)[1:]

    @property
    def is_new(self) -> Array:
        return np.asarray(self._held == 0)

    @property
    def notes(self) -> list[str]:
        merged = self.names[self._held > 1].tolist()
        return [
            f"Merged since, so compared with the sum of their ids' outlooks: {shortlist(merged)}."
        ] * bool(merged)

    def labels(self, by: str) -> list[str]:
        return columns.groups(self._field, self.wells, by) + [DELETED] * (len(self) - len(self.wells))


def added_up(table: Table, keys: dict[str, Sequence[str]]) -> Table:
    """A row for each combination of `keys`, with the number of `wells` and the sums of their volumes."""
    labels = [*zip(*keys.values(), strict=True)]
    number = {label: index for index, label in enumerate(sorted(set(labels)))}
    group = np.array([number[label] for label in labels], int)
    found = {name: np.array([label[k] for label in number], object) for k, name in enumerate(keys)}
    found["wells"] = np.bincount(group, minlength=len(number))
    for name, cells in table.columns.items():
        if name.endswith("_unit"):
            found[name] = np.array(cells[: len(number)], object)
        elif cells.dtype.kind == "f":
            sums, known = (
                np.bincount(group, each, len(number)) for each in (np.nan_to_num(cells), ~np.isnan(cells))
            )
            found[name] = np.where(known > 0, sums, np.nan)
    return Table(found)
