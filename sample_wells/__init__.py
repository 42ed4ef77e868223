"""A simulated gas field, and the seeded simulator that writes fields of any size."""

from pathlib import Path

FOLDER = Path(__file__).parent / "field"
