"""Stage 4: comparing the records with the stored ones, and storing the difference."""
