"""Forecasts for wells that are not yet drilled, from those that are."""
