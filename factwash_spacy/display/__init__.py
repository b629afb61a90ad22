"""Reports for people: HTML and the terminal."""
