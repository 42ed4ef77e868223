"""Checks that the forecaster holds up on kinds of field that the real sets lack. All are simulated."""

import pandas as pd
from common import database, print_table

import wells
from wells.sample_wells.generator import simulate_field

if __name__ == "__main__":
    production = simulate_field(90, 700, seed=11)[0]
    coalbed = production[production["well"].str.startswith("CB")]
    fields = {
        "30 coalbed wells": coalbed,
        "10 coalbed wells": coalbed[coalbed["well"].isin(coalbed["well"].unique()[:10])],
        "90 wells, gas only": production.iloc[:, :3],
    }
    tables = []
    for name, field in fields.items():
        with database(field) as db:
            tables.append(
                wells.backtest(db=db)
                .frame.query("split == 'held-out wells' and horizon == 30")
                .assign(field=name)
            )
    print_table(
        pd.concat(tables).pivot_table("wape", ["field", "phase"], "method", sort=False).reset_index(), 1
    )
