"""The one grammar that chooses wells."""

import contextlib

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wells
from wells.modelling.field.where import Condition, parse


@pytest.fixture
def four(history, built_once, db):
    def build():
        wells.ingest(*(history(f"TG-{k}", [100.0 * k] * 5) for k in (1, 2, 3)), unit={"gas": "Mcf"})
        table = {
            "well": ["TG-1", "TG-2", "TG-3", "CB-1"],
            "Pad": ["P01", "P02", None, "P10"],
            "depth (m)": [900, 2400, 2500, 10000],
            "operator": ["Oak and Ash", "Elm, Inc.", "a*b", "axb"],
            "spud date": ["25/03/2019", "01/04/2019", None, None],
            "status": ["x", "y", "y", "y"],
        }
        wells.ingest(pd.DataFrame(table), kind="attributes")

    built_once(build, db)


@pytest.mark.parametrize(
    ("where", "chosen"),
    [
        ("pad=p01", "TG-1"),
        ("pad = P0?", "TG-1 TG-2"),
        ("pad=P01,P10", "CB-1 TG-1"),
        ("pad!=P01", "CB-1 TG-2 TG-3"),
        ("depth<2500", "TG-1 TG-2"),
        ("depth (m)>=2500 AND well=TG-*", "TG-3"),
        (["depth>900", "depth<=2500.0"], "TG-2 TG-3"),
        ("depth=900, 2400", "TG-1 TG-2"),
        ("operator=Oak and Ash", "TG-1"),
        ("operator=Oak and Ash and depth<1000", "TG-1"),
        ("operator=Elm, Inc.", "TG-2"),
        ("operator='a*b'", "TG-3"),
        ("spud_date>2019-03-31", "TG-2"),
        ("gas>150 and status=flowing", "TG-2 TG-3"),
        ("status=not producing", "CB-1"),
        ("attribute:status=x", "TG-1"),
        ("last_date<2020-01-01", ""),
    ],
)
def test_conditions(four, where, chosen):
    assert wells.list_wells(where=where).table["well"] == chosen.split()


def test_volumes_are_compared_in_the_reports_units(four):
    assert wells.list_wells(where="gas>5000", units="metric").table["well"] == ["TG-2", "TG-3"]


@pytest.mark.parametrize(
    ("where", "words"),
    [
        ("colour=red", "no column or attribute 'colour'"),
        ("depth (ft)<9", "no column or attribute"),
        ("P01", "Write it like"),
        ("pad=", "Write it like"),
        ("pad=P01 or pad=P02", "Write it like"),
        ("pad<3", "holds text"),
        ("depth<deep", "holds numbers"),
        ("depth=2,500", "thousands comma"),
        ("status!=stale", "no status 'stale'"),
        ("type=low", "no types yet"),
        ("pad=P99", "No producing well meets pad=P99"),
    ],
)
def test_mistakes_are_refused(four, where, words):
    with pytest.raises(wells.WellsError, match=words):
        wells.forecast(where=where)


WORDS = st.text(st.characters(exclude_characters='"'), min_size=1, max_size=12)


@given(st.lists(st.tuples(WORDS, st.sampled_from(["=", "!=", "<", "<=", ">", ">="]), WORDS), min_size=1))
def test_anything_can_be_said_in_quotes(parts):
    text = " and ".join(f'"{name}"{sign}"{value}"' for name, sign, value in parts)
    assert parse(text) == [Condition(*each, exact=True) for each in parts]


@given(st.text("ab =<>!'\"*?,([nd1", max_size=20))
def test_any_text_is_read_or_refused(text):
    with contextlib.suppress(wells.UsageError):
        for condition in parse(text):
            assert len(condition.holds(["a", None])) == len(condition.holds([1.0, None])) == 2
