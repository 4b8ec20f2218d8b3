"""Wants, the one producer that grants them, and gathering."""
