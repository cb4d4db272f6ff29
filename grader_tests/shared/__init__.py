"""Solved problems and generators for the hidden checks of several lessons."""
