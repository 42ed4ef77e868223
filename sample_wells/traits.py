"""What the wells of one field have in common."""

import numpy as np
from numpy.random import Generator
from scipy.special import ndtr

from .draws import Series


class Traits:
    """Draws a value for each well, shape (wells, 1), scattered around one that is drawn for the field.

    Each value comes from the normal score z = sqrt(k) z_field + sqrt(1 - k) z_well, so a well taken alone
    has the stated distribution whatever the kinship k is.
    """

    def __init__(self, rng: Generator, wells: int = 1, kinship: float = 0.0) -> None:
        self.rng, self.wells, self.kinship = rng, wells, kinship

    def normal(self, mean: float = 0.0, spread: float = 1.0) -> Series:
        field, own = self.rng.normal(), self.rng.normal(size=(self.wells, 1))
        return np.asarray(mean + spread * (self.kinship**0.5 * field + (1 - self.kinship) ** 0.5 * own))

    def uniform(self, low: float = 0.0, high: float = 1.0) -> Series:
        return np.asarray(low + (high - low) * ndtr(self.normal()))

    def log_uniform(self, low: float, high: float) -> Series:
        return np.exp(self.uniform(np.log(low), np.log(high)))

    def chance(self, share: float) -> Series:
        """1 with this probability, else 0."""
        return (self.uniform() < share).astype(float)
