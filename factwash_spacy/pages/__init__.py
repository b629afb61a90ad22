"""Fact-checks a Markdown page against its sources."""
