import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest
import typer
from rich.cells import cell_len

import wells
from wells import cli

WELLS = [sys.executable, "-m", "wells.cli"]
FORECAST = [f"{phase}_{case}" for phase in ("gas", "water") for case in ("p90", "p50", "p10", "mean", "unit")]
CONTRACT = {
    "list": ["well", "periods", "gas_total", "water_total"],
    "show TG-001": ["well", "date", "gas"],
    "forecast": ["well", "date", "step", *FORECAST, "method", "status"],
    "forecast --by pad": ["group", "date", *FORECAST],
    "eur": ["well", "gas_eur_p90", "gas_eur_p50", "gas_eur_p10"],
    "eur --monthly": ["well", "date", "gas_p90", "gas_p50", "gas_p10", "gas_mean"],
    "eur --by pad": ["group", "gas_remaining_p50", "gas_eur_p50"],
    "forecast TG-001 --per year": ["well", "date", "days", *FORECAST],
    "decline TG-001": ["well", "qi", "di", "b"],
    "watch": ["well", "reason", "gas_lost"],
    "event TG-001 --add note --note checked": ["well", "date", "kind", "note"],
    "limits --limit 5": ["where", "limit_per_day"],
    "report": ["group", "gas"],
    "type-curves": ["type", "month", "wells", "gas_mean"],
    "features": ["indicator", "kept", "reason"],
    "cluster": ["well", "type"],
    "backtest --no-train": ["method", "wape", "coverage"],
    "imports": ["id", "files", "added"],
    "units": ["field", "unit"],
}


@pytest.mark.parametrize(("line", "columns"), CONTRACT.items(), ids=CONTRACT)
def test_each_report_comes_in_three_formats(field, run, line, columns):
    frame = run(*line.split(), "--format", "csv").frame
    assert set(columns) <= set(frame.columns) and len(frame)
    assert run(*line.split(), "--output", "out.json").out == ""
    records = json.loads(Path("out.json").read_text())
    assert len(records) == len(frame) and list(records[0]) == list(frame.columns)
    table = run(*line.split())
    assert table.code == 0 and table.out and "\x1b" not in table.out


@pytest.mark.parametrize(
    "line", ["list", "forecast", "forecast TG-001", "show TG-001", "eur", "watch", "features"]
)
def test_reports_fit_80_columns(field, run, monkeypatch, line):
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("TERM", "dumb")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    lines = run(*line.split()).out.split("\n")
    assert 40 < max(map(cell_len, lines)) <= 80


@pytest.mark.parametrize(
    ("line", "code", "words"),
    [
        ("forecast TG-01", 1, "Did you mean"),
        ("forecast --model 7", 1, "no model 7"),
        ("forecast --by colour", 1, "no attribute"),
        ("forecast --horizon 0", 2, "horizon"),
        ("forecast --as-of yesterday", 2, "YYYY-MM-DD"),
        ("ingest missing.csv", 1, "no file"),
        ("ingest x.csv --unit gas=furlong", 2, "not a unit"),
        ("ingest x.csv --map gas", 2, "NAME=VALUE"),
        ("train --set gas_units=0", 2, "from 4 to 256"),
        ("train --set colour=1", 2, "no setting"),
        ("backtest --set folds=3", 2, "no setting 'folds'"),
        ("train --set preset=paper", 2, "no setting"),
        ("tune --set trials=1", 2, "no setting"),
        ("list --where colour=red", 1, "no column or attribute"),
        ("list --output wells.duckdb", 1, "database itself"),
        ("list --output missing/x.csv", 1, "Cannot write"),
        ("list --output x.pdf", 2, "writes no .pdf file"),
        ("list --output x.dat", 2, "or give --format"),
        ("list --output x.xlsx --format csv", 2, "would hold csv"),
        ("export --output x.html", 2, "writes no .html file"),
        ("variance budget", 1, "no snapshot"),
        ("event TG-001 --add workover", 2, "Give the date"),
        ("event --add note --note all", 2, "name its wells"),
        ("event TG-001 --remove", 2, "give --kind"),
        ("forecast --gas-capacity 5", 2, "goes with --by"),
        ("imports --undo 9", 1, "does not exist"),
        ("tui", 1, "needs a terminal"),
    ],
)
def test_mistakes_get_a_message_and_an_exit_code(field, run, line, code, words):
    ran = run(*line.split())
    assert (ran.code, ran.out) == (code, "") and words in ran.err


@pytest.fixture
def with_a_spike(typed_field, history, built_once, db):
    """And a shut-in, in a tight well and in a coalbed one."""

    def build():
        frames = [history(name, [1e9, 0, 0], "2026-09-28") for name in ("TG-001", "CB-007")]
        wells.ingest(*frames, unit={"gas": "m3"}, confirm_jump=True)

    built_once(build, db)


WITH_VOLUMES = {
    "list": "gas_total",
    "export": "gas",
    "suspects --on 2026-09-28": "value",
    "forecast": "water_mean",
    "forecast --per month": "gas_p90",
    "forecast --by pad --per year --actuals": "gas_mean",
    "eur": "gas_eur_p50",
    "eur --monthly": "gas_mean",
    "eur --by pad": "gas_eur_p10",
    "eur --by pad --monthly": "gas_p90",
    "decline --where well=*": "qi",
    "type-curves": "gas_p50",
    "watch": "gas_lost",
}


@pytest.mark.parametrize(("line", "column"), (WITH_VOLUMES | {"show TG-001": "gas"}).items())
def test_each_report_converts_its_units(with_a_spike, run, line, column):
    metric, field = (
        run(*line.split(), "--units", system, "-f", "csv").frame.rename(
            columns=lambda name: name.split(" (")[0]
        )
        for system in ("metric", "field")
    )
    size = 0.158987295 if column.startswith("water") else 28.3168466
    assert metric[column].sum() > 0
    assert (field[column] * size).tolist() == pytest.approx(
        metric[column].tolist(), rel=1e-4, abs=1e-3, nan_ok=True
    )
    assert run(*line.split(), "--units", "field").code == 0


@pytest.mark.parametrize("line", [*WITH_VOLUMES, "cluster", "classify", "backtest --no-train --by well"])
def test_each_report_takes_where(with_a_spike, simulated, run, line):
    tight = simulated[1].query("reservoir == 'tight'")
    whole, part = (
        run(*line.split(), *where, "-f", "csv").frame for where in ([], ["--where", "reservoir=tight"])
    )
    if "well" in whole:
        assert set(part["well"]) == set(whole["well"]) & set(tight["well"]) != set(whole["well"])
    elif "group" in whole:
        assert set(part["group"]) <= set(tight["pad"]) and len(part) < len(whole)
    else:
        assert part["wells"].max() < whole["wells"].max()
    assert len(part) > 0


def test_features_can_be_judged_on_a_part_of_the_field(field, run):
    frame = run("features", "--where", "reservoir=tight", "-f", "csv").frame.set_index("indicator")
    assert frame["reason"]["reservoir"] == "no variance"


def test_db_is_accepted_before_or_after_every_command(history, run):
    wells.ingest(history("A", [1.0, 2.0]), db="other.duckdb")
    assert run("list", "--db", "other.duckdb").out == run("--db", "other.duckdb", "list").out != ""
    commands = typer.main.get_command(cli.app).commands
    commands = [*commands.pop("edit").commands.values(), *commands.values()]
    assert all("db" in [option.name for option in command.params] for command in commands)


@pytest.mark.parametrize(
    "target", ["in/a.csv", "in/report.csv", "link.csv", "wells.duckdb", "none/x.csv", "in"]
)
def test_an_unsafe_output_is_refused_before_anything_is_stored(run, db, target):
    Path("in").mkdir()
    Path("in/a.csv").write_text(text := "well,date,gas\nA,2024-01-05,1\n")
    os.link("in/a.csv", "link.csv")
    assert run("ingest", "in", "--output", target).code == 1
    assert not db.exists() and Path("in/a.csv").read_text() == text


def test_a_report_that_fails_after_the_change_is_no_refusal(run, totals):
    Path("a.csv").write_text("well,date,gas\nA,2024-01-05,1\n")
    ran = run("ingest", "a.csv", "--output", "/dev/full")
    assert ran.code == 4 and "is stored" in ran.err and totals() == {"A": 1}


def test_a_forecast_that_strays_into_the_inbox_is_not_taken_for_production(history, run, totals):
    wells.ingest(history("A", [5.0, 4.0]))
    run("forecast", "-o", "forecast.csv")
    assert "is a forecast" in run("ingest", "forecast.csv").err and totals() == {"A": 9}


def test_ctrl_c_is_quiet(db):
    process = subprocess.Popen([*WELLS, "ingest", "-"], stdin=subprocess.PIPE, stderr=subprocess.PIPE)
    process.stdin.write(
        b"A,2024-01-05,1\n" * 100_000
    )  # more than a pipe holds, so the command is reading by now
    process.send_signal(signal.SIGINT)
    assert (process.communicate()[1].strip(), process.returncode, db.exists()) == (b"", 130, False)


def test_an_empty_database_says_what_to_do(run):
    assert "wells ingest" in run("list").err and "wells ingest" in run("forecast").err


def test_a_workbook_keeps_text_numbers_and_dates_apart(history, run, totals):
    names = ["00123", "1E5", "=1+1", "{=A1}", "<r>x</r>", "http://a.b", "#NAME"]
    wells.ingest(*(history(name, [5.5, 4.0]) for name in names))
    for command in ("list", "export"):
        assert run(command, "-o", f"{command}.XLSX").code == 0
    header, *rows = openpyxl.load_workbook("list.XLSX")["data"].iter_rows()
    cells = {title.value: column for title, *column in zip(header, *rows, strict=True)}
    assert {(cell.value, cell.data_type) for cell in cells["well"]} == {(name, "s") for name in names}
    assert cells["gas_total"][0].value == 9.5 and cells["last_date"][0].is_date
    wells.ingest("export.XLSX", db="again.duckdb")
    assert totals("again.duckdb") == totals()


def test_names_stay_text(history, run):
    names = [
        "[bold]x[/red]",
        "=cmd()",
        "a'); DROP TABLE wells;--",
        "\x1b[2Jclear",
        'say "hi", twice',
        "郑试24",
    ]
    wells.ingest(*(history(name, [5.0, 4.0, 3.0]) for name in names))
    assert sorted(row["well"] for row in json.loads(run("list", "-f", "json").out)) == sorted(names)
    assert "'=cmd()" in run("forecast", "-f", "csv").frame["well"].tolist()
    for line in (["list"], ["forecast"], ["eur"], ["show", names[0]], ["forecast", names[3], names[0]]):
        out = run(*line).out
        assert "[bold]x[/red]" in out and "\x1b" not in out


@pytest.mark.parametrize(
    ("line", "unwanted"),
    [
        ("--help", "duckdb numpy rich"),
        ("list", "numpy textual"),
        ("metrics", "numpy"),
        ("forecast", "tensorflow pandas scipy"),
    ],
)
def test_start_up_imports_only_what_it_needs(field, line, unwanted):
    code = (
        f"import sys, wells.cli; assert wells.cli.run(['{line}']) == 0; print(*sys.modules, file=sys.stderr)"
    )
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stderr.split()
    assert not set(unwanted.split()) & set(loaded)


def test_a_closed_pipe_is_quiet_and_a_c_locale_is_fine(field):
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert (
        "▇".encode()
        in subprocess.run([*WELLS, "list"], env=environment, capture_output=True, check=True).stdout
    )
    process = subprocess.Popen(
        [*WELLS, "forecast", "-f", "csv"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )
    process.stdout.close()
    assert process.stderr.read() == b""


def test_the_shell_completes_well_names(field):
    words = {"_WELLS_COMPLETE": "complete_bash", "COMP_WORDS": "wells show TG-00", "COMP_CWORD": "2"}
    assert (
        "TG-001"
        in subprocess.run(WELLS, env=os.environ | words, capture_output=True, text=True).stdout.split()
    )


def test_the_demo_leaves_the_users_database_alone(run, db, brief_training):
    ran = run("demo")
    assert "last value" in ran.out and "Well types" in ran.out and "simulated" in ran.err
    assert "of it planned" in ran.out
    assert not db.exists()
