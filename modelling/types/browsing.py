"""The stored clustering in a form for browsing: axes to plot, and each well's nearest analogues."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from wells.modelling.field import columns, sites
from wells.modelling.field.field import Field
from wells.modelling.records import expectations, presets
from wells.modelling.records.expectations import Expectation
from wells.modelling.records.well_types import CLUSTERINGS, TYPES, Clustering
from wells.store.catalogue import Producer
from wells.store.errors import WellsError
from wells.store.histories import Array
from wells.store.table import Result, Table

from . import indicators
from .encoding import Encoder

_ANALOGUES = 5
_PLACE_WEIGHT = 0.5  # of a field radius, where all indicators together have 1


@dataclass(frozen=True)
class TypeMap:
    clustering: Clustering
    wells: list[str]
    labels: Array  # index into TYPES; -1 for a well with no type
    productivity: Array
    axes: dict[str, Array]  # NaN where a well has no value
    places: sites.Places | None
    _space: Array

    @classmethod
    def of(cls, field: Field) -> TypeMap | None:
        """Of the whole field. None until the wells have been clustered."""
        if not (clustering := CLUSTERINGS.get(field.connection, presets.DEFAULT.name)):
            return None
        wells, typed = indicators.load(field.whole, clustering.settings.target), field.types
        importance = {k: v for k, v in clustering.selection.importance.items() if k in wells.columns}
        row = {name: index for index, name in enumerate(clustering.wells)}
        rows = [row.get(name, -1) for name in wells.wells]
        axes = {
            f"embedding {k}": np.append(own, np.nan)[rows] for k, own in enumerate(clustering.embedding, 1)
        }
        axes |= {wells.target: wells.productivity}
        axes |= {name: wells.columns[name] for name in importance if wells.columns[name].dtype != object}
        encoder = Encoder.fit(wells.tested, [*importance], by_rank=True, for_training=False)
        space = encoder.scaled(wells) * np.sqrt([*importance.values()])
        if places := sites.places(field.connection, field.named(wells.wells)):
            axes |= {places.east_name: places.east, places.north_name: places.north}
            space = np.hstack([space, _PLACE_WEIGHT * places.in_field_radii(np.arange(len(wells)))])
        labels = np.array([TYPES.index(typed[name].type) if name in typed else -1 for name in wells.wells])
        return cls(clustering, wells.wells, labels, wells.productivity, axes, places, np.nan_to_num(space))

    def analogues(self, field: Field, name: str) -> Table:
        """The nearest wells that have a test or production, by place and by the selected indicators."""
        if name not in self.wells:
            return Table({})
        producing = {well.name for well in field.roster.wells if isinstance(well, Producer)}
        distance = ((self._space - self._space[self.wells.index(name)]) ** 2).sum(axis=1)
        proven = np.isfinite(self.productivity) | [each in producing for each in self.wells]
        rows = [k for k in np.argsort(distance) if proven[k] and self.wells[k] != name][:_ANALOGUES]
        wells, phases = field.named([self.wells[k] for k in rows]), field.display.phases
        shown = ("well", "type", "first_date", "last_date", *(f"{phase}_total" for phase in phases))
        cells = {each: columns.column(field, each, wells) for each in shown}
        return Table(cells | {"productivity": self.productivity[rows], **field.display.columns(len(rows))})


@dataclass(frozen=True)
class Ranking(Result):
    """The wells as `classify` last stored them, by expected productivity."""

    expected: list[Expectation]
    measure: str


def ranking(field: Field, found: TypeMap) -> Ranking | None:
    """None until the classifier has run."""
    stored, basis = expectations.EXPECTATIONS.all(field.connection), expectations.BASIS.get(field.connection)
    wells = [well for well in field.wells if well.name in stored and well.name in field.types]
    if not (wells and basis):
        return None
    wells.sort(key=lambda well: -stored[well.name].middle)
    names, tested = [well.name for well in wells], dict(zip(found.wells, found.productivity, strict=True))
    expected = [stored[name] for name in names]
    cells = {
        **{name: columns.column(field, name, wells) for name in ("well", "status", "type", "type_source")},
        **{f"p_{kind}": [field.types[name].chances.get(kind) for name in names] for kind in TYPES},
        "productivity": np.array([tested.get(name, np.nan) for name in names]),
        **expectations.columns(expected),
    }
    return Ranking(Table(cells), expected, basis.measure)


def analogues(field: Field, name: str) -> Table:
    """Empty where there are no types, or the attributes that they rest on are gone."""
    with suppress(WellsError):
        if found := TypeMap.of(field):
            return found.analogues(field, name)
    return Table({})
