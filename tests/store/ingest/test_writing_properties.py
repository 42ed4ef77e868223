"""Gas is conserved, and how a file is cut, ordered or repeated does not matter."""

from datetime import datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wells

HEADER = "Lease,Well,Date,Gas\n"
STEPS = {"monthly": "%Y-%m", "daily": "%Y-%m-%d", "four a day": "%Y-%m-%d %H:%M"}


@st.composite
def rows(draw):
    """Wells with the same numbers on several leases. Each row has a period of its own."""
    rhythm = draw(st.sampled_from(list(STEPS)))
    step = {"monthly": timedelta(31), "daily": timedelta(1), "four a day": timedelta(hours=6)}[rhythm]
    ids = draw(
        st.lists(
            st.tuples(st.sampled_from(["Alder", "Birch"]), st.sampled_from(["1H", "2"])),
            min_size=1,
            unique=True,
        )
    )
    count = draw(st.sampled_from([4, 8]))
    dates = [(datetime(2021, 3, 5) + k * step).strftime(STEPS[rhythm]) for k in range(count)]
    return [[*well, day, str(draw(st.integers(800, 1000)))] for well in ids for day in dates]


def write(name, lines):
    Path(name).write_text(HEADER + "".join(",".join(line) + "\n" for line in lines))
    return name


@settings(max_examples=10)
@given(rows(), st.data())
def test_stored_and_set_aside_gas_add_up_to_the_files(new_database, totals, lines, data):
    new_database()
    spoilers = st.sampled_from([(2, "soon"), (1, "Total"), (3, "-5"), (0, None)])
    extra = []
    for line, (place, cell) in data.draw(st.lists(st.tuples(st.sampled_from(lines), spoilers), max_size=3)):
        extra.append([cell if k == place and cell else each for k, each in enumerate(line)])
    mixed = data.draw(st.permutations(lines + extra))
    (counts,) = wells.ingest(write("a.csv", mixed)).table.records()
    aside = sum(float(text.split(" | ")[3]) for text in wells.set_aside(1).table["text"])
    assert sum(totals().values()) + aside == pytest.approx(sum(float(line[3]) for line in mixed))
    assert (counts["added"], counts["set_aside"]) == (len(lines), len(extra))


@settings(max_examples=10)
@given(rows(), st.data())
def test_splitting_reordering_and_repeating_change_nothing(new_database, stored, lines, data):
    def held():
        return stored()[["well", "date", "cadence", "gas"]].values.tolist()

    new_database()
    wells.ingest(write("whole.csv", lines))
    whole = held()
    new_database()
    mixed, cut = data.draw(st.permutations(lines)), data.draw(st.integers(1, len(lines) - 1))
    parts = [write("first.csv", mixed[:cut]), write("second.csv", mixed[cut:])]
    # A few scattered rows do not show their cadence, nor two lone readings that they are parts.
    options = {"cadence": whole[0][2], "repeats": "sum"}
    for paths in data.draw(st.sampled_from([[parts], [parts[:1], parts[1:]]])):
        wells.ingest(*paths, **options)
    assert held() == whole
    wells.ingest(parts[0], **options)
    assert wells.ingest(write("again.csv", lines[::-1])).frame[["added", "set_aside"]].values.sum() == 0
    assert held() == whole
