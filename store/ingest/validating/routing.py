"""Which sheets of a file are read, and as what."""

from collections import Counter
from dataclasses import replace

from wells.store import units, well_ids
from wells.store.database import value
from wells.store.errors import WellsError
from wells.store.ingest.options import Options
from wells.store.ingest.reading.sheets import Sheet
from wells.store.ingest.recognising import (
    checks,
    columns,
    headers,
    implied,
    layout,
    reshaping,
)
from wells.store.ingest.recognising.columns import Columns

from . import attribute_rows, cadence, production_rows
from .staging import Staging


def stage_file(staging: Staging, sheets: list[Sheet], options: Options) -> None:
    name = sheets[0].file if sheets else "The workbook"
    if options.sheet and any(sheet.tab for sheet in sheets):
        tabs = ", ".join(str(sheet.tab) for sheet in sheets)
        sheets = [each for each in sheets if str(each.tab).casefold() == options.sheet.casefold()]
        if not sheets:
            raise WellsError(f"{name} has no sheet {options.sheet!r}. Its sheets are: {tabs}.")
    elif hidden := [sheet for sheet in sheets if sheet.hidden and sheet.head]:
        staging.notes += [
            f"Skipped {sheet.name}: it is hidden. To read it, give --sheet." for sheet in hidden
        ]
        sheets = [sheet for sheet in sheets if not sheet.hidden]
    found = _recognised([sheet for sheet in sheets if sheet.head], options, staging.notes)
    found = _with_tabs_as_leases([each for each in found if each.layout.sample])
    if not found:
        raise WellsError(f"{name} has no rows of data.")
    if (encoding := sheets[0].encoding) in ("cp1251", "cp1252", "gb18030") and not options.encoding:
        staging.notes.append(f"Read {name} as {encoding}. If names look wrong, give --encoding.")
    first = len(staging.summaries)
    for each in sorted(_wanted(found, staging.notes), key=lambda one: cadence.hint(one) == "monthly"):
        if not options.kind:
            checks.no_events(each)
            checks.no_forecast(each)
        if _repeats_daily_gas(staging, each, first):
            staging.notes.append(f"Skipped {each.sheet.name}: the daily data hold the same gas.")
        elif (each.options.kind or ("production" if each.is_production else None)) == "production":
            checks.production(each)
            production_rows.stage(staging, each)
        else:
            if not each.options.kind:
                checks.attributes(each)
            attribute_rows.stage(staging, each)


def _recognised(sheets: list[Sheet], options: Options, notes: list[str]) -> list[Columns]:
    """In a workbook, --map need not fit every sheet."""
    found, refusals = [], []
    for sheet in sheets:
        try:
            each = columns.recognise(sheet, layout.find(sheet, options), options)
        except WellsError as refusal:
            refusals.append(refusal)
            continue
        found.append(reshaping.reshaped(each))
    if refusals and not found:
        raise refusals[0]
    notes += [f"Skipped a sheet. {refusal}" for refusal in refusals]
    return found


def _with_tabs_as_leases(found: list[Columns]) -> list[Columns]:
    """Where two tabs of one layout each have a well 1H on the same date, each tab is a lease."""
    seen: Counter[tuple[str, ...]] = Counter()
    for each in found:
        tab = each.sheet.tab or ""
        if (
            each.is_production
            and len(each.ids.all) == 1
            and implied.is_a_name(tab)
            and not headers.meaning(tab)
        ):
            own = (row for row in each.layout.sample if well_ids.is_well_number(row[each["well"]]))
            seen.update(
                {(*each.layout.headers, *(row[k] for k in (each["well"], *each.date_parts))) for row in own}
            )
    if max(seen.values(), default=0) < 2:
        return found
    return [replace(each, sheet=replace(each.sheet, lease=each.sheet.tab or "")) for each in found]


def _wanted(found: list[Columns], notes: list[str]) -> list[Columns]:
    """Beside a workbook's tables of wells, its charts, surveys and calculations are skipped."""
    production = [each for each in found if each.is_production]
    production = [each for each in production if _is_of_wells(each)] or production[:1]
    named = [each for each in production if "well" in each]
    tables = [each for each in found if not each.is_production and _lists_wells(each)]
    wanted = {id(each) for each in (named or production) + tables}
    if len(found) == 1 or not wanted:
        return found[:1] if len(found) > 1 and not found[0].options.kind else found
    for each in found:
        if id(each) not in wanted:
            reason = (
                "it is not the wells' own production" if each.is_production else "it is no table of wells"
            )
            notes.append(f"Skipped {each.sheet.name}: {reason}. To read it, give --sheet.")
    return [each for each in found if id(each) in wanted]


def _is_of_wells(each: Columns) -> bool:
    """By its tab, which may say injection, forecast or summary."""
    tab = each.sheet.tab or ""
    return not headers.says(tab, "never") and ("well" in each or not headers.says(tab, "summary_tabs"))


def _lists_wells(each: Columns) -> bool:
    ids = each.sample_ids
    return len(set(ids)) == len(ids) > 1 and not each.date_parts


def _repeats_daily_gas(staging: Staging, sheet: Columns, first: int) -> bool:
    """Whether a sheet is the monthly summary of the daily sheets before it in its workbook.

    The two often name their wells differently, so it shows in the total of the gas.
    """
    daily = sum(each.gas_total or 0 for each in staging.summaries[first:] if each.cadence == "daily")
    if not daily or "gas" not in sheet or cadence.hint(sheet) != "monthly":
        return False
    staging.load(sheet)
    total = value(staging.connection, f"SELECT sum(TRY_CAST(c{sheet['gas']} AS DOUBLE)) FROM raw") or 0
    stated, kept = sheet.stated("gas", sheet["gas"]).unit.name, staging.units.get("gas", units.AS_REPORTED)
    factor = 1 if units.AS_REPORTED in (stated, kept) else units.factor("gas", stated, kept)
    return any(abs(total * each / daily - 1) < 0.01 for each in (1, factor))
