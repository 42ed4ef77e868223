"""Filters, columns, units, exports and the palette."""

from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wells
from wells.tui.browsing.cache import FieldCache
from wells.tui.browsing.facts import WellFacts
from wells.tui.browsing.filters import matching, suggestions

READY = "64 wells, "


def test_totals_and_exports_follow_the_filter(field, in_the_app):
    chosen = wells.list_wells(where="gas>3000").frame

    async def flow(user):
        await user.sees(READY)
        await user.does([*"/gas>3000", "enter"], f"{len(chosen)} of 64 wells")
        assert user.number_after("per day: gas") == pytest.approx(chosen["gas_last"].sum(), abs=1)
        await user.does([*"reout.csv", "enter"], "Wrote")
        await user.does([*"eout.csv", "enter"], "out.csv exists")
        await user.press("escape", "escape")
        await user.sees("of 64 wells", present=False)
        await user.does([*"/tg-00", "enter"], "6 of 64 wells")
        await user.does(["right"] * 5, "days")

    in_the_app(flow)
    assert pd.read_csv("out.csv")["well"].tolist() == chosen["well"].tolist()[::-1]


def test_a_filter_is_completed_and_its_faults_are_named(field, in_the_app):
    async def flow(user):
        await user.sees(READY)
        await user.does("/perm", "permeability (mD)")
        await user.does(["tab", ">"], "/ permeability (mD)>", "runs from")
        await user.does(["ctrl+u", *"pad=", "tab", "tab"], "pad=P02", "of 64 wells")
        await user.does(" and stag=decline", "no column or attribute 'stag'. Did you mean stage")
        await user.does(["ctrl+u", *"status=flying", "enter"], "There is no status 'flying'", "Tab complete")
        await user.does(["ctrl+u", *"gas>much"], "holds numbers")
        await user.does(["escape"], READY, "/ filter")
        await user.sees("of 64 wells", present=False)

    in_the_app(flow)


@pytest.mark.parametrize(
    "where",
    ["gas>3000 and stage!=decline", "pad=P01,P03", "porosity<8", "well=TG-0?1", "first_date>2025-01-01"],
)
def test_a_filter_chooses_what_where_does(field_file, where):
    cache = FieldCache(field_file)
    chosen = [cache.roster.wells[row].name for row in matching(WellFacts(cache), where)]
    assert chosen and chosen == wells.list_wells(where=where, db=field_file).table["well"]


def test_any_text_is_a_filter_or_is_refused(field_file):
    facts = WellFacts(FieldCache(field_file))
    pieces = st.sampled_from(
        ["gas", "pad", "first_date", " and ", "=", "!", ">", "'", '"', ",", "*", "7", " "]
    )

    @given(st.lists(pieces, max_size=7).map("".join))
    def check(typed):
        assert typed.startswith(suggestions(facts, typed).start)
        try:
            assert set(matching(facts, typed)) <= set(range(64))
        except wells.WellsError as refusal:
            assert str(refusal).endswith((".", "?"))

    check()


def test_columns_of_eur_alerts_and_attributes(field, in_the_app):
    eur = wells.eur().frame.set_index("well")["gas_eur_p50"]

    async def flow(user):
        await user.sees(READY)
        await user.does("o", "[ ] EUR")
        await user.does([" ", *["down"] * 6, " ", *["down"] * 5, " "], "[x] EUR", "[x] alert", "[x] pad")
        await user.does(["enter"], "EUR (m3) alert pad")
        await user.does([*"/eur>2e7", "enter"], f"{(eur > 2e7).sum()} of 64 wells")
        await user.does([*"eout.csv", "enter"], "Wrote")

    in_the_app(flow)
    found = pd.read_csv("out.csv").set_index("well")
    assert found["gas_eur_p50"].to_dict() == pytest.approx(eur[eur > 2e7].to_dict())
    assert {"reason", "pad"} <= set(found)


def test_units_switch_everywhere(field, in_the_app):
    rate = wells.list_wells(units="field").rates["gas"]

    async def flow(user):
        await user.sees(READY)
        await user.does("sss", "gas (m3/day)↑")
        await user.does("u", "gas (Mcf/day)↑", "Field units: gas in Mcf")
        assert user.number_after("per day: gas") == pytest.approx(sum(rate), abs=1)
        await user.does(["enter"], "gas (Mcf per day)", "water (bbl per day)")
        await user.does("u", "gas (m3 per day)")

    in_the_app(flow)


def test_the_palette_jumps_to_a_well_and_help_lists_the_keys_of_its_screen(field, in_the_app):
    async def flow(user):
        await user.sees(READY)
        await user.does(["ctrl+p", *"tg-004"], "Open this well")
        await user.does(["enter"], "TG-004 flowing")
        await user.does("?", "next forecast horizon")
        await user.does(["escape", "escape"], "›TG-004")

    in_the_app(flow)


def test_a_wide_terminal_has_the_wells_charts_beside_the_table(field, in_the_app):
    async def flow(user):
        await user.does([*"/tg-00", "enter"], "6 of 64", "TG-001 flowing ·", "gas (m3 per day)")
        await user.does(["down"], "TG-002 flowing ·")

    in_the_app(flow, size=(160, 48))


def test_attributes_alone_are_the_table(in_the_app):
    Path("a.csv").write_text("well,depth,[b]rock\nA,2500,[red]coal\nB,2600,sand\n")
    wells.ingest("a.csv")

    async def flow(user):
        await user.sees("2 wells, without production", "depth [b]rock", "2,500 [red]coal")
        await user.does(["enter"], "no production yet", "[b]rock [red]coal")
        await user.does(["escape", "d"], "so it has no decline")

    in_the_app(flow)
