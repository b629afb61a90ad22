"""Writes what a claim lost back into it."""

from factwash_spacy.reading.text import Reading
from factwash_spacy.repair.faults import Fault


def reword(source: Reading, fault: Fault) -> str | None:
    return None
