"""Serving strangers: who may ask what, how much they may keep, and Hugging Face Spaces."""
