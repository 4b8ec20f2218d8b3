"""A match that a person plays in a browser, against plans that they can edit meanwhile."""
