"""The game as the opponent knows it: services, catalogue, capabilities and orders."""
