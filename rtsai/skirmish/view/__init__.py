"""What a faction sees and remembers."""
