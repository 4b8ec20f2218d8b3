"""The behaviours of the faction's tree and of its units' trees."""
