"""Ingest, undo, and the slow jobs with their forms."""

import subprocess
import sys
from pathlib import Path

from textual.widgets import Static

import wells
from wells.tui.widgets.loading import load


def test_a_file_is_picked_and_its_questions_are_asked(in_the_app):
    Path("in").mkdir()
    Path("in/a.csv").write_text("well,date,Qx\n[b]井,01/02/2024,5\n[b]井,02/02/2024,x\n[b]井,03/02/2024,4\n")

    async def flow(user):
        await user.sees("no wells yet")
        await user.does("i", "in/")
        await user.does([*"in", "enter"], "all files of this folder", "a.csv")
        await user.does(["down", "down", "enter"], "no gas column was recognised")
        await user.does(["down", "enter"], "can be read in two ways")
        await user.does(["enter"], "can be read in two ways")  # a hasty Enter answers nothing
        await user.does(["down", "down", "enter"], "day first", "Press Enter to store it")
        await user.does(["enter"], "2 added", "1 well, ", "[b]井")
        await user.does("6", 'gas "x" is not a number')
        await user.does([*"v/line=3", "enter"], "/ line=3", 'gas "x" is not a number')

    in_the_app(flow)
    assert wells.show("[b]井").frame["date"].dt.day.tolist() == [1, 3]


def test_undo_starts_on_the_newest_ingest_and_names_it(ingest, in_the_app):
    ingest("well,date,gas\nA,2024-01-01,5\nA,2024-01-02,4\n", "first.csv")

    async def flow(user):
        await user.does("6", "first.csv")
        ingest("well,date,gas\nA,2024-01-02,4.5\nA,2024-01-03,4\n", "second.csv")
        await user.sees("second.csv")
        await user.does("u", "Undo ingest 2", "This removes 1 row, and puts 1 row back")
        await user.does("y", "Ingest 2 is undone")

    in_the_app(flow)
    assert wells.imports().table["undone"] == [False, True]


def test_jobs_fail_visibly_can_be_cancelled_and_hold_up_quitting(simulated, in_the_app):
    simulated[0].to_csv("field.csv", index=False)

    async def flow(user):
        await user.does(["t", "down", "down", "x", "enter"], "Seed must be a whole number")
        await user.does(["ctrl+u", "1", "enter"], "Training failed")
        subprocess.run([sys.executable, "-m", "wells.cli", "ingest", "field.csv"], check=True)
        await user.sees("56 wells")
        await user.does("b", "Keep together")
        await user.does(["enter"], "Loading TensorFlow")
        await user.does("q", "Backtest is still running. Stop it, and quit?")
        await user.does("nx", "Cancelled")
        await user.does("b", "Keep together")
        await user.does([*"years", "down", "n", "up", "up", *"6", "enter"], "The backtest is done")
        await user.does("5", "Look-back: the 6 months")

    in_the_app(flow)
    assert not len(wells.models().table)


def test_clustering_takes_its_target_from_the_form(simulated, in_the_app):
    wells.ingest(simulated[1].rename(columns={"open flow (e3m3/d)": "score"}))

    async def flow(user):
        await user.does("2c", "Productivity")
        await user.does([*"score", "down", *"skin", "down", "down", "n", "enter"], "median score")
        await user.does("vvvvv", "This needs the classifier")

    in_the_app(flow)
    assert wells.cluster().clustering.settings.drop == ["skin"]


def test_the_app_never_imports_tensorflow():
    code = """
import importlib, pkgutil, sys, wells.tui
for module in pkgutil.walk_packages(wells.tui.__path__, "wells.tui."):
    importlib.import_module(module.name)
import wells.modelling.types.cluster
sys.exit("tensorflow" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_result_waits_for_a_widget_that_is_not_yet_mounted(in_the_app):
    async def flow(user):
        label = Static()
        load(label, lambda: "read early", label.update)
        await user.app.workers.wait_for_complete()
        await user.app.screen.mount(label, before=0)
        await user.sees("read early")

    in_the_app(flow)
