import re
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest

import wells


@pytest.mark.parametrize(("freq", "periods", "last"), [("D", 300, 8), ("MS", 60, 3)])
def test_each_kind_of_trouble_is_told_apart(history, run, freq, periods, last):
    rng = np.random.default_rng(0)

    def well(name, gas_factor=1.0, water_factor=1.0):
        gas, water = (
            size * np.exp(-np.arange(periods) / 900) * rng.normal(1, 0.01, periods) for size in (1000, 50)
        )
        gas[-last:] *= gas_factor
        water[-last:] *= water_factor
        return history(name, gas, "2018-01-01", freq, water=water)

    frozen = well("frozen meter")
    frozen.loc[periods - last :, "gas"] = 900.0
    healthy = [well(f"fine {k}") for k in range(4)]
    troubled = [
        well("shut in", 0, 0),
        well("under-performing", 0.55, 0.55),
        well("water collapse", 0.8, 0.02),
        well("water-gas ratio", 1, 6),
    ]
    wells.ingest(pd.concat([*healthy, *troubled, frozen, well("missing data")[:-last]]))
    frame = wells.watch().frame
    assert frame["well"].tolist() == frame["reason"].tolist() and len(frame) == 6
    assert (
        frame["well"][:2].tolist() == ["shut in", "under-performing"]
        and frame["gas_lost"].is_monotonic_decreasing
    )
    assert (frame["since_date"] == frozen["date"].iloc[-last]).all()
    assert frame["gas_lost"][0] == pytest.approx(healthy[0]["gas"][-last:].sum(), rel=0.15)
    assert (run("watch").code, run("watch", "--exit-code").code) == (0, 3)


def test_a_healthy_field_is_quiet_until_its_feed_stops(history, run):
    wells.ingest(history("A", np.random.default_rng(0).normal(100, 1, 100), date.today() - timedelta(105)))
    ran = run("watch", "--exit-code", "--stale-after", 7, "--format", "csv")
    assert ran.frame.empty and "No well needs attention" in ran.err
    ran = run("watch", "--exit-code")
    assert ran.code == 3 and f"stopped: the data end on {date.today() - timedelta(6)}, 6 days ago" in ran.err


def listed(**options):
    return wells.watch(**options).frame.set_index("well")


@pytest.mark.parametrize(("freq", "before", "since"), [("D", 200, 45), ("D", 200, 200), ("MS", 40, 9)])
def test_a_loss_stays_until_the_well_recovers_or_it_is_explained(history, declining, freq, before, since):
    usual, back = declining(before + since, fall=0.001), 6 if freq == "D" else 2
    down = np.repeat([1, 0.65], [before, since])
    frames = [history(name, usual * down, freq=freq) for name in ("down", "noted", "explained", "worked")]
    recovered = history("recovered", usual * np.append(down[:-back], [1] * back), freq=freq)
    wells.ingest(*frames, recovered, history("fine", usual, freq=freq))
    onset = recovered["date"][before]
    wells.event("noted", add="note", note="ask the pumper")
    assert "only once the data reach" in wells.event("down", add="explained", on="2030-01-01").notes[1]
    wells.event("explained", add="explained", on=onset)
    wells.event("worked", add="workover", on=recovered["date"][before + 1])
    found = listed()
    assert found.index.tolist() == ["down", "noted"] and "ask the pumper" in found["event"]["noted"]
    assert (found["since_date"] == onset).all() and not found["new"].any()
    assert found["gas_lost_rate"]["down"] == pytest.approx(0.35 * usual[before:].sum(), rel=0.35)


def test_time_off_is_told_from_a_lower_rate(history, declining):
    usual, days = declining(500, fall=0.001), np.arange(500)
    shares = {
        **{f"fine {k}": np.ones(500) for k in range(4)},
        "nine hours": np.where(days >= 440, 9 / 24, 1),
        "always nine": np.full(500, 9 / 24),
    }
    frames = [history(name, usual * share, hours=24 * share) for name, share in shares.items()]
    wells.ingest(*frames, history("on and off", usual * ((days < 460) | (days % 2))))
    found = listed()
    assert found["reason"].to_dict() == dict.fromkeys(["always nine", "nine hours", "on and off"], "downtime")
    assert found["gas_lost_downtime"]["nine hours"] == pytest.approx(15 / 24 * usual[440:].sum(), rel=0.1)
    assert "on for 9 h a day, from 24" in found["evidence"]["nine hours"]
    wells.event("always nine", add="explained", on="2020-01-01", note="plunger lift")
    assert "always nine" not in listed().index


def test_logged_downtime_explains_a_shut_in_until_it_overruns(history, declining):
    wells.ingest(history("A", np.append(declining(100), [0] * 130)))
    assert listed()["periods"]["A"] == 130
    wells.event("A", add="downtime", on="2020-04-10", to="2020-08-31")
    assert listed().empty
    wells.event("A", add="downtime", on="2020-04-10", to="2020-08-09")
    assert listed()["since_date"]["A"] == pd.Timestamp("2020-08-10")


def test_an_explanation_does_not_cover_the_next_days_shut_in(history, declining):
    wells.ingest(history("A", declining(100)))
    wells.event("A", add="explained")
    wells.ingest(history("A", [0.0] * 3, "2020-04-10"))
    assert listed()["reason"]["A"] == "shut in"
    wells.event("A", add="explained")
    assert listed().empty and "accepted losses of 1 well" in wells.watch().notes[-1]


def test_pressures_and_water_point_to_a_cause(history, declining):
    causes = {  # what becomes of the water, the tubing pressure and the casing pressure
        "liquid loading": (0.3, 0.9, 1.2),
        "failed pump": (0, 1, 0.8),
        "rising line pressure, or a choke": (0.7, 1.3, 1.2),
        "none": (0.7, 1, 1),
    }
    frames = []
    for name, factors in causes.items():
        gas, water, tubing, casing = (
            declining(200, k, 0.001) * np.repeat([1, each], [193, 7])
            for k, each in enumerate([0.7, *factors])
        )
        frames.append(
            history(name, gas, water=water / 20, tubing_pressure=tubing / 5, casing_pressure=casing / 4)
        )
    wells.ingest(*frames, history("spike", np.append(declining(199), 99_000)))
    found = listed()
    assert found["cause"][[*causes]].fillna("none").tolist() == [*causes] and found["new"].all()
    assert re.search(
        r"water down 7\d%, tubing pressure down \d+%, casing pressure up", found["evidence"]["liquid loading"]
    )
    assert found["reason"]["spike"] == "suspect reading" and "gas 99,000" in found["evidence"]["spike"]
