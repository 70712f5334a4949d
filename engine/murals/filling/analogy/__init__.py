"""Rebuilding wide losses from the wall's own repeats, or quietly where it has none."""
