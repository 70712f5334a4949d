"""Reconstructing a ruin."""
