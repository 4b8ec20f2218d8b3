"""The plan language: its fields and variables, reading it, mods and checks."""
