"""Games that the brains can play in."""
