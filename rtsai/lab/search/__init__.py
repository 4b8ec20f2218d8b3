"""Searching for plans by playing them: `tune`, `probe` and `draft`."""
