"""A behaviour-tree AI framework for games."""
