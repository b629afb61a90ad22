"""Which words a flag quotes for a cue."""

from factwash_spacy.reading.clauses import Clause
from factwash_spacy.reading.cues import Cue
from factwash_spacy.reading.patterns import Kind
from factwash_spacy.reading.text import Reading
from factwash_spacy.reading.vocabulary import word_class

_LONGEST_SAYER = 8
_LONGEST_BOUND = 6


def quote_for(reading: Reading, cue: Cue, own: Clause) -> range:
    """The whole phrase that a cue heads: with its sayer, its condition or its date."""
    norms = reading.words.norms
    if cue.kind is Kind.CONDITION:
        closes = norms[cue.start] in word_class("closes_condition")
        return range(max(own.start, cue.start - 3), cue.end) if closes else range(cue.start, max(own.end, cue.end))
    if cue.kind is Kind.TEMPORAL and norms[cue.end - 1] in word_class("takes_time"):
        return range(cue.start, _phrase_end(reading, cue.end, min(own.end, cue.end + _LONGEST_BOUND)))
    if cue.kind is not Kind.ATTRIBUTION or norms[cue.start] in word_class("names_nobody"):
        return range(cue.start, cue.end)
    if norms[cue.start] in word_class("before_sayer") or norms[cue.end - 1] in word_class("takes_sayer"):
        return range(cue.start, _phrase_end(reading, cue.end, min(own.end, cue.end + _LONGEST_SAYER)))
    start = own.start if cue.start - own.start <= _LONGEST_SAYER else cue.start - 2
    if not reading.keys_in(cue.end, own.end):
        start = _last_subject(reading, start, cue.start)
    while start < cue.start and (not norms[start][:1].isalnum() or norms[start] in word_class("interjection")):
        start += 1
    return range(start, cue.end + (cue.end < own.end and norms[cue.end] in word_class("listener")))


def _last_subject(reading: Reading, start: int, verb: int) -> int:
    """Where the sayer starts in "the road is shut the radio said", which has no comma."""
    norms, keys = reading.words.norms, reading.words.keys
    opens = (at for at in range(verb - 1, start, -1) if norms[at] in word_class("opens_subject") and keys[at - 1])
    return next(opens, start)


def _phrase_end(reading: Reading, start: int, limit: int) -> int:
    """Where the noun phrase that opens here gives way to a new subject or a verb."""
    norms, keys = reading.words.norms, reading.words.keys
    for index in range(start + 1, limit):
        if (
            norms[index] in word_class("ends_phrase")
            and any(keys[start:index])
            and norms[index - 1] not in word_class("preposition")
        ):
            return index
    return max(limit, start)
