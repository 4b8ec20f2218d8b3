"""Unit missions and supply for territory games."""
