"""Losses, recipes, and the one adversarial loop."""
