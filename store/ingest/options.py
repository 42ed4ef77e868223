"""What a user can tell ingest about a file, where the file does not say it."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from datetime import date
from typing import Any

from wells.store import unit_words
from wells.store.cadences import CADENCES
from wells.store.errors import UsageError
from wells.store.measurements import MEASUREMENTS, PHASES

from .questions import Choice

PLACES = (
    "lease",
    "block",
    "field",
    "pad",
    "county",
    "district",
    "permit",
    "api",
)  # they tell namesakes apart
FIELDS = ("well", "date", "year", "month", "day", *MEASUREMENTS, *PLACES, "cadence", "provisional")
_CHOICES = {
    "kind": ("production", "attributes"),
    "date_order": ("dmy", "mdy", "ymd"),
    "decimal": ("point", "comma"),
    "cadence": tuple(CADENCES),
    "repeats": ("sum", "last"),
    "namesake": ("same", "other"),
    "wide": (*PHASES, "attributes"),
}
_SHORT = {"hours": "hours_on", "days": "hours_on", "days_on": "hours_on", "time_on": "hours_on"} | {
    "tubing": "tubing_pressure",
    "casing": "casing_pressure",
    "bottomhole": "bottomhole_pressure",
    "bhp": "bottomhole_pressure",
    "condensate": "oil",
}


def field_named(text: str, fields: tuple[str, ...] = FIELDS) -> str:
    name = text.strip().lower().replace("-", "_").replace(" ", "_")
    if (name := _SHORT.get(name, name)) not in fields:
        raise UsageError(f"There is no field {text!r}. The fields are: {', '.join(fields)}.")
    return name


def by_field(pairs: Mapping[str, str | int] | None) -> dict[str, str]:
    return {field_named(name): str(value) for name, value in (pairs or {}).items()}


@dataclass(frozen=True)
class Options:
    map: dict[str, str] = field(default_factory=dict)
    unit: dict[str, str] = field(default_factory=dict)
    kind: str | None = None
    sheet: str | None = None
    well: str | None = None
    wide: str | None = None
    cadence: str | None = None
    date_order: str | None = None
    start: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    repeats: str | None = None
    namesake: str | None = None
    # These hold for one ingest, and are never saved:
    confirm_jump: bool = False
    again: bool = False
    saved_units: tuple[str, ...] = ()  # the fields whose unit comes from a saved source

    def __post_init__(self) -> None:
        for name, allowed in _CHOICES.items():
            if (value := getattr(self, name)) not in (None, *allowed):
                option = name.replace("_", "-")
                raise UsageError(f"--{option} is {value!r}; use {' or '.join(allowed)}.")
        for name, text in self.unit.items():
            unit_words.parse_option(text, name)
        try:
            date.fromisoformat(self.start or "2000-01-01")
            b"    ".decode(self.encoding or "utf-8", "ignore")
        except (ValueError, LookupError) as error:
            raise UsageError(f"Check --start (YYYY-MM-DD) and --encoding: {error}.") from None

    @property
    def lasting(self) -> Options:
        return replace(self, confirm_jump=False, again=False, saved_units=())

    @property
    def choices(self) -> list[Choice]:
        """Those that are given, as they would be typed."""
        found = []
        for name, value in asdict(replace(self, saved_units=())).items():
            if isinstance(value, dict):
                found += [Choice(name, f"{key}={text}") for key, text in value.items()]
            elif value:
                found.append(Choice(name, "" if value is True else value))
        return found

    def answered(self, choice: Choice) -> Options:
        change: dict[str, Any] = {choice.option: choice.value or True}
        if choice.option in ("map", "unit"):
            name, _, text = choice.value.partition("=")
            change[choice.option] = getattr(self, choice.option) | {field_named(name): text}
            if choice.option == "unit":
                change["saved_units"] = tuple(set(self.saved_units) - {field_named(name)})
        return replace(self, **change)

    def over(self, saved: Options) -> Options:
        """These options, with a saved source's where they say nothing."""
        given = {name: value for name, value in asdict(self).items() if value}
        merged: dict[str, Any] = given | {"map": saved.map | self.map, "unit": saved.unit | self.unit}
        return replace(saved, **merged, saved_units=tuple(saved.unit.keys() - self.unit.keys()))
