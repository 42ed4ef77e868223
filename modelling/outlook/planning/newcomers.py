"""Finding the wells that are forecast from a plan: planned, dewatering and new ones."""

from collections.abc import Callable, Sequence
from datetime import date
from functools import cached_property

import numpy as np

from wells.modelling.field.field import Field
from wells.modelling.field.planned import Planned
from wells.modelling.outlook import ages
from wells.modelling.outlook.phases import is_dewatering
from wells.store.catalogue import Producer
from wells.store.measurements import PHASES

from .blending import PlannedRates
from .dewatering import DewateringRecord, FirstGas
from .plans import FEWEST_ANALOGUES, MOST_ANALOGUES, Analogues, Planner

# After first gas, when a plan has no more weight. benchmarks/planned_wells.py measures the gain.
_SETTLED_DAYS = 180
TOO_FEW = (
    f"there are too few wells to learn from (it takes {FEWEST_ANALOGUES} that have produced"
    f" for {_SETTLED_DAYS} days)"
)


def _age(well: Producer) -> int:
    """In days, at the start of its forecast."""
    return (well.next_day - born).days if (born := ages.birth(well)) else 0


class Newcomers:
    """The field's chosen wells are the analogues. `lives` gives their volumes, once a plan is needed."""

    def __init__(self, field: Field, lives: Callable[[list[Producer]], Analogues]) -> None:
        self._field, self._lives = field, lives

    @cached_property
    def _analogues(self) -> list[Producer]:
        """Newest first. A large field lends an even sample."""
        settled = [w for w in self._field.wells if isinstance(w, Producer) and _age(w) >= _SETTLED_DAYS]
        wells = sorted(ages.from_birth(self._field, settled, FEWEST_ANALOGUES), key=ages.born, reverse=True)
        return wells[:: 1 + len(wells) // (MOST_ANALOGUES + 1)]

    @property
    def can_be_forecast(self) -> bool:
        return len(self._analogues) >= FEWEST_ANALOGUES

    @cached_property
    def _planner(self) -> Planner:
        return Planner(self._field, self._lives(self._analogues))

    def _first_gas(self, well: Producer) -> date | None:
        """Of a well that goes by its plan; else None."""
        if isinstance(well, Planned):
            return well.planned_for
        field = self._field
        if _age(well) >= _SETTLED_DAYS or not well.dated or well.id not in field.schedule.first_gas:
            return None
        if born := ages.birth(well):
            return None if field.began_before_its_records(well) else born
        return (
            max(field.schedule.first_gas[well.id], well.next_day)
            if self._overdue(well) < _SETTLED_DAYS
            else None
        )

    def _overdue(self, well: Producer) -> int:
        """The days by which a well on record is late with its first gas."""
        if isinstance(well, Planned) or ages.birth(well):
            return 0
        return (well.next_day - self._field.schedule.first_gas[well.id]).days

    def doubts(self, wells: Sequence[Producer]) -> dict[str, list[str]]:
        return self._planner.describer.doubts(wells)

    @cached_property
    def _dewatering_record(self) -> DewateringRecord:
        return DewateringRecord([well for well in self._field.wells if isinstance(well, Producer)])

    def _estimate_first_gas(self, well: Producer) -> FirstGas | None:
        if day := self._first_gas(well):
            return FirstGas(day)
        return self._dewatering_record.estimate_first_gas(well) if is_dewatering(well) else None

    def find_plans(self, wells: Sequence[Producer]) -> PlannedRates | None:
        """Return the plans of the planned, new and dewatering wells among `wells`, if there are any."""
        starts = {row: start for row, well in enumerate(wells) if (start := self._estimate_first_gas(well))}
        if not (starts and self.can_be_forecast):
            return None
        chosen = [wells[row] for row in starts]
        dates, probabilities = zip(*starts.values(), strict=True)
        age = np.array([(well.next_day - day).days for well, day in zip(chosen, dates, strict=True)])
        overdue = [self._overdue(well) if self._first_gas(well) else 0 for well in chosen]
        fading = (1 - np.maximum(age, overdue).clip(0)[:, None] / _SETTLED_DAYS) ** 2
        # Water that is pumped before first gas is no part of a plan.
        flows_early = [
            [bool(well.total(phase)) and not ages.birth(well) for phase in PHASES] for well in chosen
        ]
        plans = self._planner.plans(chosen, dates)
        weights, has_records = np.where(flows_early, 0, fading), [not isinstance(w, Planned) for w in chosen]
        return PlannedRates([*starts], plans, age, weights, np.array(probabilities), np.array(has_records))
