"""Many matches: playing them in parallel, storing their outcomes and adding them up."""
