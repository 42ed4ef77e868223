import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wells.modelling.outlook.planning.kriging import Descriptions, Known, Kriging


def field(seed, count):
    rng = np.random.default_rng(seed)
    wells = Descriptions(
        rng.normal(size=(count, 4)),
        rng.integers(0, 3, (count, 1)).astype(float),
        rng.normal(size=(count, 2)),
        rng.uniform(0, 9, count),
    )
    return wells, wells.numbers[:, 0] + np.sin(wells.place[:, 0]) + wells.categories[:, 0] + rng.normal(
        0, 0.3, count
    )


def test_it_finds_the_terms_that_matter_and_knows_its_error():
    wells, y = field(0, 600)
    middle, spread = Kriging(Known(wells.take(slice(200)), np.ones(200)), y[:200]).predict(
        wells.take(slice(200, None))
    )
    assert np.std(y[200:] - middle) < 0.42
    assert np.mean(np.abs(y[200:] - middle) < 1.2816 * spread) == pytest.approx(0.8, abs=0.08)


@given(st.integers(0, 99), st.floats(1e-3, 1e6), st.booleans())
def test_units_and_missing_places_do_not_upset_it(seed, unit, placed):
    wells, y = field(seed, 20)
    wells.place[:: 1 + placed] = np.nan
    known, new = Known(wells.take(slice(12)), np.ones(12)), wells.take(slice(12, None))
    plain, scaled = (np.array(Kriging(known, factor * y[:12]).predict(new)) for factor in (1, unit))
    assert np.isfinite(plain).all() and scaled / unit == pytest.approx(plain, abs=0.01)
