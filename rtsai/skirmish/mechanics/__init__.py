"""What only some games have. Each mechanic brings its own nodes."""
