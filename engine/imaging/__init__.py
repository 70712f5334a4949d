"""Walls, marks and fills: reading, writing and colour."""
