"""A simulated attribute table, with the classification paper's kinds of indicator."""

import numpy as np
import pandas as pd
from numpy.random import Generator

OPEN_FLOW = "open flow (e3m3/d)"
AFTER_FLOW = (OPEN_FLOW, "flowback (%)", "skin", "days on production")


def _places(area: np.ndarray, pad: np.ndarray) -> dict[str, np.ndarray]:
    """Pads in better `area` lie nearer the middle of the field, and a pad's wells close together."""
    rng = np.random.default_rng(len(pad))
    distance = 6000 * np.sqrt((np.argsort(np.argsort(-area)) + 0.5) / len(area))
    pads = distance * np.exp(2j * np.pi * rng.random(len(area)))
    wells = pads[pad] + 250 * np.exp(2j * np.pi * np.arange(len(pad)) / 6)
    return {"easting (m)": (20_000 + wells.real).round(), "northing (m)": (20_000 + wells.imag).round()}


def simulate_attributes(rng: Generator, count: int) -> pd.DataFrame:
    """Open flow follows k h (p^2) / (ln(re / rw) + skin), with a fracture term and scatter."""

    def normal(mean: float, spread: float) -> np.ndarray:
        return rng.normal(mean, spread, count)

    pad = np.arange(count) // 6
    pads = pad[-1] + 1
    coal = (np.arange(pads) % 3 == 1)[pad]
    area = rng.normal(size=pads)
    rock = 0.75 * area[pad] + normal(0, 0.65)
    depth = np.where(coal, 1900, 2500) + rng.normal(0, 180, pads)[pad] + normal(0, 40)
    pressure = depth * normal(0.0105, 0.0007)
    temperature = 15 + depth * normal(0.026, 0.0015)
    porosity = (8.5 + 1.4 * rock + normal(0, 1.2)).clip(2)
    permeability = np.exp(-1.6 + 0.5 * rock + normal(0, 0.25))
    saturation = (58 + 4 * rock + normal(0, 5)).clip(25, 85)
    perforated = np.exp(normal(2.4, 0.3))
    sand = np.exp(normal(4, 0.3))
    half_length = 14 * np.sqrt(sand) * np.exp(normal(0, 0.22))
    skin = normal(-3.5, 0.7)
    salinity = np.exp(normal(10.3, 0.4))
    deviation = 0.82 + 0.004 * pressure + normal(0, 0.006)
    deliverability = permeability**0.7 * perforated * pressure**1.2 * saturation * half_length**0.6
    open_flow = deliverability / (9 + skin) * np.exp(normal(0, 0.2)) * np.where(coal, 0.6, 1) / 800
    table = {
        "well": [f"{'CB' if coal[k] else 'TG'}-{k + 1:0{max(3, len(str(count)))}}" for k in range(count)],
        "pad": [f"P{each + 1:02}" for each in pad],
        "reservoir": np.where(coal, "coalbed", "tight"),
        "well shape": rng.choice(["vertical", "deviated"], count),
        **_places(area, pad),
        "fractured": "yes",
        "mid depth (m)": depth,
        "reservoir depth (m)": depth - normal(15, 4),
        "initial pressure (MPa)": pressure,
        "temperature (C)": temperature,
        "porosity (%)": porosity,
        "permeability (mD)": permeability,
        "gas saturation (%)": saturation,
        "gas relative density": normal(0.59, 0.012),
        "salinity (mg/L)": salinity,
        "shaliness (%)": (14 - 2 * rock + normal(0, 3)).clip(1),
        "net thickness (m)": perforated * normal(1.4, 0.08),
        "gas deviation factor": deviation,
        "gas volume factor (1/1000)": 0.3458 * deviation * (temperature + 273) / pressure,
        "water density (kg/m3)": 1000 + 0.0007 * salinity,
        "rock compressibility (1/GPa)": 2.6 * porosity**-0.44,
        "casing inner diameter (mm)": rng.choice([121.4, 124.3], count),
        "tubing outer diameter (mm)": rng.choice([60.3, 73.0], count),
        "tubing depth (m)": depth - normal(40, 15),
        "casing depth (m)": depth + normal(70, 20),
        "perforated thickness (m)": perforated,
        "frac sand (m3)": sand,
        "fracture half-length (m)": half_length,
        "flowback (%)": (normal(55, 12) - 3 * rock).clip(5, 98),
        "skin": skin,
        "days on production": np.nan,
        OPEN_FLOW: open_flow,
    }
    return pd.DataFrame(table).round(3)
