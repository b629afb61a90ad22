"""Which words each cue governs."""

from typing import NamedTuple

from factwash_spacy.reading.clauses import Clause
from factwash_spacy.reading.cues import Cue
from factwash_spacy.reading.patterns import Kind, Scope
from factwash_spacy.reading.text import Reading


class Scoped(NamedTuple):
    cue: Cue
    quote: range
    """The words to quote for the cue: all of "if Bob is out", and not only "if"."""
    governs: range


def scoped_cues(reading: Reading, sentence: int) -> list[Scoped]:
    """The cues that bear on a sentence: its own, and those that reach it from a neighbour."""
    start, end, turn = reading.sentences[sentence]
    near = range(max(sentence - 1, 0), min(sentence + 2, len(reading.sentences)))
    scoped = (
        _scope(reading, cue, other)
        for other in near
        if reading.sentences[other].turn.speaker == turn.speaker
        for cue in reading.cues_in(other)
        if other == sentence or cue.kind in (Kind.HEDGE, Kind.ATTRIBUTION, Kind.CONDITION)
    )
    return [one for one in scoped if one and one.governs.start < end and one.governs.stop > start]


def _scope(reading: Reading, cue: Cue, sentence: int) -> Scoped | None:
    clauses = reading.clauses_in(sentence)
    own = next((clause for clause in clauses if clause.start <= cue.start < clause.end), None)
    if own is None:
        return None
    segment = [clause for clause in clauses if clause.segment == own.segment]
    whole = range(segment[0].start, segment[-1].end)
    quote = range(cue.start, own.end if cue.kind is Kind.CONDITION else cue.end)
    if cue.kind is Kind.NEGATION:
        return Scoped(cue, quote, range(cue.end, own.end))
    keys = reading.words.keys
    bare = not any(keys[whole.start : quote.start]) and not any(keys[quote.stop : whole.stop])
    if bare or (cue.rule.scope is Scope.BACK and own is segment[0]):
        return Scoped(cue, quote, _what_came_before(reading, own, whole))
    if cue.kind is Kind.CONDITION or cue.rule.scope is Scope.BACK or not any(keys[cue.end : own.end]):
        return Scoped(cue, quote, whole)
    return Scoped(cue, quote, range(cue.end if cue.rule.scope is Scope.FORWARD else own.start, whole.stop))


def _what_came_before(reading: Reading, own: Clause, segment: range) -> range:
    start = reading.sentences[own.sentence].start
    if segment.start == start and own.sentence:
        start = reading.sentences[own.sentence - 1].start
    return range(start, segment.stop)
