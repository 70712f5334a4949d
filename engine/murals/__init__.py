"""Filling a wall: windows, structure and texture."""
