"""The stored records that know a well by its name, kept true when it is renamed."""

from msgspec import structs

from wells.store import events
from wells.store.database import Connection

from .declines import DECLINES
from .expectations import EXPECTATIONS
from .well_types import CLUSTERED, CLUSTERINGS, PREDICTED


def swap(connection: Connection, one: str, other: str) -> None:
    """What either name had goes to the other, so doing it twice changes nothing."""
    swapped = {one: other, other: one}
    for name, decline in {name: DECLINES.get(connection, name) for name in swapped}.items():
        DECLINES.put(connection, swapped[name], decline)
    for name, expected in {name: EXPECTATIONS.get(connection, name) for name in swapped}.items():
        EXPECTATIONS.put(connection, swapped[name], expected)
    events.swap_wells(connection, one, other)
    if clustered := CLUSTERED.get(connection):
        CLUSTERED.put(connection, {swapped.get(name, name): kind for name, kind in clustered.items()})
    if predicted := PREDICTED.get(connection):
        PREDICTED.put(connection, {swapped.get(name, name): own for name, own in predicted.items()})
    for preset, clustering in CLUSTERINGS.all(connection).items():
        names = [swapped.get(name, name) for name in clustering.wells]
        CLUSTERINGS.put(connection, preset, structs.replace(clustering, wells=names))
