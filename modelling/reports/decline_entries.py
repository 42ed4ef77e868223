"""Declines as an engineer enters them and as reports show them. Rates are in the stored unit."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

import numpy as np
from msgspec import structs

from wells.modelling.curves import fitting
from wells.modelling.curves.arps import TERMINAL
from wells.modelling.field.field import Field
from wells.modelling.outlook import own_declines
from wells.modelling.outlook.endings import Endings
from wells.modelling.outlook.outlook import Outlook
from wells.modelling.records.declines import OwnDecline
from wells.modelling.records.limits import Limits, check_terminal
from wells.store import production
from wells.store.cadences import YEAR
from wells.store.catalogue import Producer
from wells.store.errors import UsageError, WellsError

LIKE_A_PERCENTAGE = 5  # as a nominal decline, it leaves under 1% of an exponential well's rate in a year


class Entry(NamedTuple):
    """The fields of an OwnDecline, with None for those that are left open."""

    qi: float | None = None
    di: float | None = None
    b: float | None = None
    plateau: float | None = None
    terminal: float | None = None
    start: date | None = None
    fit_from: date | None = None
    fit_to: date | None = None
    usual_terminal: bool = False

    @property
    def needs_a_fit(self) -> bool:
        return None in (self.qi, self.di, self.b)

    @property
    def is_a_window(self) -> bool:
        """Such a decline is fitted again with each use."""
        return self._replace(fit_from=None, fit_to=None) == Entry()

    def draft(self, well: Producer) -> OwnDecline:
        """With any valid value where a fit is still to come."""
        has_window = self.needs_a_fit and (self.fit_from or self.fit_to)
        first, last = (self.fit_from or well.first_date, self.fit_to) if has_window else (date.min, None)
        if self.is_a_window:
            return OwnDecline(fit_from=first, fit_to=last or date.max)
        return OwnDecline(
            qi=1.0 if self.qi is None else self.qi,
            di=self.di or 0,
            b=self.b or 0,
            start=self.start or well.next_day,
            fit_from=first,
            fit_to=last or date.max,
            usual_terminal=self.needs_a_fit or self.usual_terminal,
            plateau=self.plateau or 0,
            terminal=self.terminal,
        )

    def check(self, well: Producer, confirm_di: bool) -> None:
        own = self.draft(well)
        if own.di >= LIKE_A_PERCENTAGE and not confirm_di:
            raise WellsError(
                f"--di {own.di:g} is a nominal decline of {own.di:.0%} a year. If you mean {own.di:g}%,"
                f" give --di {own.di / 100:g}. If the well really falls this fast, add --confirm-di."
            )
        check_terminal(own.terminal)
        if not self.needs_a_fit:
            return
        if not well.gas_total:
            raise UsageError(f"{well.name} has made no gas to fit. Give all of qi, di and b.")
        if own.start and own.start != well.next_day:
            raise UsageError(
                f"A fitted decline starts on {well.next_day}. Give all of qi, di and b, or no start."
            )
        if max(own.fit_from, well.first_gas or date.max) >= min(own.fit_to, well.last_gas or date.min):
            raise UsageError(
                f"{well.name} has no flow in that window."
                f" Its records run from {well.first_date} to {well.last_date}."
            )


def completed(field: Field, entries: dict[Producer, Entry]) -> dict[str, OwnDecline]:
    """By well. The parameters that an entry leaves open are fitted to agree with those that it gives."""
    found = {well.name: entry.draft(well) for well, entry in entries.items()}
    for batch in production.batches(
        [well for well, each in entries.items() if each.needs_a_fit and not each.is_a_window]
    ):
        given = np.array([(entries[well].qi, entries[well].di, entries[well].b) for well in batch], float)
        held = fitting.Held(given[:, 0], given[:, 1] / YEAR, given[:, 2])
        curve = own_declines.onward(
            [found[well.name] for well in batch], field.histories(batch), TERMINAL, held
        )
        fitted = np.hstack([curve.qi, curve.di * YEAR, curve.b])
        for well, (qi, di, b) in zip(batch, np.where(np.isnan(given), fitted, given).tolist(), strict=True):
            found[well.name] = structs.replace(found[well.name], qi=qi, di=di, b=b)
    return found


class Shown(NamedTuple):
    basis: str
    start: date
    qi: float
    di: float
    b: float
    fit_from: date | None = None
    fit_to: date | None = None
    plateau_months: float | None = None
    terminal_percent: float | None = None  # of own parameters that have one


def shown(field: Field, wells: list[Producer]) -> list[Shown]:
    """Each well's own decline as it was stored, or else the tail of its forecast."""
    found = dict(_windows(field, [w for w in wells if (own := field.declines.get(w.name)) and not own.start]))
    if others := [well for well in wells if well.name not in field.declines]:
        found.update(_automatic(field, others))
    return [
        found.get(well.name) or _typed(field.declines[well.name], limits)
        for well, limits in zip(wells, Endings(field).of(wells), strict=True)
    ]


def _typed(own: OwnDecline, limits: Limits) -> Shown:
    assert own.start
    terminal = own_declines.terminal_of(own, limits) or own.terminal
    return Shown(
        own.basis,
        own.start,
        own.qi,
        own.di,
        own.b,
        own.first_day,
        own.last_day,
        own.plateau or None,
        terminal,
    )


def _windows(field: Field, wells: list[Producer]) -> Iterator[tuple[str, Shown]]:
    for batch in production.batches(wells):
        declines = [field.declines[well.name] for well in batch]
        curve = own_declines.onward(declines, field.histories(batch), TERMINAL)
        parameters = np.hstack([curve.qi, curve.di * YEAR, curve.b]).tolist()
        for well, own, (qi, di, b) in zip(batch, declines, parameters, strict=True):
            yield well.name, Shown(own.basis, well.next_day, qi, di, b, own.first_day, own.last_day)


def _automatic(field: Field, wells: list[Producer]) -> Iterator[tuple[str, Shown]]:
    outlook = Outlook(field)
    for batch in outlook.batches(wells, 1):
        tail, basis = batch.gas_tail, f"{outlook.served[batch.cadence].method} + Arps"
        columns = (each.tolist() for each in (tail.start, tail.qi, tail.di * YEAR, tail.b))
        for well, *parameters in zip(batch.wells, *columns, strict=True):
            yield well.name, Shown(basis, *parameters)
