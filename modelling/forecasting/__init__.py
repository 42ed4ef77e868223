"""The forecaster: `inputs`, then `model` and `serving`, then `learning`, then `backtesting`."""
