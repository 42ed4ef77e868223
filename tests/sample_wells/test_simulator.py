import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wells import sample_wells
from wells.sample_wells.deliverability import Deliverability
from wells.sample_wells.generator import simulate_field
from wells.sample_wells.reservoirs import depleting
from wells.sample_wells.simulator import simulate_well
from wells.sample_wells.traits import Traits


def test_a_seed_gives_one_field():
    first, second, other = (simulate_field(6, 50, seed)[0] for seed in (1, 1, 2))
    assert first.equals(second) and not first.equals(other) and len(first) == 300


def test_coalbed_wells_dewater_before_they_peak_and_tight_wells_decline():
    rng = np.random.default_rng(0)
    coal, tight = ([simulate_well(rng, kind, 900) for _ in range(40)] for kind in ("coalbed", "tight"))

    def late_over_early(wells, phase):
        mean = np.mean([getattr(well, phase) for well in wells], axis=0)
        return mean[600:].mean() / mean[:100].mean()

    assert late_over_early(coal, "gas") > 2 and late_over_early(coal, "water") < 0.4
    assert late_over_early(tight, "gas") < 0.5


def test_the_sample_fields_open_flow_drives_its_production():
    production = pd.read_csv(sample_wells.FOLDER / "production.csv.gz")
    attributes = pd.read_csv(sample_wells.FOLDER / "attributes.csv", index_col="well").query(
        "reservoir == 'tight'"
    )
    peaks = production.groupby("well")["gas (m3)"].quantile(0.95)
    assert attributes["open flow (e3m3/d)"].corr(peaks) > 0.8
    assert attributes["open flow (e3m3/d)"].isna().any()


@given(st.floats(0.3, 1), st.floats(0.05, 0.25), st.floats(0.1, 0.9))
def test_flowing_pressure_falls_from_the_reservoirs_to_the_lines_as_the_rate_rises(
    reservoir, line, utilisation
):
    well = Deliverability(reservoir, line, utilisation)
    pressures = well.compute_flowing_pressure(np.linspace(0, 1 / utilisation, 9))
    assert pressures[[0, -1]] == pytest.approx([reservoir, line]) and (np.diff(pressures) < 0).all()


def test_a_simulated_plateau_ends_when_the_pressure_reaches_the_lines():
    time = np.tile(np.arange(3000.0), (200, 1))
    potential = depleting(Traits(np.random.default_rng(0), len(time)), time)
    pressure, is_flat = potential.deliverability.compute_flowing_pressure(), potential.gas[:, 1:] == 1
    assert is_flat.any() and (np.diff(pressure)[is_flat] < 0).all()
    assert pressure[:, 1:][~is_flat] == pytest.approx(potential.deliverability.line_pressure)
