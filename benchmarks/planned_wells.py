"""Wells that came on after a cut, forecast from their attributes: python benchmarks/planned_wells.py DATA"""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import typer
from common import database, print_table

import wells

CUTS = ("2014-06", "2015-12", "2016-09", "2017-06", "2018-03", "2019-02")
MONTHS = 24
NEAREST = 10


class Niobrara:
    def __init__(self, data: Path) -> None:
        self.production = pd.read_csv(
            data / "production/niobrara_monthly.csv.gz", dtype={"well": str}, parse_dates=["date"]
        )
        self.attributes = pd.read_csv(data / "attributes/niobrara.csv", dtype={"well": str}).set_index("well")
        table = self.production.assign(gas=self.production.filter(regex="^gas").iloc[:, 0].clip(lower=0))
        self.first_gas = table[table["gas"] > 0].groupby("well")["date"].min().rename("first gas date")
        self.gas = (
            table.assign(age=self.age(table))
            .pivot_table("gas", "well", "age")
            .loc[:, 0 : MONTHS - 1]
            .fillna(0)
        )
        whole = self.first_gas + pd.DateOffset(months=MONTHS) <= table["date"].max()
        self.gas = self.gas.loc[whole[whole].index]

    def age(self, rows: pd.DataFrame) -> pd.Series:
        """In months since first gas."""
        date, first = pd.to_datetime(rows["date"]), rows["well"].map(self.first_gas)
        return 12 * (date.dt.year - first.dt.year) + date.dt.month - first.dt.month

    def forecast(self, cut: str, asked: pd.Index, dated: bool = True) -> pd.DataFrame:
        """The cases of each well's gas, summed up to its 24th month. If `dated`, it has a first gas date."""
        known = self.production[self.production["date"] <= cut]
        attributes = self.attributes.join(self.first_gas[asked]) if dated else self.attributes
        with database(known, attributes.reset_index()) as db:
            rows = wells.eur([*asked], monthly=True, limit=0, db=db).frame
        return rows[self.age(rows) < MONTHS].groupby("well").sum(numeric_only=True).reindex(asked).fillna(0)

    def nearest_wells(self, cut: str, new: pd.Index) -> pd.Series:
        """The baseline: the median gas per foot of the nearest wells that had 24 months by the cut."""
        old = self.gas.index[self.first_gas[self.gas.index] + pd.DateOffset(months=MONTHS - 1) <= cut]
        length = self.attributes["lateral_length_ft"].fillna(self.attributes["lateral_length_ft"].median())
        place = self.attributes["latitude"] + 0.76j * self.attributes["longitude"]
        order = np.abs(place[new].to_numpy()[:, None] - place[old].to_numpy()).argsort(axis=1)[:, :NEAREST]
        return np.median((self.gas.sum(axis=1) / length)[old].to_numpy()[order], axis=1) * length[new]


def error(forecast: pd.Series, actual: pd.Series) -> float:
    return 100 * (forecast - actual).abs().sum() / actual.sum()


def planned(field: Niobrara, cut: str) -> dict[str, Any]:
    listed = field.production["well"][field.production["date"] <= cut]
    new = field.gas.index.difference(listed)
    cases, actual = field.forecast(cut, new), field.gas.loc[new].sum(axis=1)
    return {
        "cut": cut,
        "wells": len(new),
        "error": error(cases["gas_p50"], actual),
        "nearest wells": error(field.nearest_wells(cut, new), actual),
        "total": 100 * (cases["gas_mean"].sum() / actual.sum() - 1),
        "P90 to P10": 100 * actual.between(cases["gas_p90"], cases["gas_p10"]).mean(),
    }


def young(field: Niobrara) -> pd.DataFrame:
    """Wells in their first months at a cut in each quarter, with their plans and without."""
    parts = []
    for cut in pd.date_range("2014-01", "2020-01", freq="QS"):
        known = field.age(pd.DataFrame({"well": field.gas.index, "date": cut})).set_axis(field.gas.index) + 1
        if len(known := known[known.between(1, 4)]):
            to_come = field.gas.loc[known.index].where(np.arange(MONTHS) >= known.to_numpy()[:, None])
            parts.append(
                pd.DataFrame(
                    {
                        "months known": known,
                        "actual": to_come.sum(axis=1),
                        "with its plan": field.forecast(str(cut), known.index)["gas_p50"],
                        "on its own": field.forecast(str(cut), known.index, dated=False)["gas_p50"],
                    }
                )
            )
    return pd.DataFrame(
        {
            "months known": months,
            "wells": len(own),
            **{name: error(own[name], own["actual"]) for name in own.columns[2:]},
        }
        for months, own in pd.concat(parts).groupby("months known")
    )


def main(data: Path) -> None:
    field = Niobrara(data)
    print_table([planned(field, cut) for cut in CUTS], 1)
    print_table(young(field), 1)


if __name__ == "__main__":
    typer.run(main)
