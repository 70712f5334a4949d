"""The deep-zoom canvas: its page, scripts and routes."""
