"""Stage 3: from text to typed, checked records in working tables."""
