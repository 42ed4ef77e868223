import contextlib
import csv
import io
import tempfile
from datetime import date, timedelta
from pathlib import Path

import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

import wells
from wells.store import spreadsheets
from wells.store.ingest.recognising import dates, headers

SPELLINGS = [
    "%Y-%m-%d",
    "%d/%m/%Y",
    "%m/%d/%Y",
    "%d.%m.%y",
    "%m-%d-%y",
    "%d %b %Y",
    "%B %d, %Y",
    "%Y%m%d",
    "%Y/%m/%d %H:%M",
]
DAYS = st.dates(date(1975, 1, 1), date(2025, 12, 1))


@settings(max_examples=300)
@given(DAYS, st.integers(1, 60), st.sampled_from([1, 1, 3, 30]), st.sampled_from(SPELLINGS))
def test_a_date_column_is_read_right_or_refused(start, count, stride, spelling):
    truth = {(day := start - timedelta(k * stride)).strftime(spelling): day for k in range(count)}
    with contextlib.suppress(wells.WellsError):
        read = dates.decide("file", list(truth), None, None, None).moments
        assert {text: moment.day for text, moment in read.items()} == truth


@settings(max_examples=300)
@given(st.text())
def test_any_cell_is_safe_to_interpret(text):
    assert all(moment.day.year > 1798 for moment in dates.interpretations(text).values())
    assert (meaning := headers.meaning(text)) is None or meaning.field in headers.NAMES["fields"]
    assert spreadsheets.unguarded(spreadsheets.guarded(text)) == text


@given(
    st.lists(
        st.text("AB12 -'\",;=é井", min_size=1, max_size=6).map(lambda name: f"{name.strip()}x"),
        min_size=1,
        max_size=3,
        unique=True,
    ),
    st.lists(st.integers(0, 10**9), min_size=2, max_size=8),
    DAYS,
    st.sampled_from(",;\t|"),
    st.booleans(),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_what_is_written_is_read_back(names, hundredths, start, delimiter, european, encoding):
    records = {
        (name, start + timedelta(k)): value / 100
        for name in names
        if name[0] != "'"
        for k, value in enumerate(hundredths)
    }
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter)
    writer.writerows([["well", "date", "gas"], ["fixed", "2020-05-05", "1"]])
    marks = str.maketrans(",.", ".,") if european else {}
    writer.writerows([name, day, f"{gas:,.2f}".translate(marks)] for (name, day), gas in records.items())
    with tempfile.TemporaryDirectory() as folder:
        source, first, second, copy = (
            Path(folder) / name for name in ("a.csv", "1.duckdb", "2.duckdb", "b.csv")
        )
        source.write_bytes(text.getvalue().encode(encoding))
        wells.ingest(source, db=first)
        wells.export(copy, db=first)
        wells.ingest(copy, db=second)
        read = pd.concat(
            wells.show(name, db=second).frame for name in wells.list_wells(db=second).table["well"]
        )
    assert {
        (row.well, row.date.date()): row.gas for row in read.itertuples() if row.well != "fixed"
    } == records


@settings(max_examples=50)
@given(
    st.lists(
        st.tuples(
            st.integers(0, 200),
            st.integers(0, 6),
            st.binary(max_size=4) | st.sampled_from([b'"', b"\n", b",", b";"]),
        ),
        max_size=6,
    )
)
def test_a_damaged_file_is_counted_in_full_or_refused(edits):
    content = b"well,date,gas (Mcf),water\n" + b"".join(
        b"A,2024-01-%02d,%d.5,3\n" % (day, day) for day in range(10, 19)
    )
    for place, length, new in edits:
        content = content[:place] + new + content[place + length :]
    Path("damaged.csv").write_bytes(content)
    with contextlib.suppress(wells.WellsError):
        (row,) = wells.ingest("damaged.csv", dry_run=True).table.records()
        assert row["added"] + row["set_aside"] == row["rows"]
