"""Whether a claim repeats the words that a cue governs, or rests on some other part of the source."""

from typing import NamedTuple

from factwash_spacy.comparing.alignment import rank_sentences
from factwash_spacy.reading.clauses import Clause
from factwash_spacy.reading.cues import Scoped
from factwash_spacy.reading.patterns import Kind
from factwash_spacy.reading.questions import is_question
from factwash_spacy.reading.scope import scoped_cues
from factwash_spacy.reading.text import Reading
from factwash_spacy.reading.vocabulary import word_class

_RIVALS = 4


class Overlap(NamedTuple):
    governed: frozenset[str]
    """The keys in the cue's scope."""
    shared: frozenset[str]
    """Those that the claim repeats."""
    exclusive: frozenset[str]
    """Those of the shared that the source states nowhere else near the claim."""
    lead: int
    """How many more of the claim's keys the cue's statement has, subject included, than the best free statement."""
    found: int
    """How many of the claim's keys the source has at all."""


def overlap(source: Reading, scoped: Scoped, keys: frozenset[str], kinds: tuple[Kind, ...]) -> Overlap | None:
    """None if the claim has no word from the scope. A word is free where no cue of these kinds governs it."""
    governs = scoped.governs
    governed = governed_keys(source, scoped)
    shared = governed & keys
    if not shared:
        return None
    content = keys - source.names
    free: set[str] = set()
    rival = 0
    for sentence, _ in rank_sentences(source, content, _RIVALS):
        if not is_question(source, sentence):
            bound = [one for one in scoped_cues(source, sentence) if one.cue.kind in kinds]
            for clause in source.clauses_in(sentence):
                stated = _free_keys(source, clause, bound)
                free |= stated
                if (clause.end <= governs.start or clause.start >= governs.stop) and not stated.isdisjoint(content):
                    rival = max(rival, len(keys & (stated | _speaker(source, clause))))
    own = set(shared)
    for clause in source.clauses_in(source.sentence_of[governs.start]):
        if clause.start <= governs.start < clause.end:
            own |= keys & (source.keys_in(clause.start, governs.start) | _speaker(source, clause))
    return Overlap(governed, shared, shared - free, len(own) - rival, sum(key in source.index for key in content))


def governed_keys(reading: Reading, scoped: Scoped) -> frozenset[str]:
    _, quote, governs = scoped
    if quote == governs:
        return reading.keys_in(governs.start, governs.stop) - reading.names
    before = reading.keys_in(governs.start, min(quote.start, governs.stop))
    return (before | reading.keys_in(max(quote.stop, governs.start), governs.stop)) - reading.names


def _free_keys(source: Reading, clause: Clause, bound: list[Scoped]) -> frozenset[str]:
    if not bound:
        return clause.keys
    keys = source.words.keys
    return frozenset(keys[at] for at in range(clause.start, clause.end) if not any(at in one.governs for one in bound))


def _speaker(source: Reading, clause: Clause) -> frozenset[str]:
    """The speaker's name, where a clause is of "I" or, as in chat, leaves its subject out."""
    norms = source.words.norms[clause.start : clause.end]
    if word_class("first_person").isdisjoint(norms) and not word_class("pronoun").isdisjoint(norms):
        return frozenset()
    return frozenset(sorted(source.speaker_keys[source.sentences[clause.sentence].turn.speaker])[:1])
