"""The little worlds in which `rtsai demo` runs the smaller brains, each named for its brain."""
