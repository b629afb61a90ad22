"""Doubt, speakers, conditions and time bounds that the source puts on a claim and the memory leaves off."""

from collections.abc import Iterator

from factwash_spacy.comparing.alignment import Comparison, bearing_on
from factwash_spacy.comparing.finding import Finding
from factwash_spacy.comparing.kept import cues_on, is_kept
from factwash_spacy.comparing.overlap import Overlap, governed_keys, overlap
from factwash_spacy.comparing.settled import is_settled
from factwash_spacy.reading.patterns import Kind
from factwash_spacy.reading.scope import QUALIFIERS
from factwash_spacy.report import FlagName

_LOSSES = {
    Kind.HEDGE: FlagName.MANUFACTURED_CONFIDENCE,
    Kind.ATTRIBUTION: FlagName.LAUNDERED,
    Kind.CONDITION: FlagName.CONDITION_DROPPED,
    Kind.TEMPORAL: FlagName.TEMPORAL_SCOPE_DROPPED,
}
# In a longer claim, a single word in common with a cue's scope is chance.
_SHORT_CLAIM = 7


def check_standing(comparison: Comparison) -> Iterator[Finding]:
    source, memory, _ = comparison
    for number, clause, keys, cues in bearing_on(comparison):
        caveats = list(cues_on(memory, clause)) if cues else []
        lost = set()
        for scoped in cues:
            cue = scoped.cue
            if cue.kind not in _LOSSES or (cue.kind in lost and not cue.rule.is_users):
                continue
            if keys.isdisjoint(governed_keys(source, scoped)) or is_kept(comparison, scoped, clause, caveats):
                continue
            found = overlap(source, scoped, keys, QUALIFIERS if cue.kind in QUALIFIERS else (cue.kind,))
            if found and _repeats(found) and (cue.rule.is_users or not is_settled(source, scoped, found.shared)):
                lost.add(cue.kind)
                yield Finding(
                    _LOSSES[cue.kind],
                    number,
                    source.offsets(scoped.quote.start, scoped.quote.stop),
                    memory.offsets(clause.start, clause.end),
                    by_users_pattern=cue.rule.is_users,
                )


def _repeats(found: Overlap) -> bool:
    """Whether the claim states what the cue governs, and does not merely share a word with it."""
    shared, exclusive, governed = len(found.shared), len(found.exclusive), len(found.governed)
    if 2 * exclusive > governed:
        return shared > 1 or found.lead >= -2 or found.found <= _SHORT_CLAIM
    # A claim that lies wholly in a scope repeats it, however long the scope is.
    is_within = exclusive == found.found > 1
    if 3 * shared < governed and shared < 3 and not is_within:
        return False
    return (found.lead > 0 and 2 * shared >= found.found) or (found.lead == 0 and 2 * exclusive >= found.found)
