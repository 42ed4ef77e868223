"""Presets, settings, and the typed records that are stored. None of them loads NumPy."""
