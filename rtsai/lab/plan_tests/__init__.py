"""Tests of plans that a designer writes in YAML, and that `rtsai test` and pytest run."""
