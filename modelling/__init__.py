"""From curve mathematics up to the reports. docs/architecture.md shows the layers."""
