"""What can be worked out about a game before a match is played in it."""
