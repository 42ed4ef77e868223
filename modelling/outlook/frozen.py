"""An outlook as a snapshot keeps it: plain numbers, which need no model and no data to be read."""

import io
import zipfile
import zlib
from datetime import date

import numpy as np
from msgspec import Struct, structs

from wells.modelling.curves.statistics import MEAN, STATISTICS, Band
from wells.modelling.field.field import Field
from wells.modelling.field.status import Status
from wells.modelling.records import snapshots
from wells.modelling.records.limits import MAX_LIFE
from wells.store import catalogue
from wells.store import snapshots as stored
from wells.store.catalogue import Producer
from wells.store.histories import Array, later

from .downtime import as_array, open_days, recent_uptime
from .life import Life, lives
from .outlook import Outlook
from .periods import PERIODS

# A rate is kept as the whole number nearest to _STEPS ln(1 + rate / _TINY), so to 1 part in 100,000.
# From month to month these numbers change little, and their differences pack into about two bytes.
_STEPS, _TINY, _UNREPORTED = 50_000, 1e-9, -1


class Frozen(Struct, frozen=True):
    """The first axis of each array is the wells. The names of the arrays are part of the stored format."""

    names: Array
    status: Array
    basis: Array
    start: Array  # the first day of each forecast
    closures: Array  # (wells, any, 2) a closure's first day and the day after it
    usual_uptime: Array  # the share of its last flowing periods for which the well was on; NaN if unknown
    limit: Array  # gas per day
    max_life: Array  # years
    terminal: Array  # effective, a year
    remaining: Array  # (wells, phase, STATISTICS) NaN for a phase that was never reported
    rates: Array  # (wells, phase, STATISTICS, month) per day on which the well is open

    def open_days(self, rows: Array, edges: Array) -> Array:
        return open_days(self.start[rows], self.closures[rows], edges)

    def volumes(self, edges: Array) -> Array:
        """(wells, phase, STATISTICS, month), given the edges of its months."""
        return np.asarray(self.rates * open_days(self.start, self.closures, edges)[:, None, None])

    def packed(self) -> bytes:
        steps = np.rint(_STEPS * np.log1p(self.rates / _TINY))
        steps = np.diff(np.nan_to_num(steps, nan=_UNREPORTED), prepend=0).astype(np.int32)
        # Byte by byte, so that the nearly constant high bytes lie together.
        planes = np.moveaxis(steps.astype("<i4")[..., None].view(np.uint8), -1, 0).copy()
        with zipfile.ZipFile(packet := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name, values in (structs.asdict(self) | {"rates": planes}).items():
                with archive.open(f"{name}.npy", "w") as member:
                    np.save(member, values, allow_pickle=False)
        return packet.getvalue()

    @classmethod
    def unpacked(cls, packet: bytes) -> Frozen:
        arrays = dict(np.load(io.BytesIO(packet), allow_pickle=False))
        steps = np.moveaxis(arrays["rates"], 0, -1).copy().view("<i4")[..., 0].cumsum(axis=-1)
        rates = np.where(steps == _UNREPORTED, np.nan, _TINY * np.expm1(steps / _STEPS))
        return cls(**(arrays | {"rates": rates}))


def month_edges(day: date, months: int) -> Array:
    """Of the calendar months after the field's date. The first may be a part."""
    return PERIODS["month"].edges(later(np.array(day, "datetime64[D]")), months, whole=False)


def freeze(outlook: Outlook, wells: list[Producer], edges: Array) -> Frozen:
    field, count, place = outlook.field, len(wells), {well.id: row for row, well in enumerate(wells)}
    phases, status = field.display.phases, [*map(field.status, wells)]
    basis = np.full(count, "", object)
    frozen = Frozen(
        names=np.array([well.name for well in wells]),
        status=np.array([each.value for each in status]),
        basis=basis,
        start=np.array([well.next_day for well in wells], "datetime64[D]"),
        closures=as_array([*map(outlook.closures, wells)]),
        usual_uptime=np.full(count, np.nan),
        limit=np.full(count, np.nan),
        max_life=np.full(count, np.nan),
        terminal=np.full(count, np.nan),
        remaining=np.zeros((count, len(phases), len(STATISTICS))),
        rates=np.zeros((count, len(phases), len(STATISTICS), len(edges) - 1)),
    )
    living = [well for well, own in zip(wells, status, strict=True) if own != Status.ENDED]
    for life in lives(outlook, living, len(edges)):
        rows = np.array([place[well.id] for well in life.batch.wells])
        basis[rows] = [life.basis(row) or "" for row in range(len(rows))]
        _fill(frozen, rows, life, edges)
    return structs.replace(frozen, basis=basis.astype(str))


def _fill(frozen: Frozen, rows: Array, life: Life, edges: Array) -> None:
    batch = life.batch
    frozen.usual_uptime[rows] = recent_uptime(batch.histories)
    frozen.limit[rows], frozen.terminal[rows] = life.limit, batch.gas_tail.terminal
    frozen.max_life[rows] = [each.max_life or MAX_LIFE for each in batch.limits]
    days = frozen.open_days(rows, edges).clip(1)[:, None]
    for index, phase in enumerate(life.field.display.phases):
        frozen.remaining[rows, index] = life.remaining(phase)
        frozen.rates[rows, index] = batch.volumes(phase, edges, Band.MONTH) / days
    frozen.rates[rows, 0] = np.nan_to_num(frozen.rates[rows, 0])


class Snapshot:
    """A stored snapshot, in today's stored units."""

    def __init__(self, field: Field, name: str) -> None:
        self.card = snapshots.named(field.connection, name)
        try:
            self.frozen = Frozen.unpacked(stored.arrays(field.connection, self.card.name))
        except (zipfile.BadZipFile, zlib.error, ValueError, KeyError, TypeError, EOFError) as error:
            raise snapshots.damaged(self.card.name, error) from None
        self.phases, self.edges = [*self.card.units], month_edges(self.card.day, self.card.months)
        for index, phase in enumerate(self.phases):
            factor = self.card.factor(phase, field.display.stored)
            for values in (self.frozen.rates[:, index], self.frozen.remaining[:, index]):
                values *= factor
            self.frozen.limit[:] *= factor if phase == "gas" else 1
        called = catalogue.by_any_name(field.connection, field.roster.wells)
        self.wells = [called.get(name) for name in self.frozen.names.tolist()]  # as of today; None if deleted

    def mean_rates(self, phase: str) -> Array:
        """(wells, month); NaN for a phase that the field did not report then."""
        if phase not in self.phases:
            return np.full((len(self.frozen.names), self.card.months), np.nan)
        return self.frozen.rates[:, self.phases.index(phase), MEAN]

    def mean_remaining(self, phase: str) -> Array:
        if phase not in self.phases:
            return np.full(len(self.frozen.names), np.nan)
        return self.frozen.remaining[:, self.phases.index(phase), MEAN]
