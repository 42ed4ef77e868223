"""Each well's future: the engineer's own decline where there is one, else the model's."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date
from functools import cached_property

import numpy as np

from wells.modelling.curves.arps import TERMINAL
from wells.modelling.curves.statistics import MIDDLE, Band
from wells.modelling.field.events import DateRange
from wells.modelling.field.field import Field
from wells.modelling.field.planned import Planned
from wells.modelling.field.status import Status
from wells.modelling.forecasting import serving
from wells.modelling.forecasting.features.monthly_history import MAX_MONTHS
from wells.modelling.forecasting.features.peers import PeerWells
from wells.modelling.records.limits import Limits
from wells.modelling.runtime.overlapping import overlapped
from wells.store import production
from wells.store.cadences import Cadence
from wells.store.catalogue import Producer
from wells.store.errors import WellsError
from wells.store.histories import later
from wells.store.measurements import PHASES

from .ages import Ages
from .downtime import Downtime, merged
from .endings import Endings
from .forecast_batch import ForecastBatch
from .model_forecast import ForecastInputs, LongTermInputs, forecast_wells
from .peer_sample import read_peer_wells
from .planning.newcomers import TOO_FEW, Newcomers
from .planning.plans import MONTHS, Analogues
from .recent_histories import read_recent_histories

_ROOM_PER_PERIOD = 2  # a forecast period takes about as much memory as this many of history


class Outlook:
    """Of the wells of a Field. `limits` overrule the stored ones, and `downtime` adds to what is logged.

    An `uninterrupted` outlook is what the wells could make, with no downtime or abandonment to come.
    """

    def __init__(
        self,
        field: Field,
        *,
        model: int | str | None = None,
        needs_band: bool = True,
        limits: Limits | None = None,
        downtime: Downtime | None = None,
        uninterrupted: bool = False,
        load_peers: Callable[[Field], PeerWells] = read_peer_wells,
    ) -> None:
        self.field, self.endings = field, Endings(field, limits)
        self._downtime, self._uninterrupted = downtime or {}, uninterrupted
        self._model, self._needs_band = model, needs_band
        self._load_peers, self.newcomers = load_peers, Newcomers(field.whole, self.analogues)

    @cached_property
    def peers(self) -> PeerWells:
        return self._load_peers(self.field)

    @cached_property
    def served(self) -> dict[Cadence, serving.Served]:
        return serving.served(self.field, self._model, self._needs_band)

    @property
    def notes(self) -> list[str]:
        return [note for each in self.served.values() for note in each.notes]

    @cached_property
    def first_day(self) -> np.datetime64 | None:
        """The day after the field's date."""
        return later(np.datetime64(day)) if (day := self.field.calendar.today) else None

    @cached_property
    def wells(self) -> list[Producer]:
        """The chosen wells that have a forecast, with the planned ones last."""
        wells = self.field.producing_or_planned
        if not (isinstance(wells[-1], Planned) and (reason := self.why_no_plans)):
            return wells
        producing = [well for well in wells if not isinstance(well, Planned)]
        if self.field.names or not producing:
            raise WellsError(f"{wells[-1].name} is planned, and {reason}.")
        return producing

    @property
    def why_no_plans(self) -> str | None:
        if not all(served.forecaster.HAS_BAND for served in self.served.values()):
            return "the paper preset forecasts no planned well"
        return None if self.newcomers.can_be_forecast else TOO_FEW

    @cached_property
    def living(self) -> list[Producer]:
        """Those that have a future. An ended well has no reserves and no share in totals."""
        return [well for well in self.wells if self.field.status(well) != Status.ENDED]

    def closures(self, well: Producer) -> list[DateRange]:
        """That reach into its forecast, in order and without overlaps."""
        if self._uninterrupted:
            return []
        every = self.field.events.closed(well) + self._downtime.get(well.name, [])
        return merged([each for each in every if each.last >= well.next_day]) if every else []

    def batches(
        self, wells: Sequence[Producer], periods_ahead: int, near: bool = False
    ) -> Iterator[ForecastBatch]:
        """Planned wells come last, in batches of their own. `near`: only the near term will be asked for."""
        room = MAX_MONTHS + _ROOM_PER_PERIOD * periods_ahead
        kinds = ([w for w in wells if isinstance(w, Planned) == planned] for planned in (False, True))
        batches = (batch for kind in kinds for batch in production.batches(kind, room, near))
        inputs = (self._read_inputs(batch, near) for batch in batches)
        for _, forecast in overlapped(forecast_wells, inputs):
            batch = forecast.inputs.wells
            closures, declines = [*map(self.closures, batch)], [*map(self.field.decline, batch)]
            yield ForecastBatch(self.field, self.endings, forecast, closures, declines)

    def batch_until(
        self, wells: Sequence[Producer], day: date, periods_ahead: int
    ) -> Iterator[ForecastBatch]:
        """Forecast up to `day`, in any order. Only the wells that need it go beyond the near term."""
        reach = {cadence: served.forecaster.near_term_days for cadence, served in self.served.items()}
        for near in (True, False):
            chosen = [well for well in wells if ((day - well.next_day).days <= reach[well.cadence]) == near]
            yield from self.batches(chosen, periods_ahead, near)

    def _read_inputs(self, wells: list[Producer], near: bool) -> ForecastInputs:
        forecaster = self.served[wells[0].cadence].forecaster
        recent, is_whole = read_recent_histories(self.field, wells)
        long_term = None
        if not near:
            long_term = LongTermInputs(recent if is_whole else self.field.histories(wells), self.peers)
        plans = self.newcomers.find_plans(wells) if forecaster.HAS_BAND else None
        terminal = [
            limits.terminal / 100 if limits.terminal else TERMINAL for limits in self.endings.of(wells)
        ]
        is_long_shut_in = np.array([*map(self.field.is_long_shut_in, wells)])
        return ForecastInputs(
            wells, forecaster, recent, is_long_shut_in, plans, np.array(terminal), long_term
        )

    def is_near(self, days: float) -> bool:
        """Whether so many days lie within the near term of every well."""
        return all(days <= served.forecaster.near_term_days for served in self.served.values())

    def analogues(self, wells: list[Producer]) -> Analogues:
        """The lives of these wells, which need not be chosen. Planned downtime is no part of them."""
        field, row = self.field.whole, {well.id: index for index, well in enumerate(wells)}
        outlook = Outlook(field, model=self._model, uninterrupted=True, load_peers=lambda _: self.peers)
        volumes, recorded = np.zeros((len(wells), len(PHASES), MONTHS)), np.zeros(len(wells), int)
        for batch in outlook.batches(wells, MONTHS):
            ages, rows = Ages(field, batch.wells, MONTHS), [row[well.id] for well in batch.wells]
            recorded[rows] = ages.is_past.sum(axis=1)
            for index, phase in enumerate(PHASES):
                ahead = batch.volumes(phase, ages.edges, Band.CUMULATIVE)[:, [MIDDLE]]
                volumes[rows, index] = ages.volumes(phase, ahead * batch.is_alive[:, None, None])[:, 0]
        return Analogues(wells, volumes, recorded)
