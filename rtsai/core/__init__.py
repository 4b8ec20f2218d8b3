"""What the four brains share: documents, trees, conditions, dice, events and saves."""
