"""Ingest, in four stages: reading, recognising, validating and writing. `pipeline` runs them."""
