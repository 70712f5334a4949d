"""The HTTP routes that the page calls, a module for each part of it."""
