"""Metrics, blind trials and score tables."""
