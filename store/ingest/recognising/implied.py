"""What a title, a tab or a file's name says of a well that the table itself does not name."""

import re
from pathlib import PurePath

from wells.store import well_ids
from wells.store.ingest.questions import Choice, Question
from wells.store.ingest.reading.sheets import Sheet

from . import dates, headers, id_columns
from .layout import Layout

_GENERIC = re.compile(
    r"(?i)(sheet|table|tabelle|feuil|hoja|工作表|data|daily|monthly|prod(uction)?|export|history|[\s_])+\d*"
)
_KEY_AND_VALUE = re.compile(r"([^\W\d][\w/]*(?: (?i:name|id|no|number))?)\.?\s*[:：]\s*")


def stem(sheet: Sheet) -> str:
    endings = r"(?i)(\.([cdpt]sv|tab|txt|dat|xls\w?|ods|parquet|gz|zip))+$"
    return re.sub(endings, "", PurePath(sheet.file).name)


def column_that_repeats_the_file_name(sheet: Sheet, layout: Layout) -> list[int]:
    """A column whose one value starts the file's name is the well's id."""
    name = stem(sheet)
    for index in range(len(layout.headers)):
        cells = set(layout.cells(index))
        value = cells.pop() if len(cells) == 1 else ""
        if (
            len(value) >= 8
            and name.startswith(value)
            and not (dates.interpretations(value) or headers.meaning(value))
        ):
            return [index]
    return []


def _titled(layout: Layout) -> dict[str, str]:
    """The title's entries, such as "Lease: Alder"."""
    found: dict[str, str] = {}
    for line in layout.title:
        _, *parts = _KEY_AND_VALUE.split(line)
        found |= {key: text.strip(" ,;") for key, text in zip(parts[::2], parts[1::2], strict=True)}
    return {key: text for key, text in found.items() if text}


def places(sheet: Sheet, layout: Layout) -> dict[str, str]:
    """The lease, field and so on that every row shares, by kind."""
    found = {kind: text for key, text in _titled(layout).items() if (kind := id_columns.place(key))}
    found.pop("api", None)
    return ({"lease": sheet.lease} if sheet.lease else {}) | found


def names_a_period(text: str) -> bool:
    return bool(dates.interpretations(text) or dates.interpretations(f"{text} 2000"))


def is_a_name(text: str) -> bool:
    """Whether a tab or a folder is called after a well or a lease."""
    return bool(text) and not _GENERIC.fullmatch(text) and not (names_a_period(text) and not text.isdigit())


def well_in_the_sheet(sheet: Sheet, layout: Layout) -> str | None:
    """From a title line, or the tab's name."""
    for key, text in _titled(layout).items():
        if re.fullmatch(r"(?i)well( name| id| no| number)?|api( no| number)?|uwi|井号", key):
            return text
    return sheet.tab if sheet.tab and is_a_name(sheet.tab) else None


def well_in_the_path(sheet: Sheet) -> tuple[str, str | None]:
    """The well, from the file's name or its folder's; and the lease, where the folder is one."""
    name = re.sub(r"(?i)([\s_-]+(prod(uction)?|data|daily|monthly|history))+$", "", stem(sheet))
    folder = (
        sheet.folder if is_a_name(sheet.folder) and not re.fullmatch(r"(19|20)\d\d", sheet.folder) else None
    )
    if folder and (_GENERIC.fullmatch(name) or dates.mostly_dates([name])):
        name, folder = folder.rpartition("=")[2], None
    if "\ufffd" in name:
        raise Question(
            f"{sheet.file} names its well, and that name is not in UTF-8. Give its encoding.",
            Choice("encoding", "ENCODING", "such as gb18030, cp866 or cp850"),
        )
    tab = sheet.tab
    if tab and not names_a_period(tab) and re.search(r"(?<!\d)([2-9]|\d\d+)$", tab):
        name = f"{name} {tab}"
    return name, folder if well_ids.is_well_number(name) else None
