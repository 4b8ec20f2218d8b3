"""The RTS opponent."""
