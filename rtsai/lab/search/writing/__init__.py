"""Writing plans for a surveyed game, with a reason for each choice."""
