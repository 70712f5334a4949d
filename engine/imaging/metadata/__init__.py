"""What a file says about its picture: read from each format, and written into any other."""
