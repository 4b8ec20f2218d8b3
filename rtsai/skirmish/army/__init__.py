"""Squads, the gates that form them, and the trees that lead them."""
