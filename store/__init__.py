"""The DuckDB file: its schema, its queries, units and ingest. All SQL lives here."""
