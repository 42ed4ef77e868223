import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from wells.modelling.curves.statistics import FLOWING_ROW, HIGH, LOW, MIDDLE, P50_ROW, Band
from wells.modelling.forecasting import spline
from wells.store.cadences import DAILY, MONTHLY

CADENCES = st.sampled_from([DAILY, MONTHLY])


@given(CADENCES)
def test_long_term_coefficients_have_no_effect_in_the_near_term(cadence):
    basis = spline.build_basis(cadence, spline.get_near_term_grid(cadence))
    count = spline.count_long_term_coefficients(cadence)
    assert not basis[-count:].any() and basis[-count - 1, -1] > 0


@given(CADENCES)
def test_the_basis_can_represent_an_exponential_decline(cadence):
    basis = spline.build_basis(cadence, spline.GRID_DAYS).astype(float)
    log_rate = -0.001 * spline.GRID_DAYS
    np.testing.assert_allclose(np.linalg.lstsq(basis.T, log_rate)[0] @ basis, log_rate, atol=1e-5)


@given(CADENCES, st.integers(0, 999), st.floats(0, 30))
def test_any_components_give_ordered_and_nested_bands(cadence, seed, spread):
    components = np.random.default_rng(seed).normal(0, spread, (spline.COMPONENT_COUNT, 50))
    outputs = np.stack(spline.evaluate_outputs(components, cadence)).clip(0)
    assert np.isfinite(outputs).all() and (outputs[P50_ROW] <= outputs[FLOWING_ROW]).all()
    day, month, year, cumulative = (band.select_statistics(outputs) for band in Band)
    for rates in (
        [day[LOW], month[LOW], year[LOW], year[MIDDLE], year[HIGH], month[HIGH], day[HIGH]],
        cumulative[: HIGH + 1],
    ):
        assert (np.diff(rates, axis=0) >= -1e-9).all()
