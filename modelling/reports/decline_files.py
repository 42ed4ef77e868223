"""A file of declines, in the layout that `eur` or `decline` exports."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from wells.modelling.field.field import Field
from wells.modelling.outlook.outlook import Outlook
from wells.modelling.records.declines import OwnDecline
from wells.store import unit_words, units
from wells.store.cadences import MONTHLY, YEAR
from wells.store.catalogue import Producer
from wells.store.errors import UsageError, WellsError
from wells.store.ingest.lists import ListFile

from .decline_entries import Entry, shown

_NUMBERS = {
    "qi": ("tail_qi_per_day", "qi", "qi per day"),
    "di": ("tail_di_nominal_per_year", "di", "di nominal per year"),
    "b": ("tail_b", "b", "b factor"),
    "plateau": ("tail_plateau_months", "plateau months", "plateau"),
    "terminal": ("terminal_effective_percent_per_year", "terminal percent", "terminal"),
}
_DATES = {
    "start": ("tail_start_date", "start", "start date"),
    "fit_from": ("fit from",),
    "fit_to": ("fit to",),
}
_AS_EXPORTED = 1e-5  # a spreadsheet drops the last digits


class DeclineFile:
    def __init__(self, source: Any, date_order: str | None) -> None:
        self._file = file = ListFile(source, _NUMBERS | _DATES | {"unit": ("gas_unit", "unit")})
        # Such a column would be taken for empty, and its parameter fitted.
        if unclear := [
            name for name in file.unread if name.casefold().partition(" ")[0] in ("qi", "di", "b")
        ]:
            raise WellsError(
                f"{file.name}: the column {unclear[0]!r} is not understood. Call it qi (gas per day, with the"
                " unit in a column gas_unit), di (nominal, per year) or b."
            )
        starts, firsts, lasts = file.days(*_DATES, order=date_order)
        self._entries = [
            Entry(
                qi, di, b, plateau or None, terminal, start and start[0], first and first[0], last and last[1]
            )
            for qi, di, b, plateau, terminal, start, first, last in zip(
                *file.numbers(*_NUMBERS), starts, firsts, lasts, strict=True
            )
        ]

    @property
    def is_of_eur(self) -> bool:
        return "limit_per_day" in self._file.unread

    def __len__(self) -> int:
        return len(self._file)

    def changes(self, field: Field, confirm_di: bool) -> dict[Producer, Entry]:
        """Without the rows that are empty, or that say what the well's outlook already does."""
        file, known = self._file, {well.id: well for well in field.producing_or_planned}
        rows: dict[Producer, int] = {}
        entries: dict[Producer, Entry] = {}
        cells = zip(
            file.wells(field.connection, field.roster.wells), self._entries, file.texts("unit"), strict=True
        )
        for row, (named, entry, unit) in enumerate(cells):
            if entry._replace(start=None, terminal=None) == Entry():
                continue
            if not (well := known.get(named.id)):
                raise file.refusal(row, f"{named.name} has no production, and is not planned.")
            try:
                entry = entry._replace(qi=entry.qi and entry.qi * _to_stored(field, unit))
            except WellsError as fault:
                raise file.refusal(row, fault, "unit") from None
            if entries.setdefault(well, entry) != entry:
                raise file.refusal(row, f"An earlier line has another decline for {well.name}.")
            rows[well] = row
        for well, present in _present(field, [well for well in entries if not entries[well].needs_a_fit]):
            if well in entries and _says(entries[well], present):
                del entries[well]
            elif well in entries and present.terminal is not None:
                entries[well] = _with_terminal_unpinned(entries[well], present, field.declines.get(well.name))
        for well, entry in entries.items():
            try:
                entry.check(well, confirm_di)
            except WellsError as fault:
                raise file.refusal(rows[well], str(fault).replace("--di ", "di ")) from None
        return entries


def _to_stored(field: Field, unit: str) -> float:
    stored = field.display.stored.get("gas", units.AS_REPORTED)
    if not unit:
        return 1 / field.display.factor("gas")
    if (name := unit if unit == units.AS_REPORTED else unit_words.parse_option(unit, "gas").name) == stored:
        return 1.0
    if units.AS_REPORTED in (name, stored):
        raise UsageError(f"The stored gas is {stored}, so that cannot be converted. Empty the cell.")
    return units.factor("gas", name, stored)


def _present(field: Field, wells: list[Producer]) -> Iterator[tuple[Producer, Entry]]:
    """The rows that `decline` and `eur` would export now."""
    owners = [well for well in wells if well.name in field.declines]
    for well, own in zip(owners, shown(field, owners), strict=True):
        window = own.fit_from, own.fit_to
        yield well, Entry(own.qi, own.di, own.b, own.plateau_months, own.terminal_percent, own.start, *window)
    for batch in Outlook(field).batches(wells, 1):
        tail = batch.gas_tail
        numbers = np.stack(
            [tail.qi, tail.di * YEAR, tail.b, tail.plateau / MONTHLY.days, 100 * tail.terminal], 1
        )
        for well, values, start in zip(batch.wells, numbers.tolist(), tail.start.tolist(), strict=True):
            yield well, Entry(*values)._replace(start=start)


def _with_terminal_unpinned(entry: Entry, present: Entry, old: OwnDecline | None) -> Entry:
    """A terminal decline that the file only repeats goes on following the stored limits."""
    is_repeated = entry.terminal is not None and _is_close(entry.terminal, present.terminal)
    if not is_repeated or (old and old.terminal is not None):
        return entry
    return entry._replace(terminal=None, usual_terminal=old.usual_terminal if old and old.start else True)


def _is_close(one: float | None, other: float | None) -> bool:
    return math.isclose(one or 0, other or 0, rel_tol=_AS_EXPORTED, abs_tol=1e-9)


def _says(entry: Entry, present: Entry) -> bool:
    """An empty terminal decline agrees with any."""
    pairs = [
        (entry.qi, present.qi),
        (entry.di, present.di),
        (entry.b, present.b),
        (entry.plateau, present.plateau),
    ]
    pairs += [] if entry.terminal is None else [(entry.terminal, present.terminal)]
    return entry.start == present.start and all(_is_close(*pair) for pair in pairs)
