"""The local model: its runtime and its weights."""
