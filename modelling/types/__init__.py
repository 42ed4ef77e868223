"""Well types: indicator selection, spectral clustering and the 2D-CNN."""
