"""The Field: which wells count, and what is known of each."""
