"""One text: its words, turns, clauses, cues and values."""
