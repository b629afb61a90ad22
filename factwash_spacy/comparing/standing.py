"""Doubt, speakers, conditions and time bounds that the source puts on a claim and the memory leaves off."""

from collections.abc import Iterator

from factwash_spacy.comparing.alignment import Comparison
from factwash_spacy.comparing.finding import Finding
from factwash_spacy.reading.patterns import Kind
from factwash_spacy.reading.scope import scoped_cues
from factwash_spacy.report import FlagName

_LOSSES = {
    Kind.HEDGE: (FlagName.MANUFACTURED_CONFIDENCE, {Kind.HEDGE, Kind.ATTRIBUTION, Kind.CONDITION}),
    Kind.ATTRIBUTION: (FlagName.LAUNDERED, {Kind.ATTRIBUTION, Kind.HEDGE}),
    Kind.CONDITION: (FlagName.CONDITION_DROPPED, {Kind.CONDITION, Kind.HEDGE}),
    Kind.TEMPORAL: (FlagName.TEMPORAL_SCOPE_DROPPED, {Kind.TEMPORAL}),
}


def check_standing(comparison: Comparison) -> Iterator[Finding]:
    source, memory, claims = comparison
    for number, (clause, sources) in enumerate(claims):
        if not sources:
            continue
        kept = {cue.kind for cue in memory.cues_in(clause.sentence)}
        shared = clause.keys & sources[0].keys
        for cue, quote, governs in scoped_cues(source, sources[0].sentence):
            if cue.binding and cue.kind in _LOSSES:
                name, keepers = _LOSSES[cue.kind]
                governed = shared.intersection(source.words.keys[governs.start : governs.stop])
                if kept.isdisjoint(keepers) and 2 * len(governed) >= len(shared):
                    lost = source.offsets(quote.start, quote.stop)
                    yield Finding(
                        name, number, lost, memory.offsets(clause.start, clause.end), by_users_pattern=cue.rule.is_users
                    )
