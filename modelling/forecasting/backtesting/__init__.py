"""Measuring the forecaster on a field's own past."""
