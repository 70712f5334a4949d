"""Generators, discriminators and their weights."""
