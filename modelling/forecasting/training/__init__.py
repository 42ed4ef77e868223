"""Pre-training on simulated fields, adaptation to a real one, and the paper's recipe."""
