"""Changing a plan in its own file, by field or by node. Nothing here knows of a page or a match."""
