"""The gate's findings retold: as typed changes, along a chain of rewrites, and for labelled records."""
