"""Long-term accuracy and stability on real fields: python benchmarks/look_back.py DATA [CASE...]

Each case truncates a field at a cutoff, forecasts from what was known then, and compares with the actual
volumes. It is run before and after `train`. docs/accuracy.md defines the measures. The rivals' errors are
read from DATA/production/peers_lookback.csv.
"""

from pathlib import Path
from typing import Annotated, Any

import numpy as np
import pandas as pd
import typer
from common import LOOK_BACKS, Case, database, print_table

import wells

_GEOMETRIC = ["gas", "water", "oil", "revision", "life revision"]  # the others are averaged by absolute value


def sum_monthly_volumes(table: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Return each phase's volumes, with a row for each well and a column for each month."""
    by_month = table.groupby(["well", table["date"].dt.to_period("M")])
    months = pd.period_range(table["date"].min(), table["date"].max(), freq="M")
    return {
        name.split()[0]: by_month[name].sum().unstack().reindex(columns=months).fillna(0).clip(lower=0)
        for name in table.filter(regex="^(gas|water|oil)")
    }


def read_remaining(db: Path, first_month: pd.Period, **options: Any) -> pd.DataFrame:
    frame = wells.eur(monthly=True, limit=0, db=db, **options).frame
    frame["month"] = frame["date"].dt.to_period("M")
    return frame[frame["month"] >= first_month]


def compute_error(forecast: pd.Series, reference: pd.Series) -> float:
    return 100 * (forecast.reindex(reference.index).fillna(0) - reference).abs().sum() / reference.sum()


def measure_shape(history: pd.DataFrame, forecast: pd.DataFrame) -> dict[str, float]:
    """Return the shares of steady wells whose P50 gas jumps, or has a kink. Both tables are by month."""
    recent = history.iloc[:, -6:]
    steady = recent[recent.min(axis=1) > 0.6 * recent.max(axis=1)]
    volumes = forecast.reindex(steady.index).fillna(0)
    ratio = volumes.iloc[:, :3].sum(axis=1) / steady.iloc[:, -3:].sum(axis=1)
    log_rates = np.log(volumes.where(volumes > 0) / volumes.columns.days_in_month.to_numpy())
    curvature = log_rates.iloc[:, 2:].diff(axis=1).diff(axis=1).abs().max(axis=1)
    return {"jumps": 100 * (~ratio.between(0.6, 1.4)).mean(), "kinks": 100 * (curvature > 0.05).mean()}


def measure_forecast(db: Path, case: Case, volumes: dict[str, pd.DataFrame]) -> dict[str, float]:
    cutoff = pd.Period(case.cut, "M")
    span, history = pd.period_range(cutoff + 1, periods=case.months), volumes["gas"].loc[:, :cutoff]
    current = read_remaining(db, span[0])
    previous = read_remaining(db, span[0], as_of=(cutoff - 1).end_time.date())
    in_span = current[current["month"] <= span[-1]]
    forecast = in_span.groupby("well").sum(numeric_only=True).reindex(history.index).fillna(0)
    actual = {phase: table[span].sum(axis=1) for phase, table in volumes.items()}
    total = wells.forecast(by="field", per="month", horizon=case.months, db=db).frame["gas_mean"].sum()
    is_producing, kept_producing = history[cutoff] > 0, (history.iloc[:, -2:] > 0).all(axis=1)

    def compute_revision(last_month: pd.Period) -> float:
        new, old = (
            rows[rows["month"] <= last_month].groupby("well")["gas_p50"].sum() for rows in (current, previous)
        )
        return compute_error(new, old[kept_producing[old.index]])

    return {
        **{phase: compute_error(forecast[f"{phase}_p50"], actual[phase]) for phase in actual},
        "total": 100 * (total / actual["gas"].sum() - 1),
        "below": 100 * (actual["gas"] < forecast["gas_p90"])[is_producing].mean(),
        "above": 100 * (actual["gas"] > forecast["gas_p10"])[is_producing].mean(),
        "revision": compute_revision(span[-1]),
        "life revision": compute_revision(current["month"].max()),
        **measure_shape(history, in_span.pivot_table("gas_p50", "well", "month")),
    }


def run_case(data: Path, case: Case) -> tuple[dict[str, float], dict[str, float]]:
    """Return the measures of the base model, and of the trained one."""
    table = case.table(data)
    known = table[table["date"] <= pd.Timestamp(case.cut)]
    volumes = {
        phase: frame.loc[known["well"].unique()] for phase, frame in sum_monthly_volumes(table).items()
    }
    with database(known) as db:
        base = measure_forecast(db, case, volumes)
        wells.train(db=db)
        return base, measure_forecast(db, case, volumes)


def average_cases(table: pd.DataFrame) -> pd.Series:
    geometric = np.exp(np.log(table.filter(_GEOMETRIC)).mean())
    return geometric.combine_first(table.abs().mean())[table.columns]


def main(data: Path, prefixes: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    names = [name for name in LOOK_BACKS if name.startswith(tuple(prefixes or [""]))]
    results = zip(*(run_case(data, LOOK_BACKS[name]) for name in names), strict=True)
    base, trained = (pd.DataFrame(rows, names) for rows in results)
    peers = pd.read_csv(data / "production" / "peers_lookback.csv").dropna(subset="gas error")
    rivals = (
        peers[~peers["method"].str.startswith("wells")].pivot_table("gas error", "case", "method").loc[names]
    )
    errors = pd.DataFrame({"trained": trained["gas"], "base": base["gas"], "best rival": rivals.min(axis=1)})
    errors = errors.join(rivals)
    errors.loc["Geometric mean"] = np.exp(np.log(errors).mean())
    print_table(errors.reset_index(names="gas error"), 1)
    measures = trained.drop(columns="gas")
    for label, table in (("Average, trained", trained), ("Average, base", base)):
        measures.loc[label] = average_cases(table)
    print_table(measures.reset_index(names="trained"), 1)


if __name__ == "__main__":
    typer.run(main)
