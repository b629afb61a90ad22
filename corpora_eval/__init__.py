"""Scores the gate on public cue corpora and on labelled pairs. Run `python -m corpora_eval --help`."""
