"""A user's saved work: edits, history, alternatives and exports."""
