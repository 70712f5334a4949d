"""Filling marked losses, so that they look like the wall."""
