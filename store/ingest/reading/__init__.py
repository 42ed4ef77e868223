"""Stage 1: from paths to tables of text cells."""
