"""The peers' side of speed.py: 30-day gas and water forecasts with an 80% band.

They need pandas 2, so this runs in an environment of its own (see docs/speed.md):
    peers.py mlforecast CSV MODEL OUT | saved CSV MODEL OUT | autoets CSV MODEL OUT
"""

import sys

import pandas as pd

HORIZON = 30


def long_table(path: str) -> pd.DataFrame:
    table = pd.read_csv(path, usecols=range(4), parse_dates=["date"])
    table.columns = ["well", "ds", "gas", "water"]
    parts = [
        pd.DataFrame({"unique_id": table["well"] + phase, "ds": table["ds"], "y": table[phase].astype(float)})
        for phase in ("gas", "water")
    ]
    return pd.concat(parts, ignore_index=True)


def main(job: str, data: str, saved: str, output: str) -> None:
    if job == "autoets":
        from statsforecast import StatsForecast
        from statsforecast.models import AutoETS

        recent = long_table(data).groupby("unique_id").tail(365)
        forecast = StatsForecast([AutoETS()], freq="D", n_jobs=2).forecast(HORIZON, recent, level=[80])
    else:
        from mlforecast import MLForecast

        if job == "saved":
            model = MLForecast.load(saved)
        else:
            from lightgbm import LGBMRegressor
            from mlforecast.target_transforms import LocalStandardScaler
            from mlforecast.utils import PredictionIntervals

            model = MLForecast(
                [LGBMRegressor(verbose=-1)],
                freq="D",
                lags=[1, 2, 3, 7, 14, 28],
                num_threads=2,
                target_transforms=[LocalStandardScaler()],
            )
            model.fit(long_table(data), prediction_intervals=PredictionIntervals(n_windows=2, h=HORIZON))
            model.save(saved)
        forecast = model.predict(HORIZON, level=[80])
    forecast.to_csv(output, index=False)


if __name__ == "__main__":
    main(*sys.argv[1:])
