"""Two texts: alignment, and one module for each family of flags."""
