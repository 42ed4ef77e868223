"""What attributes say of a well's site: its place, its lateral's length, and its chance of being drilled."""

import re
from collections.abc import Sequence
from functools import reduce

import numpy as np
from msgspec import Struct

from wells.store import attributes
from wells.store.catalogue import Well
from wells.store.database import Connection
from wells.store.errors import WellsError
from wells.store.histories import Array

_AT = r"(?:(?:surface|surf|wellhead|shl|sh|bh|bhl|bottom ?hole|mid ?point|well|utm|coord\w*) ?)*"
_DATUM = r"(?: ?(?:coord\w*|nad ?\d*|wgs ?\d*|utm|dd|deg\w*|m|ft))*"
_LONGITUDE, _LATITUDE = r"long?|lng|longitude|经度", r"lat|latitude|纬度"
_EAST, _NORTH = r"x|easting|x?坐标x?|横坐标", r"y|northing|y坐标|坐标y|纵坐标"
_LATERAL = re.compile(
    r"(?!.*\b(per|stage|cluster|spacing)\b)(?!.*/)"
    r"(.*\b(lateral|lat|horizontal|completed|perforated) ?(length|len)\b.*|lateral( ft| m)?|.*水平段长.*)"
)
_CHANCE = re.compile(
    r"(drill\w* )?(chance|probability|likelihood)( of)?( being)?( drill\w*| success)?|p drill\w*|cos"
)
_METRES_IN = {
    "ft": 0.3048,
    "feet": 0.3048,
    "footage": 0.3048,
    "m": 1.0,
    "metres": 1.0,
    "meters": 1.0,
    "km": 1000.0,
}


class Places(Struct, frozen=True):
    """Coordinates, shape (wells,), with NaN where a well has none."""

    east_name: str
    north_name: str
    east: Array
    north: Array

    def in_field_radii(self, known: Array) -> Array:
        """(wells, 2) from the middle of the wells at the `known` rows, half of which lie within 1."""
        points = np.column_stack([self.east, self.north])
        if not len(anchors := points[known][~np.isnan(self.east[known])]):
            return points * np.nan
        middle = np.median(anchors, axis=0)
        scale = [np.cos(np.radians(middle[1])) if _matches(self.east_name, _LONGITUDE) else 1, 1]
        return np.asarray(
            (points - middle) * scale / (np.median(np.hypot(*((anchors - middle) * scale).T)) or 1)
        )


def _words(name: str) -> str:
    return attributes.bare(name).replace("%", "").strip()


def _matches(name: str, coordinate: str) -> bool:
    return bool(re.fullmatch(f"{_AT}(?:{coordinate}){_DATUM}", _words(name)))


def is_coordinate(name: str) -> bool:
    return _matches(name, "|".join((_LONGITUDE, _LATITUDE, _EAST, _NORTH)))


def is_lateral_length(name: str) -> bool:
    return bool(_LATERAL.fullmatch(_words(name)))


def is_chance(name: str) -> bool:
    return bool(_CHANCE.fullmatch(_words(name)))


def numbers(connection: Connection, name: str, wells: Sequence[Well]) -> Array:
    """An attribute of each of these wells, or NaN."""
    known = attributes.numbers(connection, name)
    return np.array([known.get(well.id, np.nan) for well in wells])


def _merged(columns: list[Array]) -> Array:
    """Each well's first value. Files of drilled and of planned wells may spell one header differently."""
    return np.asarray(reduce(lambda own, other: np.where(np.isnan(own), other, own), columns))


def places(connection: Connection, wells: Sequence[Well]) -> Places | None:
    names = attributes.names(connection)
    for pair in ((_LONGITUDE, _LATITUDE), (_EAST, _NORTH)):
        east_names, north_names = ([name for name in names if _matches(name, each)] for each in pair)
        if east_names and north_names:
            east, north = (
                _merged([_in_unit_of(own[0], connection, name, wells) for name in own])
                for own in (east_names, north_names)
            )
            unknown = np.isnan(east + north) | ((east == 0) & (north == 0))  # as exports fill a gap
            if not unknown.all():
                return Places(east_names[0], north_names[0], *np.where(unknown, np.nan, [east, north]))
    return None


def _metres_in(name: str) -> float | None:
    return next(
        (_METRES_IN[word] for word in re.findall("[a-z]+", name.casefold()) if word in _METRES_IN), None
    )


def _in_unit_of(first: str, connection: Connection, name: str, wells: Sequence[Well]) -> Array:
    """NaN if only one of the two names says its unit of length."""
    own, wanted = _metres_in(name), _metres_in(first)
    return numbers(connection, name, wells) * (1 if own == wanted else (own or np.nan) / (wanted or np.nan))


def lateral_lengths(connection: Connection, wells: Sequence[Well]) -> Array:
    """In the unit of the attribute that most of these wells have. NaN for none."""
    names = [*filter(is_lateral_length, attributes.names(connection))]
    names.sort(key=lambda name: -(numbers(connection, name, wells) > 0).sum())
    columns = [_in_unit_of(names[0], connection, name, wells) for name in names] or [np.zeros(len(wells))]
    return _merged([np.where(own > 0, own, np.nan) for own in columns])


def given_a_chance(connection: Connection) -> set[int]:
    """Well ids."""
    names = filter(is_chance, attributes.names(connection))
    return {well for name in names for well in attributes.labels(connection, name)}


def chances(connection: Connection, wells: Sequence[Well]) -> Array:
    """Of being drilled, from 0 to 1. Only a value over 1 is a percentage, since nobody plans on 1%."""
    found = np.ones(len(wells))
    for name in filter(is_chance, attributes.names(connection)):
        given, texts = numbers(connection, name, wells), attributes.labels(connection, name)
        for well, value in zip(wells, given, strict=True):
            if well.id in texts and not 0 <= value <= 100:
                raise WellsError(
                    f"{well.name} has {texts[well.id]!r} for {name!r}. Give a share such as 0.6 or a"
                    " percentage such as 60; `wells edit set` changes it."
                )
        found = np.where(np.isnan(given), found, given / np.where(given > 1, 100, 1))
    return found
