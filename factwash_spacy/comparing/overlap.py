"""Whether a claim repeats the words that a cue governs, or rests on some other part of the source."""

from typing import NamedTuple

from factwash_spacy.comparing.alignment import rank_sentences
from factwash_spacy.reading.clauses import Clause
from factwash_spacy.reading.patterns import Kind
from factwash_spacy.reading.questions import is_question
from factwash_spacy.reading.scope import Scoped, scoped_cues
from factwash_spacy.reading.text import Reading

_RIVALS = 4


class Overlap(NamedTuple):
    governed: frozenset[str]
    """The keys in the cue's scope."""
    shared: frozenset[str]
    """Those that the claim repeats."""
    exclusive: frozenset[str]
    """Those of the shared that the source states nowhere else near the claim."""
    rival: int
    """The most keys that the claim shares with one clause that is free of such cues."""
    found: int
    """How many of the claim's keys the source has at all."""


def overlap(source: Reading, scoped: Scoped, keys: frozenset[str], kinds: tuple[Kind, ...]) -> Overlap | None:
    """None if the claim has no word from the scope. A word is free where no cue of these kinds governs it."""
    _, quote, governs = scoped
    governed = governed_keys(source, scoped)
    shared = governed & keys
    if not shared:
        return None
    free: set[str] = set()
    rival = 0
    for sentence, _ in rank_sentences(source, keys, _RIVALS):
        if is_question(source, sentence):
            continue
        bound = [one for one in scoped_cues(source, sentence) if one.cue.kind in kinds]
        for clause in source.clauses_in(sentence):
            stated = keys & _free_keys(source, clause, bound)
            free |= stated
            if clause.end <= min(quote.start, governs.start) or clause.start >= governs.stop:
                rival = max(rival, len(stated))
    return Overlap(governed, shared, shared - free, rival, sum(key in source.index for key in keys))


def governed_keys(reading: Reading, scoped: Scoped) -> frozenset[str]:
    _, quote, governs = scoped
    if quote == governs:
        return reading.keys_in(governs.start, governs.stop) - reading.names
    before = reading.keys_in(governs.start, min(quote.start, governs.stop))
    return (before | reading.keys_in(max(quote.stop, governs.start), governs.stop)) - reading.names


def _free_keys(source: Reading, clause: Clause, bound: list[Scoped]) -> set[str]:
    keys = source.words.keys
    return {keys[at] for at in range(clause.start, clause.end) if not any(at in one.governs for one in bound)}
