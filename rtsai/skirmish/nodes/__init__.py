"""The nodes of the opponent's tree, one concern to a module."""
