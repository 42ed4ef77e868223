"""Finding the wells that need attention, and saying why."""
