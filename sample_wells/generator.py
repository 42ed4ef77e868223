"""Writes a simulated field of any size: production, attributes and any planned wells."""

from pathlib import Path

import numpy as np
import pandas as pd
from numpy.random import Generator

from .attributes import AFTER_FLOW, OPEN_FLOW, simulate_attributes
from .simulator import simulate_well

LAST_DAY = np.datetime64("2026-09-30")


def _production(rng: Generator, well: pd.Series, days: int) -> pd.DataFrame:
    made = simulate_well(rng, well["reservoir"], days)
    coal = well["reservoir"] == "coalbed"
    bottomhole = made.pressure * well["initial pressure (MPa)"]
    return pd.DataFrame(
        {
            "well": well["well"],
            "date": LAST_DAY - np.arange(days)[::-1].astype("timedelta64[D]"),
            "gas (m3)": (made.gas * well[OPEN_FLOW] * 1000 * rng.uniform(0.22, 0.3)).round().astype(int),
            "water (m3)": (made.water * rng.lognormal(3.0 if coal else 0.5, 0.4)).round(2),
            "hours on": (24 * made.uptime).round(1),
            "casing pressure (MPa)": (bottomhole * (0.35 if coal else 0.82)).round(2),
            "bottomhole pressure (MPa)": bottomhole.round(2),
        }
    )


def simulate_field(
    wells: int = 186, days: int | None = None, seed: int = 7
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """(production, attributes). With `days`, every well has that many; else the field is half grown."""
    rng = np.random.default_rng(seed)
    attributes = simulate_attributes(rng, wells)
    waiting = np.zeros(wells, bool) if days else np.arange(wells) % 8 == 7
    ages = np.full(wells, days) if days else rng.integers(120, 1300, wells)
    attributes["days on production"] = ages.astype(float)
    histories = [_production(rng, attributes.iloc[k], int(ages[k])) for k in np.flatnonzero(~waiting)]
    attributes.loc[waiting, list(AFTER_FLOW)] = np.nan
    return pd.concat(histories, ignore_index=True), attributes


def drilling_schedule(attributes: pd.DataFrame) -> pd.DataFrame:
    """The wells that have not flowed, spread over two years. Those of the second are less sure."""
    waiting = attributes["well"][attributes[OPEN_FLOW].isna()]
    days = np.linspace(30, 730, len(waiting)).astype(int)
    return pd.DataFrame(
        {
            "well": waiting,
            "first gas date": LAST_DAY + days.astype("timedelta64[D]"),
            "chance of drilling": np.where(days > 365, 0.7, 1),
        }
    )


def write_field(
    folder: Path, wells: int = 186, days: int | None = None, seed: int = 7, gzip: bool = False
) -> None:
    production, attributes = simulate_field(wells, days, seed)
    folder.mkdir(parents=True, exist_ok=True)
    if gzip:
        production.to_csv(
            folder / "production.csv.gz", index=False, compression={"method": "gzip", "mtime": 0}
        )
    else:
        production.to_csv(folder / "production.csv", index=False)
    attributes.to_csv(folder / "attributes.csv", index=False)
    if len(schedule := drilling_schedule(attributes)):
        schedule.to_csv(folder / "planned.csv", index=False)
