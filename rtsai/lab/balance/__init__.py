"""Whether a game's races, seats and units are evenly matched, and what a patch did to that."""
