"""What the server keeps in memory for the pages that are open."""
