"""How charts and numbers look, in the app and on the command line."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.console import Console

from wells.tui.report.axes import Axis
from wells.tui.report.chart import Chart, Series
from wells.tui.report.grid import Column, Grid


def lines(chart, colours="256"):
    console = Console(width=60, color_system=colours, force_terminal=True, no_color=False)
    return console.render_lines(chart)[1:-2]


@given(st.floats(1e-4, 1e8), st.floats(1, 1e5), st.integers(2, 60), st.booleans(), st.booleans())
def test_ticks_are_evenly_spaced_and_true(low, times, rows, log, from_zero):
    low, high = 0 if from_zero and not log else low, low * times
    axis, labels = Axis(low, high, log).on_rows(rows)
    assert axis.share(low) + 1e-9 >= 0 and axis.share(high) <= 1 + 1e-9
    assert len(set(np.diff(sorted(labels)))) <= 1 and (len(labels) >= 2 or rows < 4)
    for row, label in labels.items():
        assert axis.share(float(label.replace(",", ""))) * rows == pytest.approx(row + 0.5, abs=0.7)


def test_the_band_is_one_shape_behind_its_line():
    x = np.arange(50.0)
    chart = Chart("gas", [Series("P50", x, 100 - x, "green3", None, 60 - x, 140 - x)])
    on_the_line = [each for line in lines(chart) for each in line if any("⠁" <= c <= "⣿" for c in each.text)]
    assert on_the_line and all(each.style.bgcolor for each in on_the_line)
    assert "░" in "".join(each.text for line in lines(chart, colours=None) for each in line)


def test_zeros_and_strays_do_not_flatten_a_log_scale():
    x, gas = np.arange(200.0), np.geomspace(1000, 200, 200)
    gas[50:70], gas[100] = 0, 0.01
    chart = Chart("gas", [Series("", x, gas)], log=True)
    assert chart.ranges()[1].low > 100
    lowest = "".join(each.text for each in lines(chart)[-1])
    assert sum("⠁" <= c <= "⣿" for c in lowest) <= 2  # the stray, and none of the zeros


@pytest.mark.parametrize(
    ("values", "shown"),
    [
        ([-0.001, 120.0, 3000.0], ["0", "120", "3,000"]),
        ([0.62, 0.5, 41.31], ["0.62", "0.50", "41.31"]),
        ([64963.2, 54630.7, 3.47], ["64,963", "54,631", "3"]),
        ([589.578, 0.00123, 0.5], ["590", "0.00123", "0.500"]),
    ],
)
def test_a_column_has_sensible_digits(values, shown):
    assert [line.strip() for line in Grid([Column("x", values)]).plain_lines()][2:] == shown
