"""The game as the opponent knows it: services, catalogue and capabilities."""
