"""The designer's lab: matches, reports, tournaments and tuning."""
