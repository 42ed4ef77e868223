"""Stage 2: what a table is, and which column holds which field."""
