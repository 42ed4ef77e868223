"""One well held in memory, so that declines can be tried on it without the database."""

from dataclasses import replace
from datetime import date

import numpy as np
from msgspec import Struct, structs

from wells.modelling.field.opening import change_field
from wells.modelling.outlook import own_declines
from wells.modelling.outlook.life import Life
from wells.modelling.outlook.outlook import Outlook
from wells.modelling.outlook.whole_life import WholeLife, whole_life
from wells.modelling.records.declines import DECLINES, OwnDecline
from wells.store.cadences import YEAR
from wells.store.database import Location
from wells.store.errors import WellsError
from wells.store.histories import Array

from .decline_entries import Entry
from .recovery import produced_so_far

_QI_STEP, _DI_STEP, _B_STEP = 1.02, 1.05, 0.05  # two factors and a difference
_SMALLEST_DI = 0.001
_HIGHEST_DRAWN = 1.5  # times the best rate on record, since a curve that is drawn back grows without bound


class Trial(Struct, frozen=True):
    """What a well comes to under one decline. All but the declines are in the report's unit."""

    own: OwnDecline | None  # None for the model's
    parameters: OwnDecline | None  # its own if they are typed, or else its fit's; None with no gas to fit
    is_in_force: bool
    life: WholeLife
    curve: Array  # gas per day in each period on record
    eur: Array  # (STATISTICS,)


class DeclineStudy:
    """Of the outlook's one well. It reads all that it needs while the field is still open."""

    def __init__(self, outlook: Outlook) -> None:
        self._field, (self.well,) = outlook.field, outlook.wells
        (self._batch,) = outlook.batches([self.well], 1)
        self.factor = self._field.display.factor("gas")  # from the stored unit to the report's
        self.produced = produced_so_far(self._field, [self.well], "gas")["gas_cumulative"].item()
        self.model = self.tried(None)
        # Where nudging starts.
        self.fit = self.tried(self.model.parameters) if self.model.parameters else None
        own = self._field.declines.get(self.well.name)
        self.stored = self.tried(own) if own else self.model

    @property
    def fitted_from(self) -> date | None:
        """The first day of the automatic fit."""
        life = self.model.life
        return next(iter(life.fit_days[~np.isnan(life.fit)].astype("datetime64[D]").tolist()), None)

    def tried(self, own: OwnDecline | None) -> Trial:
        used = own and self._field.in_force(self.well, own)
        life, histories = whole_life(Life(replace(self._batch, declines=[used]))), self._batch.histories
        curve = life.fit
        if own and own.start:
            curve, best = own_declines.drawn_back(own, histories), np.nan_to_num(histories.rates["gas"]).max()
            begins = own.first_day or self.fitted_from or date.min
            is_drawn = (curve <= _HIGHEST_DRAWN * best) & (
                life.fit_days >= np.array(begins, life.fit_days.dtype)
            )
            curve = np.where(is_drawn, curve * self.factor, np.nan)
        parameters = own if own and own.start else self._fitted(own or OwnDecline())
        return Trial(own, parameters, used is own, life, curve, self.produced + life.remaining)

    def _fitted(self, window: OwnDecline) -> OwnDecline | None:
        if not self.well.last_gas:
            return None
        curve = own_declines.onward([window], self._batch.histories, self._batch.terminal)
        if not (qi := curve.qi.item()) > 0:
            return None
        di = np.maximum(curve.di, curve.terminal).item() * YEAR
        return structs.replace(
            window, qi=qi, di=di, b=curve.b.item(), start=self.well.next_day, usual_terminal=True
        )

    def nudged(self, trial: Trial, name: str, steps: int) -> Trial:
        """With one of qi, di and b a little higher or lower, at a round value."""
        if not (own := trial.parameters):
            raise WellsError(f"{self.well.name} has no gas to fit, so type its decline.")
        if name == "qi":
            value = _rounded(own.qi * self.factor * _QI_STEP**steps) / self.factor
        elif name == "di":
            value = min(100, _rounded(max(own.di, _SMALLEST_DI) * _DI_STEP**steps))
        else:
            value = min(2, max(0, round((round(own.b / _B_STEP) + steps) * _B_STEP, 2)))
        return self.tried(structs.replace(own, **{name: float(value)}))

    def through(self, first: date | None, last: date | None) -> Trial:
        """A fit through these days. It refuses a window without flow."""
        entry = Entry(fit_from=first or self.well.first_date, fit_to=last)
        gas, days = self._batch.histories.series["gas"], self._batch.histories.periods(0)
        begin, end = np.array([first or date.min, last or date.max], days.dtype)
        if np.count_nonzero(gas[(days >= begin) & (days <= end)] > 0) < 2:
            raise WellsError(f"{self.well.name} has too little gas in that window. A fit needs two readings.")
        entry.check(self.well, confirm_di=True)
        return self.tried(entry.draft(self.well))


def _rounded(value: float) -> float:
    return float(f"{value:.3g}")


def save(well: str, own: OwnDecline | None, *, db: Location = None) -> None:
    """None leaves the well to the model."""
    with change_field(db, [well]) as field:
        DECLINES.put(field.connection, field.wells[0].name, own)
