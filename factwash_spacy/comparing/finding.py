"""What a check finds, before policy gives it a severity."""

from typing import NamedTuple

from factwash_spacy.report import FlagName

Offsets = tuple[int, int]


class Finding(NamedTuple):
    name: FlagName
    claim: int
    """Its index in `Comparison.claims`."""
    source: Offsets | None
    memory: Offsets | None
    """Characters of each reading's text."""
    evidence: str = ""
    """A sentence for people, where the flag's usual one would not do."""
    minor: bool = False
    """The lesser form of the fault, which by default only warns."""
    found_by: str = "pattern"
    by_users_pattern: bool = False
