"""Renaming, merging and deleting wells."""

from typing import Literal

from wells.store import catalogue, labels, log, sums, well_ids
from wells.store.catalogue import Producer, Well
from wells.store.database import column, rows, value
from wells.store.errors import UsageError, WellsError
from wells.store.ingest.reading.limits import NAME_CHARACTERS
from wells.store.labels import OTHER_ID, Label
from wells.store.measurements import MEASUREMENTS
from wells.store.table import counted

from .edit import Edit

Overlap = Literal["keep", "replace"]


def rename(edit: Edit, well: Well, name: str) -> None:
    connection = edit.connection
    if not name or len(name) > NAME_CHARACTERS or not name.isprintable():
        raise UsageError(f"A well's name has 1 to {NAME_CHARACTERS} printable characters.")
    if name == well.name:
        raise WellsError(f"The well is called {name} already.")
    key = well_ids.key(name)
    for other in catalogue.called(connection, key):
        if other.id != well.id:
            raise WellsError(
                f"{name} is, or was, the id of {other.name}. If they are one well, use `wells edit merge`."
            )
    edit.keep_well(well.id)
    connection.execute("UPDATE wells SET name = ? WHERE id = ?", [name, well.id])
    labels.add(connection, [Label(well.id, OTHER_ID, well.name)], edit.number)


def delete(edit: Edit, well: Well) -> None:
    edit.keep_well(well.id)
    edit.keep_marks("well_id = ? AND confirmed", well.id)
    for table in ("production", "attributes"):
        edit.restated += edit.take_out(table, "well_id = ?", well.id)
    for table in ("production", "attributes", "suspects"):  # undoing these would bring rows back to no well
        edit.rests_on += column(
            edit.connection, f"SELECT DISTINCT replaced_by FROM replaced_{table} WHERE well_id = ?", well.id
        )
    edit.take_out("labels", "well_id = ?", well.id)
    if isinstance(well, Producer):
        edit.review(well.id)
    log.forget_files_held_back(edit.connection)


def merge(edit: Edit, well: Well, into: Well, overlap: Overlap | None) -> None:
    """Where both have an attribute, that of `into` stays, unless `overlap` is replace."""
    connection, number = edit.connection, edit.number
    if well.id == into.id:
        raise WellsError(f"Both are {into.name} already.")
    if isinstance(well, Producer) and isinstance(into, Producer):
        _check_fit(edit, well, into, overlap)
    edit.keep_well(into.id)
    edit.changed.append(log.MERGES)
    connection.execute(f"CREATE TEMP TABLE believed AS FROM suspects WHERE well_id = {well.id} AND confirmed")
    delete(edit, well)
    preferred = well.id if overlap == "replace" else into.id
    for table, key, fields in (
        ("production", "date", MEASUREMENTS),
        ("attributes", "name", ("position", "number", "text")),
    ):
        both = f"FROM replaced_{table} WHERE replaced_by = {number}"
        edit.take_out(table, f"well_id = {into.id} AND {key} IN (SELECT {key} {both})")
        best = "arg_max" if table == "production" else "arg_max_null"
        values = [f"{best}({name}, well_id = {preferred})" for name in fields]
        if table == "production":
            values.append("bool_and(provisional)")
        connection.execute(
            f"""
            INSERT INTO {table} SELECT {into.id}, {key}, {", ".join(values)}, {number} {both} GROUP BY {key}
            """
        )
    connection.execute(
        f"""
        INSERT INTO labels SELECT {into.id}, kind, text, {number} FROM replaced_labels
        WHERE replaced_by = {number};
        INSERT INTO day_parts SELECT * REPLACE ({into.id} AS well_id, {number} AS import_id) FROM day_parts
        WHERE well_id = {well.id}
        QUALIFY day_parts.import_id = max(day_parts.import_id) OVER (PARTITION BY date, second)
        """
    )
    edit.overrule(into.id)
    for table in ("overruled", "overruled_attributes"):
        moved = f"SELECT * REPLACE ({into.id} AS well_id, {number} AS import_id) FROM {table}"
        connection.execute(f"INSERT INTO {table} {moved} WHERE well_id = {well.id}")
    labels.add(connection, [Label(into.id, OTHER_ID, well.name)], number)
    if isinstance(well, Producer):
        connection.execute("UPDATE wells SET cadence = ? WHERE id = ?", [well.cadence.name, into.id])
        edit.keep_marks("well_id = ? AND confirmed", into.id)
        edit.review(into.id)
        sql = f"""
            UPDATE suspects SET confirmed = true
            WHERE well_id = {into.id} AND (date, field) IN (SELECT (date, field) FROM believed)
        """
        if value(connection, sql):
            sums.sum_anew(connection, {into.id})


def _check_fit(edit: Edit, well: Producer, into: Producer, overlap: Overlap | None) -> None:
    if well.cadence is not into.cadence:
        raise WellsError(
            f"{well.name} is {well.cadence.name} and {into.name} is {into.cadence.name}, and a well is"
            " one or the other. Delete the one that you do not need."
        )
    differs = " OR ".join(f"abs(one.{name} - other.{name}) > 1e-9 * other.{name}" for name in MEASUREMENTS)
    sql = f"""
        SELECT count(*), min(date), arg_min_null(one.gas, date), arg_min_null(other.gas, date)
        FROM production one JOIN production other USING (date)
        WHERE one.well_id = ? AND other.well_id = ? AND ({differs})
    """
    count, day, *gas = rows(edit.connection, sql, well.id, into.id)[0]
    if count and not overlap:
        shown = f" (gas {gas[0]:,.10g} against {gas[1]:,.10g})" if None not in gas else ""
        raise WellsError(
            f"{well.name} and {into.name} differ in {counted(count, 'period')}, the first on {day}{shown}."
            " They may be two wells. If they are one, choose:\n"
            f"  --overlap keep      (the values of {into.name})\n"
            f"  --overlap replace   (the values of {well.name})"
        )
