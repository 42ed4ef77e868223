"""Fields of any size, made from the real wells of spe_daily.csv. They are for timing, not for accuracy."""

from datetime import date, timedelta
from pathlib import Path

import duckdb
import numpy as np

LAST_DAY = date(2026, 9, 30)
_SHORTEST = 1001  # days, of a real well that is used
_PRESSURES = [f'"{gauge} pressure (psi)"' for gauge in ("casing", "tubing", "bottomhole")]


class SlicedField:
    """Each well is a slice of a real one, with its pressures, at a size of its own.

    Where the real record is too short it is stretched, and 1% of noise keeps its days apart.
    """

    def __init__(self, data: Path, wells: int, days: int, seed: int = 2027) -> None:
        self.days, self._engine = days, duckdb.connect()
        self._engine.execute("SET enable_progress_bar = false")
        self._engine.execute(
            """
            CREATE TABLE real AS SELECT *, row_number() OVER (ORDER BY well, date) - 1 AS place
            FROM read_csv(?) QUALIFY count(*) OVER (PARTITION BY well) >= ?
            """,
            [str(data / "production/spe_daily.csv"), _SHORTEST],
        )
        found = self._engine.sql("SELECT min(place), count(*) FROM real GROUP BY well ORDER BY 1").fetchall()
        rng = np.random.default_rng(seed)
        first, length = rng.choice(found, wells).T
        taken = np.minimum(length, days + 1)  # with one more day, for the morning's ingest
        slices = {
            "number": np.arange(wells),
            "start": first + rng.integers(0, length - taken + 1),
            "pace": taken / (days + 1),
            "size": rng.lognormal(0, 0.3, wells),
        }
        self._engine.register("slices", slices)

    def write(self, path: Path, days: range, by_date: bool = False, restated: bool = False) -> Path:
        """Day 0 is the first, and day `self.days` the one after LAST_DAY. `restated` adds 1% of gas."""
        first_day = LAST_DAY - timedelta(self.days - 1)
        noise = "if(pace < 1, 0.99 + hash(number, day) % 2000 / 1e5, 1)"
        self._engine.execute(
            f"""
            COPY (
                SELECT format('W-{{:05d}}', number) AS well, DATE '{first_day}' + day::INTEGER AS date,
                    round("gas (MMscf)" * size * {noise} * {1.01 if restated else 1}, 5) AS "gas (MMscf)",
                    round("water (bbl)" * size, 1) AS "water (bbl)", {", ".join(_PRESSURES)}
                FROM slices CROSS JOIN range({days.start}, {days.stop}) calendar(day)
                JOIN real ON place = start + floor(day * pace)::BIGINT
                ORDER BY {"day, number" if by_date else "number, day"}
            ) TO '{path}'
            """
        )
        return path
