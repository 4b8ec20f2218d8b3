"""Searching a plan's numbers for a score."""
