"""Runnable examples, and the scripted servers that they and the tests use."""
