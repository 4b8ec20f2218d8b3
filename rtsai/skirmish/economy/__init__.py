"""Stock, gathering, building and training, and their nodes."""
