"""The table that typing works on: each well's indicators, and its productivity where known."""

import re
from dataclasses import dataclass, replace

import numpy as np

from wells.modelling.field.field import Field
from wells.store import attributes, production
from wells.store.catalogue import Producer
from wells.store.errors import WellsError
from wells.store.histories import Array
from wells.store.ingest.recognising import dates

EARLY_PRODUCTION = "early gas rate"
FEWEST_WELLS = 30
_FEW_CATEGORIES = 8
_OPEN_FLOW = re.compile(r"(?i)open[ _-]?flow|\baof|\bqaof|无阻流量")
_PRODUCTION = re.compile(
    r"(?i)\beur\b|reserves|\bip ?\d*\b|\bboe|bopd|\b[mb]+s?cfe?d?\b(?! ?/ ?ton)|\bmbo\b"
    r"|^prod(uction|uctivity)?$|npv|revenue"
    r"|\b(gas|oil|water|condensate)\b.*\b(rate|prod\w*|cum\w*|first\w*|peak)\b"
    r"|\b(cum\w*|peak|initial|first\w*|test\w*)\b.*\b(gas|oil|prod(uction)?|rate)\b|产气|产量|产水|收益"
)
_NOT_A_VOLUME = re.compile(
    r"(?i)\b(days?|date|time|saturation|content|density|gravity|pressure|pump|injection)\b"
)
_AFTER_FLOW = re.compile(
    r"(?i)days? (of|on) prod|producing days|flowback|\bskin|fluid rec|status|返排|表皮|生产天数"
)


def _spaced(name: str) -> str:
    return name.replace("_", " ")


def measures_production(name: str) -> bool:
    name = _spaced(name)
    return bool(_OPEN_FLOW.search(name) or (_PRODUCTION.search(name) and not _NOT_A_VOLUME.search(name)))


def known_after_flow(name: str) -> bool:
    return bool(_AFTER_FLOW.search(_spaced(name)))


@dataclass(frozen=True)
class Indicators:
    """Columns are floats with NaN for gaps, or text with "" for gaps."""

    wells: list[str]
    columns: dict[str, Array]
    target: str
    productivity: Array  # NaN for an untested well
    dated: frozenset[str] = frozenset()  # the columns that hold dates, as years

    def __len__(self) -> int:
        return len(self.wells)

    def take(self, rows: Array) -> Indicators:
        return replace(
            self,
            wells=np.array(self.wells, object)[rows].tolist(),
            columns={name: values[rows] for name, values in self.columns.items()},
            productivity=self.productivity[rows],
        )

    def with_column(self, name: str, values: Array) -> Indicators:
        return replace(self, columns=self.columns | {name: values})

    def gaps(self, names: list[str]) -> Array:
        """(wells, names) where a well has no value."""
        columns = (self.columns.get(name, np.full(len(self), np.nan)) for name in names)
        return np.column_stack([own == "" if own.dtype == object else np.isnan(own) for own in columns])

    def ranges(self, names: list[str]) -> dict[str, tuple[float, float]]:
        """The least and greatest value of each of these that is numeric."""
        numeric = {name: self.columns[name] for name in names if self.columns[name].dtype != object}
        return {name: (float(np.nanmin(own)), float(np.nanmax(own))) for name, own in numeric.items()}

    def categories(self, names: list[str]) -> dict[str, list[str]]:
        """The values of each of these that is text."""
        return {name: sorted({*self.columns[name]}) for name in names if self.columns[name].dtype == object}

    def outliers(
        self, ranges: dict[str, tuple[float, float]], categories: dict[str, list[str]]
    ) -> list[str | None]:
        """For each well, an indicator that is beyond its range by over half of its width, or a new category.

        Where there are many categories, as of pads, a new one is to be expected.
        """
        found = np.full(len(self), None, object)
        for name, values in self.columns.items():
            if values.dtype != object and name in ranges:
                low, high = ranges[name]
                found[np.abs(values - (low + high) / 2) > (high - low) * 1.0001] = name
            elif values.dtype == object and 0 < len(categories.get(name, ())) <= _FEW_CATEGORIES:
                found[~np.isin(values, [*categories[name], ""])] = name
        return list(found)

    @property
    def tested(self) -> Indicators:
        tested = self.take(~np.isnan(self.productivity))
        if len(tested) < FEWEST_WELLS:
            raise WellsError(
                f"Typing needs {FEWEST_WELLS} wells with both attributes and {self.target!r}, and finds"
                f" {len(tested)}. Ingest more, or choose another measure of productivity (--target)."
            )
        if len(np.unique(tested.productivity)) < 3:
            raise WellsError(
                f"{self.target!r} hardly varies, so choose another measure of productivity (--target)."
            )
        return tested

    @property
    def log_productivity(self) -> Array:
        """A dry well takes the value of the poorest 1% of the others."""
        positive = self.productivity[self.productivity > 0]
        floor = np.quantile(positive, 0.01) if len(positive) else 1.0
        return np.asarray(np.log(np.where(self.productivity <= 0, floor, self.productivity)))


def targets(field: Field) -> list[str]:
    """What could measure productivity, with the likeliest first."""
    numeric = attributes.numeric_names(field.connection)
    has_production = any(isinstance(well, Producer) for well in field.roster.wells)
    open_flows = [name for name in numeric if _OPEN_FLOW.search(_spaced(name))]
    likely = [*open_flows, *[EARLY_PRODUCTION] * has_production, *filter(measures_production, numeric)]
    return [*dict.fromkeys([*likely, *numeric])]


def load(field: Field, target: str | None) -> Indicators:
    """Of the chosen wells. The target is the named attribute, else open flow, else early production."""
    names = attributes.names(field.connection)
    if not names:
        raise WellsError(
            "Typing needs attributes. Ingest a table with one row per well, or try `wells demo`."
        )
    wells = field.wells
    columns = attributes.columns(field.connection, [well.id for well in wells])
    if target is None:
        target = next(
            (n for n in names if _OPEN_FLOW.search(_spaced(n)) and columns[n].dtype != object),
            EARLY_PRODUCTION,
        )
    if target == EARLY_PRODUCTION:
        productivity = _early_production(field, names)
    elif (productivity := columns.pop(target := attributes.resolve(names, target))).dtype == object:
        raise WellsError(f"{target!r} holds text, and the target must be a number such as open flow.")
    every = Indicators([well.name for well in wells], columns, target, productivity)
    if not columns or not (described := (~every.gaps([*columns])).sum(axis=1) > 0).any():
        raise WellsError("These wells have no attribute besides the target to be typed by.")
    years = {
        name: _dates_as_years(own)
        for name, own in columns.items()
        if own.dtype == object and holds_dates(own)
    }
    return replace(every, columns=columns | years, dated=frozenset(years)).take(described)


def holds_dates(texts: Array) -> bool:
    return dates.mostly_dates([text for text in texts if text][:500])


def _dates_as_years(values: Array) -> Array:
    """Where day and month could be swapped, the year is still right, and it is what matters."""
    years = {}
    for text in set(values):
        days = {moment.day for order, moment in dates.interpretations(text).items() if order != "ymd"}
        years[text] = np.mean([day.toordinal() / 365.2425 + 1 for day in days]) if days else np.nan
    return np.array([years[text] for text in values])


def _early_production(field: Field, names: list[str]) -> Array:
    """Mean gas per day over a well's first six months of flow."""
    rates = {}
    if not any(isinstance(well, Producer) for well in field.roster.wells):
        guesses = [name for name in names if measures_production(name)] or names
        raise WellsError(
            "No open-flow attribute and no production is stored, so there is no measure of productivity."
            f" Name one with --target: {', '.join(guesses[:12])}."
        )
    for batch in production.batches([well for well in field.wells if isinstance(well, Producer)]):
        histories, needed = field.histories(batch, ("gas",)), batch[0].cadence.early
        for index, name in enumerate(histories.names):
            own = histories.rates["gas"][histories.span(index)]
            if len(flowing := own[own > 0]) >= needed:
                rates[name] = flowing[:needed].mean()
    return np.array([rates.get(well.name, np.nan) for well in field.wells])
