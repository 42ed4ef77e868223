"""Which attribute value stands where files, or a file and an edit, disagree. The other is set aside."""

from collections.abc import Sequence

from wells.store.database import value
from wells.store.ingest.validating.staging import Staging
from wells.store.table import counted

from . import precedence
from .precedence import Newer

_SAME_CELL = "{0}.well_id = new.well_id AND lower({0}.name) = lower(new.name)"


def settle(staging: Staging, newer: Sequence[Newer], again: bool) -> None:
    disagreements = 0
    if not again:
        joins = f"""
            JOIN overruled_attributes wrong ON {_SAME_CELL.format("wrong")} AND wrong.text = new.text
            ANTI JOIN attributes now ON {_SAME_CELL.format("now")} AND now.text = new.text
        """
        if count := _withhold(staging, joins, precedence.CORRECTED):
            precedence.note_corrections(staging, counted(count, "attribute cell"))
    if not again and (newer := [each for each in newer if each.place and not each.first_date]):
        precedence.table_of_newer(staging, newer)
        joins = f"""
            JOIN attributes old ON {_SAME_CELL.format("old")} AND old.text <> new.text
            JOIN newer ON newer.number = old.import_id AND new.sheet < place
        """
        disagreements += _withhold(staging, joins, precedence.OUTDATED)
    if sum(each.kind == "attributes" for each in staging.summaries) > 1:
        precedence.table_of_sheets(staging)
        joins = f"""
            JOIN (
                SELECT well_id, lower(name) AS name, max(sheet) AS sheet, arg_max(text, sheet) AS text
                FROM incoming_attributes GROUP BY ALL HAVING count(*) > 1
            ) last ON {_SAME_CELL.format("last")} AND last.text <> new.text
            JOIN sheets ON place = last.sheet
        """
        disagreements += _withhold(staging, joins, precedence.OUTDATED)
    if disagreements:
        precedence.note_disagreement(staging, counted(disagreements, "attribute value"))


def _withhold(staging: Staging, joins: str, reason: str) -> int:
    """Takes out the cells of `incoming_attributes new` that `joins` finds. An emptied row is set aside."""
    sql = f"""
        CREATE OR REPLACE TEMP TABLE withheld AS
        SELECT new.rowid AS cell, new.sheet, new.row, new.line, new.name, new.text, max({reason}) AS reason
        FROM incoming_attributes new {joins} GROUP BY ALL
    """
    if count := int(value(staging.connection, sql)):
        staging.connection.execute(
            """
            DELETE FROM incoming_attributes WHERE rowid IN (SELECT cell FROM withheld);
            INSERT INTO aside
            SELECT sheet, line, reason, concat_ws(' | ', name, text),
                (cell = min(cell) OVER (PARTITION BY sheet, row)
                    AND (sheet, row) NOT IN (SELECT (sheet, row) FROM incoming_attributes))::INTEGER
            FROM withheld
            """
        )
    return count
