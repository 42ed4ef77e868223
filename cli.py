"""The `wells` command. Each command parses its options, calls one operation and shows the result."""

import gc
import os
import signal
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer import Argument, Option
from typer.core import TyperGroup

import wells
from wells.store import commits
from wells.store.errors import UsageError, WellsError
from wells.tui import report
from wells.tui.report.output import View, chosen_format, progress_bar, say, write

if TYPE_CHECKING:
    from wells.modelling.reports.edit import Edited
    from wells.store.table import Result

_JOBS = {
    "Start here": ("demo", "tui"),
    "Load and mend data": ("ingest", "imports", "suspects", "edit", "units", "export"),
    "Look after the wells": ("list", "show", "watch", "event"),
    "Forecast, and book reserves": ("forecast", "eur", "decline", "limits", "type-curves"),
    "Compare plans with what happened": ("snapshot", "variance", "report"),
    "Sort wells into types": ("features", "cluster", "classify"),
    "Train and check the models": ("train", "backtest", "tune", "metrics", "models"),
}


class _GroupedByJob(TyperGroup):
    """Typer's own panels need Rich's help, which is slower and draws boxes into pipes."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for job, names in _JOBS.items():
            with formatter.section(job):
                formatter.write_dl(
                    [(name.ljust(width), self.commands[name].get_short_help_str(200)) for name in names]
                )


app = typer.Typer(
    cls=_GroupedByJob,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
edit_app = typer.Typer(rich_markup_mode=None, no_args_is_help=True)
ATTENTION = 3  # the exit code of `watch --exit-code`
FAILED_AFTER_STORING = 4
INTERRUPTED = 130


def _database(context: typer.Context, after_the_command: Path | None) -> Path | None:
    return after_the_command or context.find_root().params.get("db")


def _output(context: typer.Context, target: Path | None) -> Path | None:
    if target and not context.resilient_parsing:
        from wells.store.files import check_output

        check_output(target, context.params.get("db"))
        if context.command.name != "export":  # which has formats of its own
            chosen_format(context.params.get("format"), target)
    return target


def _well_names(context: typer.Context, incomplete: str) -> list[str]:
    from wells.store import catalogue, database

    os.environ["WELLS_WAIT"] = "0.2"
    try:
        with database.reading(_database(context, context.params.get("db"))) as connection:
            return [name for name in catalogue.names_starting(connection, incomplete) if name.isprintable()]
    except WellsError:
        return []


Db = Annotated[
    Path | None, Option(callback=_database, is_eager=True, help="The database, as before the command.")
]
Where = Annotated[
    list[str] | None,
    Option(metavar="CONDITION", help="Choose wells, as in pad=P01 or 'depth<2500 and type!=low'."),
]
AsOf = Annotated[str | None, Option(metavar="DATE", help="Use only the data up to this date.")]
By = Annotated[str | None, Option(metavar="field|type|ATTRIBUTE", help="Totals for these groups.")]
Format = Annotated[
    Literal["table", "csv", "json", "html"] | None,
    Option("--format", "-f", is_eager=True, help="Default: table, or the ending of --output."),
]
Output = Annotated[
    Path | None,
    Option("--output", "-o", callback=_output, help="Write to this file: .csv, .json, .xlsx, .html or .txt."),
]
Units = Annotated[Literal["field", "metric"] | None, Option(help="Convert from the database's units.")]
Well = Annotated[str, Argument(metavar="WELL", autocompletion=_well_names)]
Wells = Annotated[
    list[str] | None, Argument(metavar="WELL", autocompletion=_well_names, help="Default: all.")
]
Preset = Annotated[Literal["default", "paper"], Option(help="The paper's own recipe is an experiment.")]
Cell = Annotated[Literal["gru", "lstm", "bigru", "bilstm"] | None, Option(help="The recurrent cell.")]
Cadence = Annotated[Literal["daily", "monthly"] | None, Option(help="Only the wells of this cadence.")]
Seed = Annotated[int | None, Option(min=0, max=2**31 - 2, help="Default: 0.")]
Settings = Annotated[
    list[str] | None, Option("--set", metavar="NAME=VALUE", help="Any setting in docs/forecasting.md.")
]
Target = Annotated[
    str | None,
    Option(metavar="COLUMN", help="The measure of productivity. Default: open flow, else early gas."),
]
Keep = Annotated[
    list[str] | None, Option(metavar="COLUMN", help="An indicator to keep whatever the filters say.")
]
Drop = Annotated[list[str] | None, Option(metavar="COLUMN", help="An indicator to leave out.")]

Limit = Annotated[
    float | None, Option(help="Economic limit, in gas per day. Unless stored: 0.5% of the peak.")
]
MaxLife = Annotated[float | None, Option(help="Years from first gas. Unless stored: 50.")]
Terminal = Annotated[
    float | None,
    Option(help="Terminal decline, in % effective a year. Unless stored: 6, and none for typed declines."),
]
DateOrder = Annotated[Literal["dmy", "mdy", "ymd"] | None, Option(help="How to read 01/02/2024.")]


def _pairs(texts: list[str] | None) -> dict[str, str]:
    if wrong := [text for text in texts or () if "=" not in text]:
        raise UsageError(f"Write {wrong[0]!r} as NAME=VALUE.")
    return dict(text.split("=", 1) for text in texts or ())


def _changes(texts: list[str] | None, **options: bool | int | str | None) -> dict[str, Any]:
    """To a forecaster's settings, from their own options and from --set."""
    from wells.modelling.records.settings import parse

    return {name: value for name, value in options.items() if value is not None} | parse(_pairs(texts))


def _refuse_to_overwrite(output: Path | None, *paths: str | None) -> None:
    if output:
        from wells.store.files import check_not_an_input

        check_not_an_input(output, [*filter(None, paths)])


def _show(result: Result, view: View, format: str | None, output: Path | None, db: Path | None) -> None:
    write(result, view, format, output, db)
    for note in result.notes:
        say(note)


@app.callback(invoke_without_command=True)
def _root(
    context: typer.Context,
    db: Annotated[
        Path | None,
        Option(help="The database. Default: $WELLS_DB, else wells.duckdb in your user data folder."),
    ] = None,
    version: Annotated[bool, Option("--version", help="Show the version.")] = False,
) -> None:
    """Forecast, type and watch gas wells, from one DuckDB file.

    Start with `wells demo`. On a terminal, bare `wells` opens the app.
    """
    if version:
        print(f"wells {wells.__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        if sys.stdin.isatty() and sys.stdout.isatty():
            tui(db)
        else:
            print(context.get_help())


@app.command()
def demo(
    format: Format = None,
    output: Output = None,
    db: Db = None,
) -> None:
    """Run the whole job on a simulated field.

    It uses a database of its own, whatever --db says.
    """
    with progress_bar() as progress:
        result = wells.demo(progress=progress)
    _show(result, lambda: report.demo.demo(result), format, output, db)


@app.command(epilog="Example: wells ingest export.xlsx --map gas=Qg --unit gas=Mcf --save-as scada")
def ingest(
    paths: Annotated[list[str], Argument(metavar="PATH", help="Files, folders, or - for standard input.")],
    map: Annotated[
        list[str] | None,
        Option(
            metavar="FIELD=COLUMN", help="A column by header or number. A+B joins two; FIELD= leaves it out."
        ),
    ] = None,
    unit: Annotated[
        list[str] | None, Option(metavar="FIELD=UNIT", help="Such as gas=Mcf, gas=e5m3 or water=m3/d.")
    ] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Show the reading, and write nothing.")] = False,
    kind: Annotated[Literal["production", "attributes"] | None, Option(help="What the table is.")] = None,
    sheet: Annotated[str | None, Option(help="Read only this sheet of a workbook.")] = None,
    well: Annotated[str | None, Option(help="The name of the one well that the file holds.")] = None,
    wide: Annotated[
        Literal["gas", "water", "oil", "attributes"] | None,
        Option(help="The file has a column of this for each well."),
    ] = None,
    cadence: Annotated[Literal["daily", "monthly"] | None, Option(help="What one row covers.")] = None,
    date_order: DateOrder = None,
    start: Annotated[
        str | None, Option(metavar="DATE", help="The date of the first day or month number.")
    ] = None,
    decimal: Annotated[Literal["point", "comma"] | None, Option(help="The decimal mark.")] = None,
    encoding: Annotated[str | None, Option(help="Such as cp1250 or big5.")] = None,
    repeats: Annotated[
        Literal["sum", "last"] | None, Option(help="For rows of one well and date that nothing tells apart.")
    ] = None,
    namesake: Annotated[
        Literal["same", "other"] | None,
        Option(help="For an id that fits a stored well, but whose gas does not."),
    ] = None,
    confirm_jump: Annotated[
        bool, Option("--confirm-jump", help="Accept a jump that looks like a change of unit.")
    ] = False,
    again: Annotated[
        bool, Option("--again", help="Read a file that is already ingested, and let it replace corrections.")
    ] = False,
    save_as: Annotated[str | None, Option(metavar="NAME", help="Save these options.")] = None,
    source: Annotated[str | None, Option(metavar="NAME", help="Use saved options.")] = None,
    format: Format = None,
    output: Output = None,
    db: Db = None,
) -> None:
    """Store production or per-well attributes."""
    _refuse_to_overwrite(output, *paths)
    with report.asking.Dialogue() as dialogue:
        result = wells.ingest(
            *paths,
            map=_pairs(map),
            unit=_pairs(unit),
            dry_run=dry_run,
            kind=kind,
            sheet=sheet,
            well=well,
            wide=wide,
            cadence=cadence,
            date_order=date_order,
            start=start,
            decimal=decimal,
            encoding=encoding,
            repeats=repeats,
            namesake=namesake,
            confirm_jump=confirm_jump,
            again=again,
            save_as=save_as,
            source=source,
            db=db,
            progress=dialogue.progress,
            ask=dialogue.ask if report.asking.can_ask() and "-" not in paths else None,
        )
    _show(result, lambda: report.ingests.ingested(result), format, output, db)
    if dialogue.answers and result.options and not (save_as or dry_run):
        report.asking.offer_to_save(result.options, db)


app.add_typer(
    edit_app, name="edit", help="Mend stored wells and values. `wells imports --undo` takes an edit back."
)


def _show_edit(result: Edited, format: str | None, output: Path | None, db: Path | None) -> None:
    _show(result, lambda: report.ingests.edited(result), format, output, db)


@edit_app.command("rename", epilog="Example: wells edit rename 1H 'Alder 1H'")
def rename_well(
    well: Well,
    name: Annotated[str, Argument(metavar="NEW_NAME")],
    format: Format = None,
    output: Output = None,
    db: Db = None,
) -> None:
    """Rename a well. Its old id keeps pointing to it."""
    _show_edit(wells.rename_well(well, name, db=db), format, output, db)


@edit_app.command("merge", epilog="Example: wells edit merge TG-O01 TG-001")
def merge_wells(
    well: Well,
    into: Annotated[str, Argument(metavar="INTO", autocompletion=_well_names)],
    overlap: Annotated[
        Literal["keep", "replace"] | None,
        Option(help="Keep INTO's values where the two differ, or replace them."),
    ] = None,
    format: Format = None,
    output: Output = None,
    db: Db = None,
) -> None:
    """Make two ids one well, called INTO."""
    _show_edit(wells.merge_wells(well, into, overlap=overlap, db=db), format, output, db)


@edit_app.command("delete")
def delete_wells(
    names: Annotated[list[str], Argument(metavar="WELL", autocompletion=_well_names)],
    format: Format = None,
    output: Output = None,
    db: Db = None,
) -> None:
    """Delete wells, with their production and attributes."""
    _show_edit(wells.delete_wells(names, db=db), format, output, db)


@edit_app.command("set", epilog="Example: wells edit set TG-001 gas=1250 water= --on 2026-09-30")
def set_values(
    well: Well,
    values: Annotated[list[str], Argument(metavar="NAME=VALUE", help="NAME= blanks a value.")],
    on: Annotated[
        str | None, Option(metavar="DATE", help="The day or month. Without it, set attributes.")
    ] = None,
    units: Annotated[
        Literal["field", "metric"] | None, Option(help="Of the values. Default: the database's.")
    ] = None,
    format: Format = None,
    output: Output = None,
    db: Db = None,
) -> None:
    """Set or blank a period's measurements, or attributes."""
    _show_edit(wells.set_values(well, _pairs(values), on=on, units=units, db=db), format, output, db)


@edit_app.command("confirm", epilog="Example: wells edit confirm TG-001 --on 2026-09-30")
def confirm_readings(
    names: Annotated[list[str] | None, Argument(metavar="WELL", autocompletion=_well_names)] = None,
    on: Annotated[str | None, Option(metavar="DATE", help="Only the readings of this date.")] = None,
    where: Where = None,
    format: Format = None,
    output: Output = None,
    db: Db = None,
) -> None:
    """Make suspect readings count."""
    result = wells.confirm_readings(names or (), on=on, where=where, db=db)
    _show(result, lambda: report.views.plain(result), format, output, db)


@edit_app.command("remove-attribute")
def remove_attributes(
    names: Annotated[list[str], Argument(metavar="ATTRIBUTE")],
    format: Format = None,
    output: Output = None,
    db: Db = None,
) -> None:
    """Remove attributes from every well."""
    _show_edit(wells.remove_attributes(names, db=db), format, output, db)


@app.command()
def imports(
    undo: Annotated[int | None, Option(metavar="N", help="Take ingest or edit N back.")] = None,
    set_aside: Annotated[
        int | None, Option(metavar="N", help="The rows that ingest N did not store.")
    ] = None,
    format: Format = None,
    output: Output = None,
    db: Db = None,
) -> None:
    """Show the log of ingests and edits, or undo one."""
    if set_aside is not None and undo is None:
        rows = wells.set_aside(set_aside, db=db)
        _show(rows, lambda: report.views.plain(rows), format, output, db)
    else:
        log = wells.imports(db=db) if undo is None else wells.undo(undo, db=db)
        _show(log, lambda: report.ingests.imports(log), format, output, db)


@app.command()
def units(
    stated: Annotated[list[str] | None, Argument(metavar="FIELD=UNIT")] = None,
    format: Format = None,
    output: Output = None,
    db: Db = None,
) -> None:
    """Show the units, or name those stored as reported."""
    result = wells.state_units(_pairs(stated), db=db)
    _show(result, lambda: report.views.plain(result), format, output, db)


@app.command("list")
def list_wells(
    where: Where = None,
    units: Units = None,
    format: Format = None,
    output: Output = None,
    db: Db = None,
) -> None:
    """List the wells, with their latest volumes and a sparkline."""
    result = wells.list_wells(where=where, units=units, db=db)
    _show(result, lambda: report.data.wells(result), format, output, db)


@app.command()
def show(
    well: Well,
    units: Units = None,
    format: Format = None,
    output: Output = None,
    db: Db = None,
) -> None:
    """Show one well in full. As CSV or JSON, its history."""
    is_drawn = chosen_format(format, output) in ("table", "html")
    result = wells.show(well, outlook=is_drawn, units=units, db=db)
    _show(result, lambda: report.data.well(result), format, output, db)


@app.command(epilog="Example: wells suspects TG-001 --on 2026-09-30 --confirm")
def suspects(
    names: Wells = None,
    on: Annotated[str | None, Option(metavar="DATE", help="Only the readings of this date.")] = None,
    confirm: Annotated[
        bool | None, Option("--confirm/--doubt", help="Believe these readings, or take that back.")
    ] = None,
    where: Where = None,
    units: Units = None,
    format: Format = None,
    output: Output = None,
    db: Db = None,
) -> None:
    """List the readings that forecasts leave out, or confirm them."""
    result = wells.suspects(names or (), on=on, confirm=confirm, where=where, units=units, db=db)
    _show(result, lambda: report.views.plain(result), format, output, db)


@app.command(epilog="Example: wells export --output field.parquet")
def export(
    names: Wells = None,
    kind: Annotated[Literal["production", "attributes"], Option(help="What to export.")] = "production",
    where: Where = None,
    units: Units = None,
    format: Annotated[
        Literal["csv", "parquet", "json"] | None,
        Option("--format", "-f", help="Default: csv, or the ending of --output."),
    ] = None,
    output: Annotated[
        Path | None,
        Option(
            "--output", "-o", callback=_output, help="Write to this file: .csv, .parquet, .json or .xlsx."
        ),
    ] = None,
    db: Db = None,
) -> None:
    """Write the stored data out, as ingest reads it back."""
    import shutil
    import tempfile

    if format == "parquet" and not output and sys.stdout.isatty():
        raise UsageError("Parquet is not text. Name a file with --output.")
    export_to = partial(
        wells.export, wells=names or (), kind=kind, format=format, where=where, units=units, db=db
    )
    if output:
        export_to(output)
        return
    # Through a file, so that a slow reader of the pipe does not hold the database.
    with tempfile.TemporaryDirectory(prefix="wells-") as folder:
        export_to(path := Path(folder) / "export")
        exported = path.open("rb")
    with exported:
        shutil.copyfileobj(exported, sys.stdout.buffer)


@app.command(epilog="Example: wells train --cell lstm --no-attention")
def train(
    preset: Preset = "default",
    cell: Cell = None,
    seed: Seed = None,
    attention: Annotated[bool | None, Option(help="Attention over the steps.")] = None,
    cross_stitch: Annotated[bool | None, Option(help="Sharing between the phases.")] = None,
    uncertainty: Annotated[bool | None, Option(help="Learned task weights.")] = None,
    single_task: Annotated[bool | None, Option("--single-task", help="The phases share nothing.")] = None,
    scaling: Annotated[Literal["minmax", "zscore"] | None, Option(help="For the paper preset.")] = None,
    epochs: Annotated[int | None, Option(help="For the paper preset. Default: 500.")] = None,
    settings: Settings = None,
    tuned: Annotated[bool, Option("--tuned", help="Use the best settings of `wells tune`.")] = False,
    force: Annotated[bool, Option("--force", help="Train even if nothing has changed.")] = False,
    cadence: Cadence = None,
    format: Format = None,
    output: Output = None,
    db: Db = None,
) -> None:
    """Adapt the forecaster to this field, and cache it."""
    switches = {"attention": attention, "cross_stitch": cross_stitch, "uncertainty": uncertainty}
    changes = _changes(
        settings, cell=cell, seed=seed, single_task=single_task, scaling=scaling, epochs=epochs, **switches
    )
    with progress_bar() as progress:
        result = wells.train(
            preset=preset, cadence=cadence, tuned=tuned, force=force, db=db, progress=progress, **changes
        )
    _show(result, lambda: report.models.trained(result), format, output, db)


@app.command(epilog="Example: wells forecast --horizon 90 --output forecast.csv")
def forecast(
    names: Wells = None,
    horizon: Annotated[
        int | None,
        Option(min=1, help="In each well's own periods, or --per. Default: 30 days, 12 months or 5 years."),
    ] = None,
    by: By = None,
    per: Annotated[
        Literal["day", "month", "year"] | None, Option(help="The period of each row, and of the horizon.")
    ] = None,
    actuals: Annotated[
        bool, Option("--actuals", help="Make a first period that has begun whole, with what was recorded.")
    ] = False,
    cumulative: Annotated[
        bool, Option("--cumulative", help="Each row holds all up to its end, with the band of that sum.")
    ] = False,
    model: Annotated[str | None, Option(metavar="N|base", help="A model from `wells models`.")] = None,
    as_of: AsOf = None,
    shut_in: Annotated[
        list[str] | None, Option(metavar="WELL=FIRST..LAST", help="A planned shut-in; * is every well.")
    ] = None,
    gas_capacity: Annotated[
        float | None, Option(metavar="RATE", help="The most gas a day, for each --by group.")
    ] = None,
    water_capacity: Annotated[float | None, Option(metavar="RATE", help="Likewise for water.")] = None,
    where: Where = None,
    units: Units = None,
    format: Format = None,
    output: Output = None,
    db: Db = None,
) -> None:
    """Forecast gas, water and oil, from P90 (low) to P10 (high). It never trains."""
    result = wells.forecast(
        names or (),
        horizon=horizon,
        by=by,
        per=per,
        actuals=actuals,
        cumulative=cumulative,
        model=model,
        shut_in=shut_in or (),
        gas_capacity=gas_capacity,
        water_capacity=water_capacity,
        where=where,
        as_of=as_of,
        units=units,
        db=db,
    )
    _show(result, lambda: report.forecasts.forecast(result), format, output, db)


@app.command(epilog="Example: wells backtest --group pad --compare cells")
def backtest(
    look_back: Annotated[
        int | None,
        Option(metavar="MONTHS", min=1, help="Score years instead: forecast the field's last MONTHS months."),
    ] = None,
    preset: Preset = "default",
    cell: Cell = None,
    folds: Annotated[int, Option(min=2, help="Folds of held-out wells.")] = 3,
    group: Annotated[
        str | None, Option(metavar="ATTRIBUTE", help="Wells that share it share a fold.")
    ] = None,
    compare: Annotated[
        Literal["cells", "presets", "ablations"] | None, Option(help="Score several networks.")
    ] = None,
    learning_curve: Annotated[
        bool, Option("--learning-curve", help="Add the error by number of training wells.")
    ] = False,
    train: Annotated[bool, Option(help="--no-train scores the base model.")] = True,
    by: Annotated[Literal["summary", "lead", "well", "age"], Option(help="The table to give.")] = "summary",
    seed: Seed = None,
    settings: Settings = None,
    cadence: Cadence = None,
    where: Where = None,
    format: Format = None,
    output: Output = None,
    db: Db = None,
) -> None:
    """Measure accuracy beside simple baselines."""
    changes = _changes(settings, cell=cell, seed=seed)
    if look_back:
        if group or compare or learning_curve or cadence or (preset, folds, by) != ("default", 3, "summary"):
            raise UsageError("--look-back goes only with --no-train, --where, --seed, --cell and --set.")
        with progress_bar() as progress:
            looked = wells.look_back(look_back, train=train, where=where, db=db, progress=progress, **changes)
        return _show(looked, lambda: report.models.look_back(looked.found), format, output, db)
    with progress_bar() as progress:
        result = wells.backtest(
            preset=preset,
            folds=folds,
            group=group,
            compare=compare,
            learning_curve=learning_curve,
            train=train,
            by=by,
            cadence=cadence,
            where=where,
            db=db,
            progress=progress,
            **changes,
        )
    _show(result, lambda: report.models.backtest(result), format, output, db)


@app.command()
def tune(
    trials: Annotated[int, Option(min=1, help="In all, with those already stored.")] = 20,
    minutes: Annotated[float | None, Option(min=0, help="Start no trial after this long.")] = None,
    preset: Preset = "default",
    cell: Cell = None,
    seed: Seed = None,
    settings: Settings = None,
    restart: Annotated[bool, Option("--restart", help="Forget the stored trials.")] = False,
    cadence: Cadence = None,
    format: Format = None,
    output: Output = None,
    db: Db = None,
) -> None:
    """Search for the network's best settings. It resumes where it stopped."""
    changes = _changes(settings, cell=cell, seed=seed)
    with progress_bar() as progress:
        result = wells.tune(
            trials=trials,
            minutes=minutes,
            preset=preset,
            restart=restart,
            cadence=cadence,
            db=db,
            progress=progress,
            **changes,
        )
    _show(result, lambda: report.views.plain(result), format, output, db)


@app.command()
def features(
    target: Target = None,
    keep: Keep = None,
    drop: Drop = None,
    seed: Seed = None,
    where: Where = None,
    format: Format = None,
    output: Output = None,
    db: Db = None,
) -> None:
    """Show which indicators are selected, and why."""
    result = wells.features(
        target=target, keep=keep or (), drop=drop or (), seed=seed or 0, where=where, db=db
    )
    _show(result, lambda: report.types.features(result), format, output, db)


@app.command(epilog="Example: wells cluster --target EUR --keep pressure")
def cluster(
    target: Target = None,
    preset: Preset = "default",
    keep: Keep = None,
    drop: Drop = None,
    alpha: Annotated[
        float | None, Option(help="Weight of distance against Pearson similarity. Default: 0.9.")
    ] = None,
    productivity_weight: Annotated[
        float | None, Option(help="Its share of the distance. Default: 0.6.")
    ] = None,
    seed: Seed = None,
    reset: Annotated[bool, Option("--reset", help="Forget the options of the last run.")] = False,
    where: Where = None,
    format: Format = None,
    output: Output = None,
    db: Db = None,
) -> None:
    """Sort the tested wells into high, medium and low producers."""
    with progress_bar() as progress:
        result = wells.cluster(
            target=target,
            preset=preset,
            keep=keep or None,
            drop=drop or None,
            alpha=alpha,
            productivity_weight=productivity_weight,
            seed=seed,
            reset=reset,
            where=where,
            db=db,
            progress=progress,
        )
    _show(result, lambda: report.types.clustered(result), format, output, db)


@app.command()
def classify(
    names: Wells = None,
    preset: Annotated[
        Literal["default", "paper"] | None, Option(help="The clustering and recipe to use.")
    ] = None,
    target: Target = None,
    compare: Annotated[
        bool, Option("--compare", help="Score the 2D-CNN against five other methods.")
    ] = False,
    folds: Annotated[int | None, Option(help="Of the cross-validation; 1 for a single split.")] = None,
    group: Annotated[str | None, Option(metavar="ATTRIBUTE", help="Hold out whole groups of wells.")] = None,
    epochs: Annotated[int | None, Option(help="For the paper preset. Default: 100.")] = None,
    seed: Seed = None,
    model: Annotated[int | None, Option(metavar="N", help="A classifier from `wells models`.")] = None,
    retrain: Annotated[bool, Option("--retrain", help="Train even if a classifier is cached.")] = False,
    where: Where = None,
    format: Format = None,
    output: Output = None,
    db: Db = None,
) -> None:
    """Type, rank and explain wells, new ones too. It trains on first use."""
    with progress_bar() as progress:
        result = wells.classify(
            names or (),
            preset=preset,
            target=target,
            compare=compare,
            folds=folds,
            group=group,
            epochs=epochs,
            seed=seed,
            model=model,
            retrain=retrain,
            where=where,
            db=db,
            progress=progress,
        )
    _show(result, lambda: report.types.classified(result), format, output, db)


@app.command(epilog="Example: wells eur --limit 20 --monthly --output volumes.csv")
def eur(
    names: Wells = None,
    limit: Limit = None,
    max_life: MaxLife = None,
    terminal: Terminal = None,
    since: Annotated[
        str | None, Option(metavar="SNAPSHOT", help="Reconcile what remains with what did then.")
    ] = None,
    monthly: Annotated[bool, Option("--monthly", help="What remains, month by month.")] = False,
    by: By = None,
    as_of: AsOf = None,
    where: Where = None,
    units: Units = None,
    format: Format = None,
    output: Output = None,
    db: Db = None,
) -> None:
    """Estimate what has been recovered, and what remains."""
    result = wells.eur(
        names or (),
        limit=limit,
        max_life=max_life,
        terminal=terminal,
        since=since,
        monthly=monthly,
        by=by,
        where=where,
        as_of=as_of,
        units=units,
        db=db,
    )
    _show(result, lambda: report.recovery.recovery(result), format, output, db)


@app.command(epilog="Example: wells limits --limit 150 --where reservoir=tight")
def limits(
    limit: Limit = None,
    max_life: MaxLife = None,
    terminal: Terminal = None,
    remove: Annotated[bool, Option("--remove", help="Those of the field, or of this --where.")] = False,
    where: Where = None,
    units: Units = None,
    format: Format = None,
    output: Output = None,
    db: Db = None,
) -> None:
    """List or store where wells' lives end."""
    result = wells.limits(
        limit=limit, max_life=max_life, terminal=terminal, remove=remove, where=where, units=units, db=db
    )
    _show(result, lambda: report.views.plain(result), format, output, db)


@app.command(epilog="Example: wells decline TG-001 --qi 900 --di 0.35 --b 0.8")
def decline(
    well: Annotated[
        str | None,
        Argument(metavar="WELL", autocompletion=_well_names, help="Default: those with their own."),
    ] = None,
    fit_from: Annotated[str | None, Option(metavar="DATE", help="Fit Arps from this date.")] = None,
    fit_to: Annotated[str | None, Option(metavar="DATE", help="And up to this one.")] = None,
    qi: Annotated[float | None, Option(help="Gas per day, just after the last record.")] = None,
    di: Annotated[float | None, Option(help="Nominal decline per year, such as 0.35.")] = None,
    b: Annotated[float | None, Option(help="The Arps exponent.")] = None,
    plateau: Annotated[float | None, Option(metavar="MONTHS", help="Hold qi for so long first.")] = None,
    load: Annotated[
        str | None, Option(metavar="FILE", help="Many wells' declines, as `eur` or `decline` exports them.")
    ] = None,
    date_order: DateOrder = None,
    confirm_di: Annotated[
        bool, Option("--confirm-di", help="Accept a --di that looks like a percentage.")
    ] = False,
    remove: Annotated[bool, Option("--remove", help="Go back to the model's forecast.")] = False,
    where: Where = None,
    units: Units = None,
    format: Format = None,
    output: Output = None,
    db: Db = None,
) -> None:
    """Show a well's decline, or store your own.

    Those of --qi, --di and --b that you leave out are fitted.
    """
    _refuse_to_overwrite(output, load)
    result = wells.set_decline(
        well,
        fit_from=fit_from,
        fit_to=fit_to,
        qi=qi,
        di=di,
        b=b,
        plateau=plateau,
        load=load,
        date_order=date_order,
        confirm_di=confirm_di,
        remove=remove,
        where=where,
        units=units,
        db=db,
    )
    _show(result, lambda: report.recovery.declines(result), format, output, db)


@app.command(epilog="Example: wells type-curves --by reservoir --normalise 'perforated thickness=10'")
def type_curves(
    names: Annotated[
        list[str] | None,
        Argument(metavar="WELL", autocompletion=_well_names, help="Wells to forecast as new."),
    ] = None,
    by: Annotated[
        str | None, Option(metavar="type|ATTRIBUTE", help="A curve for each group. Default: type.")
    ] = None,
    normalise: Annotated[
        str | None,
        Option(metavar="ATTRIBUTE[=VALUE]", help="Volumes per unit of it, or for a well with this value."),
    ] = None,
    align: Annotated[Literal["first-gas", "peak"], Option(help="Where month 1 is.")] = "first-gas",
    months: Annotated[int, Option(help="At most this many. A curve ends with its wells' lives.")] = 600,
    where: Where = None,
    units: Units = None,
    format: Format = None,
    output: Output = None,
    db: Db = None,
) -> None:
    """Show type curves, or a new well's first forecast."""
    result = wells.type_curves(
        names or (), by=by, normalise=normalise, align=align, months=months, where=where, units=units, db=db
    )
    _show(result, lambda: report.type_curves.curves(result), format, output, db)


@app.command()
def watch(
    names: Wells = None,
    exit_code: Annotated[
        bool,
        Option("--exit-code", help=f"Exit with {ATTENTION} if a well is listed, or the feed has stopped."),
    ] = False,
    stale_after: Annotated[
        int | None,
        Option(metavar="DAYS", min=0, help="Older data mean a stopped feed. Default: 3, or 95 if monthly."),
    ] = None,
    as_of: AsOf = None,
    where: Where = None,
    units: Units = None,
    format: Format = None,
    output: Output = None,
    db: Db = None,
) -> None:
    """List the wells that need attention, by gas lost."""
    result = wells.watch(names or (), stale_after=stale_after, where=where, as_of=as_of, units=units, db=db)
    _show(result, lambda: report.watch.watch(result), format, output, db)
    if exit_code and (len(result.table) or result.feed_stopped):
        raise typer.Exit(ATTENTION)


@app.command(
    epilog="Example: wells event TG-001 --add workover --on 2026-03-02 --to 2026-03-06 --note 'new pump'"
)
def event(
    names: Wells = None,
    add: Annotated[
        str | None,
        Option(metavar="KIND", help="Log a note, workover, downtime, exclude, explained or abandon."),
    ] = None,
    on: Annotated[str | None, Option(metavar="DATE", help="Its first day, or its month.")] = None,
    to: Annotated[str | None, Option(metavar="DATE", help="Its last day.")] = None,
    note: Annotated[str | None, Option(metavar="TEXT", help="What was done, or why.")] = None,
    load: Annotated[
        str | None, Option(metavar="FILE", help="Events in the columns well, date, end_date, kind and note.")
    ] = None,
    date_order: DateOrder = None,
    kind: Annotated[
        str | None, Option("--kind", metavar="KIND", help="Only the events of this kind.")
    ] = None,
    remove: Annotated[bool, Option("--remove", help="Delete the chosen events, or those of --load.")] = False,
    where: Where = None,
    units: Units = None,
    format: Format = None,
    output: Output = None,
    db: Db = None,
) -> None:
    """List or log what was done to wells, or is planned."""
    _refuse_to_overwrite(output, load)
    result = wells.event(
        names or (),
        add=add,
        on=on,
        to=to,
        note=note,
        load=load,
        date_order=date_order,
        kind=kind,
        remove=remove,
        where=where,
        units=units,
        db=db,
    )
    _show(result, lambda: report.events.events(result), format, output, db)


@app.command(epilog="Example: wells snapshot budget-2027")
def snapshot(
    name: Annotated[str | None, Argument(metavar="NAME", help="Default: list the snapshots.")] = None,
    months: Annotated[int, Option(help="Of forecast to keep. The reserves are of the whole life.")] = 60,
    show: Annotated[Literal["months", "reserves"] | None, Option(help="What it holds.")] = None,
    remove: Annotated[bool, Option("--remove", help="Delete it.")] = False,
    as_of: AsOf = None,
    where: Where = None,
    units: Units = None,
    format: Format = None,
    output: Output = None,
    db: Db = None,
) -> None:
    """Freeze the outlook and the reserves under a name."""
    result = wells.snapshot(
        name, months=months, show=show, remove=remove, where=where, as_of=as_of, units=units, db=db
    )
    _show(
        result,
        lambda: (report.views.plain if show else report.variance.snapshots)(result),
        format,
        output,
        db,
    )


@app.command(epilog="Example: wells variance budget-2027 --by pad --from 2027-03 --to 2027-03")
def variance(
    name: Annotated[str, Argument(metavar="SNAPSHOT")],
    names: Wells = None,
    by: By = None,
    start: Annotated[str | None, Option("--from", metavar="DATE", help="The first day or month.")] = None,
    end: Annotated[
        str | None, Option("--to", metavar="DATE", help="The last. Default: the field's date.")
    ] = None,
    where: Where = None,
    units: Units = None,
    format: Format = None,
    output: Output = None,
    db: Db = None,
) -> None:
    """Compare a snapshot with what happened, worst first."""
    result = wells.variance(name, names or (), by=by, start=start, end=end, where=where, units=units, db=db)
    _show(result, lambda: report.variance.variance(result), format, output, db)


@app.command("report", epilog="Example: wells report --by pad --output march.html")
def report_the_month(
    name: Annotated[
        str | None, Argument(metavar="SNAPSHOT", help="Default: the newest from before the month.")
    ] = None,
    by: By = None,
    as_of: AsOf = None,
    where: Where = None,
    units: Units = None,
    format: Format = None,
    output: Output = None,
    db: Db = None,
) -> None:
    """Give the month's totals, variance and watch list. --output NAME.html makes a page to mail."""
    result = wells.report(name, by=by or "field", where=where, as_of=as_of, units=units, db=db)
    _show(result, lambda: report.month.view(result), format, output, db)
    if chosen_format(format, output) in ("csv", "json"):
        say("CSV and JSON hold only the month's production. A .xlsx or .html file has every part.")


@app.command()
def metrics(
    model: Annotated[int | None, Option(metavar="N", help="Only this model.")] = None,
    detail: Annotated[
        bool, Option("--detail", help="Add curves, task weights, sharing and attention.")
    ] = False,
    format: Format = None,
    output: Output = None,
    db: Db = None,
) -> None:
    """Show the stored scores and confusion matrices."""
    result = wells.metrics(model=model, db=db)
    _show(result, lambda: report.models.metrics(result, detail), format, output, db)


@app.command()
def models(
    pin: Annotated[int | None, Option(metavar="N", help="Serve this model until it is unpinned.")] = None,
    unpin: Annotated[int | None, Option(metavar="N", help="Serve the newest again.")] = None,
    remove: Annotated[int | None, Option(metavar="N", help="Delete this model.")] = None,
    forget: Annotated[
        str | None, Option(metavar="NAME", help="Delete the damaged result that an error named.")
    ] = None,
    format: Format = None,
    output: Output = None,
    db: Db = None,
) -> None:
    """List, pin or remove the cached models."""
    result = wells.models(pin=pin, unpin=unpin, remove=remove, forget=forget, db=db)
    _show(result, lambda: report.models.cache(result), format, output, db)


@app.command()
def tui(db: Db = None) -> None:
    """Open the app. Bare `wells` on a terminal does too."""
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise WellsError("The app needs a terminal. Over SSH, use `ssh -t`.")
    import asyncio

    from wells.tui.app import WellsApp

    # On a loop of its own making, it would wait for slow reads before it quits.
    WellsApp(db).run(loop=asyncio.new_event_loop())


def run(arguments: list[str] | None = None) -> int:
    """The exit code of one command line. This is the one place where errors become messages."""
    before = commits.count
    try:
        app(arguments, prog_name="wells")
    except SystemExit as stop:
        return int(stop.code or 0)
    except (WellsError, OSError, MemoryError) as error:
        short_of_memory = "There is not enough memory for this. Choose fewer wells, or a shorter horizon."
        say(f"Error: {short_of_memory if isinstance(error, MemoryError) else error}")
        if commits.count > before:
            say("What was done before this is stored.")
            return FAILED_AFTER_STORING
        return 2 if isinstance(error, UsageError) else 1
    return 0


def _start_engines() -> None:
    if sys.argv[1:] and not {"-h", "--help", "--version"} & set(sys.argv):
        from wells.store.database import start_engine

        for _ in range(2 if "ingest" in sys.argv else 1):  # ingest reads its files with a second one
            start_engine()


def main() -> None:
    if hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # quiet on a closed pipe
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that temporary files are removed
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin, and slow the others
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    gc.set_threshold(200_000)  # imports make many objects and no garbage
    try:
        _start_engines()
        code = run()
    except (KeyboardInterrupt, ImportError) as error:
        # An extension module that is interrupted while it loads raises ImportError.
        if not any(
            isinstance(each, KeyboardInterrupt) for each in (error, error.__cause__, error.__context__)
        ):
            raise
        code = INTERRUPTED
    try:
        sys.stdout.flush()
    except OSError:
        code = code or (FAILED_AFTER_STORING if commits.count else 1)
    sys.stderr.flush()
    os._exit(code)  # everything is closed by now, and unloading TensorFlow takes a second


if __name__ == "__main__":
    main()
