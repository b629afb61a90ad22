"""Puts back what a memory lost, from the words of its source."""
