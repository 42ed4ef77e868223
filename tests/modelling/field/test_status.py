"""The field's date, and each well's status and stage."""

from datetime import date

import numpy as np
import pandas as pd
import pytest

import wells


@pytest.fixture(params=["D", "MS"])
def mixed(request, history, declining):
    """Wells named for their status, in a field whose date is the end of 2022."""
    freq = request.param
    late, long, ended, dry = (5, 100, 200, 800) if freq == "D" else (2, 8, 12, 30)

    def well(name, idle=0, silent=0, water=0.0, flowing=48):
        start = pd.date_range(end="2022-12-31", periods=flowing + idle + silent, freq=freq)[0]
        gas = [*declining(flowing), *[0] * idle]
        return history(name, gas, start, freq, water=[10.0] * flowing + [water] * idle)

    wells.ingest(
        pd.concat(
            [
                *(well(f"flowing {k}") for k in range(3)),
                well("shut in 1", idle=1),
                well("shut in, long", idle=long),
                well("shut in, water only", idle=long, water=10),
                well("late 1", silent=late),
                well("ended 1", silent=ended),
                well("ended, water only", idle=dry, water=10),
                well("no gas yet 1", idle=20, water=10, flowing=0),
            ]
        )
    )


def test_every_report_gives_the_same_status(mixed):
    listed = wells.list_wells().frame.set_index("well")
    assert all(name.startswith(status) for name, status in listed["status"].items())
    for frame in (wells.forecast().frame, wells.eur().frame, wells.set_decline(where="well=*").frame):
        assert frame.groupby("well")["status"].first().to_dict() == listed["status"].to_dict()
    assert listed.index[listed["stage"] == "dewatering"].tolist() == ["no gas yet 1"]
    reasons = wells.watch().frame.set_index("well")["reason"]
    assert reasons.index[reasons == "missing data"].tolist() == ["late 1"]
    assert not reasons.index.str.startswith("ended").any()


def test_an_ended_well_has_numbers_but_no_reserves_and_no_share(mixed):
    assert wells.forecast("ended 1").frame["gas_p50"].min() > 0
    assert not wells.eur(where="status=ended").frame.filter(like="remaining").any(axis=None)
    everything, living = (wells.forecast(by="field", where=where) for where in (None, "status!=ended"))
    pd.testing.assert_frame_equal(everything.frame, living.frame)
    assert "2 ended" in " ".join(everything.notes)


def test_nothing_remains_before_the_fields_date(mixed):
    months = wells.eur(monthly=True).frame
    assert months.groupby("well")["date"].min().eq("2023-01-01").all()
    late = wells.eur("late 1").frame.iloc[0]
    assert late["gas_unreported"] > 0 and late["gas_remaining_p50"] > 0


def test_a_long_shut_in_counts_only_by_its_chance_of_a_restart(mixed):
    long, flowing = (wells.forecast(name).frame for name in ("shut in, long", "flowing 0"))
    assert long["gas_p50"][0] < 0.02 * flowing["gas_p50"][0]
    assert long["gas_p50"].sum() < 0.1 * flowing["gas_p50"].sum()
    assert 0 < long["gas_mean"][0] < long["gas_mean"].iloc[-1] < 0.6 * flowing["gas_mean"].iloc[-1]
    assert wells.forecast("shut in 1").frame["gas_p50"].iloc[-1] > 0.5 * flowing["gas_p50"].iloc[-1]


def test_a_well_that_makes_only_water_goes_on_so(mixed):
    frame = wells.forecast(where="well=*water only", horizon=100).frame
    assert not frame.filter(regex="gas_(p|mean)").any(axis=None)
    assert frame.query("step == 1")["water_p50"].tolist() == pytest.approx([10, 10], rel=0.3)


@pytest.mark.parametrize("idle", [2, 3, 4])
def test_a_few_months_without_gas_promise_less_than_a_flowing_well(history, declining, idle):
    gas = [*declining(24), *[0] * idle]
    wells.ingest(
        history("closed", gas, freq="MS", water=np.sign(gas) * 10),
        history("flowing", declining(24 + idle), freq="MS", water=10),
        history("wet", gas, freq="MS", water=10),
    )
    closed, flowing, wet = wells.forecast().frame.groupby("well")["gas_mean"].sum()
    assert min(wet, closed) > 0 and max(wet, closed) < 0.95 * flowing


def test_one_well_far_ahead_or_a_new_one_misdated_does_not_move_the_fields_date(history, declining):
    others = [history(f"W{k}", declining(100, k)) for k in range(25)]
    wells.ingest(pd.concat([*others, history("ahead", declining(400)), history("new", [5.0], "2025-01-01")]))
    assert set(wells.list_wells().table["status"]) == {"flowing"}
    (first, *_) = wells.forecast(by="field", where="well=ahead").table.records()
    assert (first["date"], first["gas_mean"]) == (
        date(2020, 4, 10),
        pytest.approx(declining(400)[100], rel=1e-5),
    )


def test_a_few_live_wells_set_the_date_of_an_old_field(history, declining):
    old = [history(f"W{k}", declining(24, k), "1990-01-01", "MS") for k in range(30)]
    wells.ingest(pd.concat([*old, history("live", declining(24), "2020-01-01", "MS")]))
    assert wells.eur(monthly=True).frame["well"].unique().tolist() == ["live"]


def test_stages(history):
    months = np.arange(12.0)
    shapes = {"ramp-up": 1.1**months, "plateau": 1**months, "decline": 0.9**months}
    shapes["plateau, one good month"] = np.append(np.ones(11), 1.4)
    frames = [history(name, 100 * shape, freq="MS") for name, shape in shapes.items()]
    wells.ingest(pd.concat(each.assign(gas=each["gas"] * each["date"].dt.days_in_month) for each in frames))
    assert all(row["well"].startswith(row["stage"]) for row in wells.list_wells().table.records())
    assert wells.eur().frame.query("basis == 'ramping up'")["well"].tolist() == ["ramp-up"]


@pytest.mark.parametrize(
    ("name", "records", "start"),
    [
        ("new", 5, "2021-07-01"),
        ("new", 5, "2026-01-01"),
        ("new", 60, "2142-01-01"),
        ("W0", 7, "2021-04-01"),
        ("W0", 1, "2020-04-19"),
    ],
)
def test_one_misdated_well_neither_ends_a_small_field_nor_moves_its_date(
    history, declining, name, records, start
):
    frames = [history(f"W{k}", declining(100, k)) for k in range(4)]
    wells.ingest(pd.concat([*frames, history(name, [700.0] * records, start)]))
    assert set(wells.list_wells().table["status"]) == {"flowing"}
    assert wells.forecast(by="field").table.values("date")[0] == date(2020, 4, 10)


def test_an_old_well_that_recovers_is_not_ramping_up(history):
    gas = np.append(np.geomspace(9000, 500, 48), [*[400] * 20, 420, 500, 600, 700])
    wells.ingest(history("A", gas, freq="MS"))
    assert wells.list_wells().table["stage"] == ["plateau"]
