"""The forms of the slow jobs, and of an event, a decline and an export."""

from datetime import date
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

import wells
from wells.modelling.field.field import Field
from wells.modelling.records import presets
from wells.modelling.records.declines import OwnDecline
from wells.modelling.records.settings import CHOICES
from wells.modelling.records.well_types import ClusterSettings
from wells.modelling.reports.decline_entries import LIKE_A_PERCENTAGE
from wells.modelling.reports.decline_study import DeclineStudy, Trial
from wells.store import attributes
from wells.store.errors import WellsError
from wells.store.events import Kind
from wells.store.table import Result, Table, counted
from wells.tui import jobs
from wells.tui.report import output, text, views
from wells.tui.widgets.fields import Entry, Picker, YesNo

from .form import Form

_NONE = "(none)"
_KINDS = """A workover's gain is measured. Downtime and exclude hide days from the
models. Explained takes a loss off the watch list. Abandon ends the well."""


def train(db: Path) -> Form[jobs.Job]:
    preset = Picker("Recipe", "The paper's is an experiment, and is not served.", [*presets.PRESETS])
    cell = Picker("Cell", "The network's recurrent unit. Any but gru trains from scratch.", CHOICES["cell"])
    seed = Entry("Seed", "The same seed and data give the same model.", "0")
    force = YesNo("Again", "Whether to train even if nothing has changed.", yes=False)

    def job() -> jobs.Job:
        return partial(jobs.train, db, preset.value, cell.value, seed.number(int), force.yes)

    return Form("Train the forecaster", [preset, cell, seed, force], job, "starts")


def backtest(db: Path, groups: list[str]) -> Form[jobs.Job]:
    span = Picker(
        "Measure", "Held-out wells' next days or months; or the field's last years.", ("near term", "years")
    )
    trains = YesNo("Train", "No scores the base model, which is much quicker.", yes=True)
    folds = Entry("Folds", "Near term: in how many parts the wells are held out.", "3")
    group = Picker("Keep together", "Near term: wells that share it share a fold.", [_NONE, *groups])
    months = Entry("Months", "Years: how far back the field is cut.", "24")

    def job() -> jobs.Job:
        if span.value == "years":
            return partial(jobs.look_back, db, months.number(int, least=1), trains.yes)
        return partial(
            jobs.backtest,
            db,
            folds.number(int, least=2),
            None if group.value == _NONE else group.value,
            trains.yes,
        )

    return Form("Backtest", [span, trains, folds, group, months], job, "starts")


class Clusterable(NamedTuple):
    targets: list[str]
    last: ClusterSettings

    @classmethod
    def of(cls, field: Field) -> Clusterable:
        from wells.modelling.types import cluster, indicators

        if not attributes.numeric_names(field.connection):
            raise WellsError("Typing needs attributes. Press i to ingest a table with one row per well.")
        return cls(indicators.targets(field), cluster.last_settings(field.connection, presets.DEFAULT.name))


def cluster(db: Path, offer: Clusterable) -> Form[jobs.Job]:
    hint = "The number that makes a well high, medium or low."
    target = Picker("Productivity", hint, offer.targets, offer.last.target)
    drop = Entry(
        "Leave out", "Attributes that must play no part, with commas between.", ", ".join(offer.last.drop)
    )
    keep = Entry("Always use", "Attributes that count whatever their importance.", ", ".join(offer.last.keep))
    classifies = YesNo("Classify", "Whether to train the classifier, which types untested wells.", yes=True)

    def job() -> jobs.Job:
        return partial(jobs.cluster, db, target.value, keep.parts, drop.parts, classifies.yes)

    return Form("Cluster the wells", [target, drop, keep, classifies], job, "starts")


def event(db: Path, well: str, day: date | None) -> Form[Result]:
    kind = Picker("Kind", _KINDS, [*map(str, Kind)])
    first = Entry("On", "A day such as 2025-03-01, or a month such as 2025-03.", str(day or ""))
    last = Entry("To", "The last day of a downtime, a workover or an exclusion.", placeholder="optional")
    note = Entry("Note", "What was done, or seen.")

    def add() -> Result:
        on, to = (each.value.strip() or None for each in (first, last))
        return wells.event(well, add=kind.value, on=on, to=to, note=note.value, db=db)

    return Form(f"Add an event to {well}", [kind, first, last, note], add, "stores")


def decline(study: DeclineStudy, trial: Trial, unit: str | None) -> Form[OwnDecline]:
    now = trial.parameters or OwnDecline(qi=1, start=study.well.next_day, usual_terminal=True)
    shown = [f"{each:.6g}" if trial.parameters else "" for each in (now.qi * study.factor, now.di, now.b)]
    qi = Entry("qi", f"The {text.with_unit('gas', unit, 'day')} on {now.start}.", shown[0])
    di = Entry("Di", "The nominal decline a year, such as 0.45 for 45%.", shown[1])
    b = Entry("b", "From 0, which is exponential, to 2.", shown[2])

    def read() -> OwnDecline:
        if di.number(float) >= LIKE_A_PERCENTAGE and di.value != shown[1]:
            raise WellsError(f"Di is no percentage. For {di.value}% a year, type {di.number(float) / 100:g}.")
        return structs.replace(
            now, qi=qi.number(float) / study.factor, di=di.number(float), b=b.number(float)
        )

    return Form(f"The decline of {study.well.name}", [qi, di, b], read, "tries")


def export(db: Path, table: Table) -> Form[Path]:
    name = Entry(
        "File", "Its ending chooses the format: .csv, .xlsx, .json or .html.", placeholder="wells.csv"
    )
    replaces = YesNo("Replace", "Whether to write over a file of that name.", yes=False)
    result = Result(table)

    def write() -> Path:
        path = Path(name.value.strip() or name.placeholder).expanduser()
        if path.exists() and not replaces.yes:
            raise WellsError(f"{path} exists. Choose another name, or set Replace to yes.")
        output.write(result, lambda: views.plain(result), None if path.suffix else "csv", path, db)
        return path

    return Form(f"Export {counted(len(table), 'row')}", [name, replaces], write, "writes")
