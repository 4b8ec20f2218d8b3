"""One match: who plays, playing it, saving it and telling its result."""
