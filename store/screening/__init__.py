"""Suspect readings: `rules` finds them, and `review` keeps the stored marks up to date."""
