"""The manual's examples run, and its reference is current."""

import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import typer

import wells
from wells import cli

DOCS = Path(__file__).parents[1] / "docs"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.S)


def test_the_command_reference_is_current():
    assert runpy.run_path(DOCS / "commands.py")["reference"]() == (DOCS / "commands.md").read_text("utf-8")


def _is_like(shown, printed):
    """The same words. A trained network's numbers differ a little between processors."""
    number, lines = r"\b\d[\d,]*(?:\.\d+)?", (shown, printed)
    words, others = (re.sub(f"{number}|─+", "#", line).split() for line in lines)
    sizes, nearly = ([float(each.replace(",", "")) for each in re.findall(number, line)] for line in lines)
    return words == others and sizes == pytest.approx(nearly, rel=0.05)


def test_the_tutorial_shows_what_its_commands_print(run, monkeypatch):
    steps = re.findall(r"^\$ (.*)\n((?:[^$].*\n|\n)*)", "".join(blocks("tutorial.md", "console")), re.M)
    assert len(steps) > 10
    for command, shown in steps:
        match shlex.split(command):
            case ["python", *arguments]:
                subprocess.run([sys.executable, *arguments], check=True)
            case ["export", setting]:
                monkeypatch.setenv(*setting.split("="))
            case [_, *arguments]:
                assert (ran := run(*arguments)).code == 0, ran.err
                printed = iter((ran.out + ran.err).splitlines())
                for line in (each for each in shown.splitlines() if each not in ("", "...")):
                    assert any(_is_like(line, each) for each in printed), (line, ran.out)
    assert {"budget.xlsx", "reserves.xlsx", "field.duckdb"} <= {path.name for path in Path().iterdir()}


def test_links_lead_to_a_page_and_its_heading():
    for page in [*DOCS.glob("*.md"), *DOCS.parent.glob("*.md")]:
        for name, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            assert (target := page.parent / name if name else page).exists(), (page.name, name)
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.M) if anchor else [""]
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings], page.name


def test_the_help_lists_each_command_under_one_job(run):
    listed = re.findall(r"^  ([a-z][a-z-]+)  ", run("--help").out, re.M)
    assert sorted(listed) == sorted(typer.main.get_command(cli.app).commands)


def test_the_routines_commands_run(typed_field, simulated, run, brief_training):
    Path("inbox").mkdir()
    simulated[0].tail(500).to_csv("inbox/daily.csv", index=False)
    Path("events.csv").write_text("well,date,kind\nTG-001,2026-02-03,workover\n")
    commands = re.findall(
        r"(?:^|&& |; |\* +|\d +)wells ([^&;\n]+)", "".join(blocks("routine.md", "(?:sh|crontab)")), re.M
    )
    assert len(commands) > 30
    for command in commands:
        ran = run(*shlex.split(command))
        assert ran.code == 0, (command, ran.err)
    assert "budget-2026" in Path("2026-09.html").read_text()


@pytest.mark.parametrize("page", ["editing.md", "events.md", "snapshots.md"])
def test_a_pages_first_example_runs(field, run, page):
    for line in blocks(page, "sh")[0].splitlines():
        assert (ran := run(*shlex.split(line, comments=True)[1:])).code == 0, (line, ran.err)


def test_the_python_examples_run():
    scope = {}
    exec("\n".join(blocks("python.md", "python")), scope)
    assert len(scope["ahead"]) == 30
    assert all(f"`{name}" in (DOCS / "python.md").read_text("utf-8") for name in dir(wells))
