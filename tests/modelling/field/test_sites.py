import pytest

from wells.modelling.field import sites


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        *(
            (name, "place")
            for name in ("Latitude", "surface_longitude", "Lat (WGS84)", "X", "Easting (m)", "经度")
        ),
        *(
            (name, "length")
            for name in ("lateral_length_ft", "Completed Length (m)", "footage lateral length", "水平段长度")
        ),
        *(
            (name, "chance")
            for name in ("Chance of drilling", "chance (%)", "drilling_probability", "P_drill")
        ),
        *(
            (name, None)
            for name in (
                "fracture half-length",
                "proppant per lateral length",
                "stage length",
                "long string",
                "chance of rain",
            )
        ),
    ],
)
def test_attributes_are_known_by_name(name, kind):
    found = {
        "place": sites.is_coordinate(name),
        "length": sites.is_lateral_length(name),
        "chance": sites.is_chance(name),
    }
    assert [each for each, holds in found.items() if holds] == [kind] * bool(kind)
