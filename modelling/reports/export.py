"""The export report: stored data out again."""

from pathlib import Path

from wells.modelling.field.field import Names
from wells.modelling.field.opening import open_field
from wells.modelling.field.where import Where
from wells.store import exporting
from wells.store.database import Location
from wells.store.errors import WellsError
from wells.store.table import Result


def export(
    output: str | Path,
    wells: Names = (),
    *,
    kind: str = "production",
    format: str | None = None,
    where: Where = None,
    units: str | None = None,
    db: Location = None,
) -> Result:
    """Write production or attributes to a file. The format follows its ending unless given."""
    if where:
        with open_field(db, wells, where=where, units=units) as field:
            if not (wells := [well.name for well in field.wells]):
                raise WellsError(f"No well meets {field.description}.")
    return exporting.write(Path(output), wells, kind=kind, format=format, units=units, db=db)
