"""Type curves."""

import numpy as np
import pandas as pd
import pytest

import wells


def test_wells_that_flowed_when_the_export_begins_are_left_out_if_others_began_later(history):
    old = [history(f"old {k}", np.full(24, 10.0), freq="MS") for k in range(8)]
    idle_at_first = [history(f"idle {k}", np.arange(24.0), freq="MS") for k in range(8)]
    wells.ingest(pd.concat(old + idle_at_first))
    assert wells.type_curves(months=1).table["wells"][0] == 16
    wells.ingest(pd.concat(history(f"new {k}", np.full(12, 90.0), "2021-01-01", "MS") for k in range(8)))
    result = wells.type_curves(months=1)
    assert result.table["wells"][0] == 8 and "mid-life: idle 0" in " ".join(result.notes)


def test_type_curves_keep_dead_wells_in(history):
    lengths = {"A": 24, "B": 24, "dead": 6}
    frames = [history(name, np.zeros(count), freq="MS") for name, count in lengths.items()]
    wells.ingest(pd.concat(each.assign(gas=10.0 * each["date"].dt.days_in_month) for each in frames))
    frame = wells.type_curves().frame.set_index("month")
    assert frame["wells"][[1, 12]].tolist() == [3, 3]
    assert frame["gas_mean"][12] / frame["gas_mean"][1] == pytest.approx(2 / 3, rel=1e-4)
