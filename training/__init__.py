"""Rebuilds the local model. Run `python -m training --help`."""
