"""Aligns each claim of a memory with the clauses of its source."""

from collections import defaultdict
from collections.abc import Iterator
from heapq import nlargest
from operator import itemgetter
from typing import NamedTuple

from factwash_spacy.reading.clauses import Clause
from factwash_spacy.reading.cues import Scoped
from factwash_spacy.reading.questions import is_question
from factwash_spacy.reading.scope import scoped_cues
from factwash_spacy.reading.text import Reading
from factwash_spacy.reading.vocabulary import word_class
from factwash_spacy.reading.words import class_keys

_CANDIDATES = 4
# The sentences of a key that is in more than this many are not scored one by one, so that a claim's cost has a bound.
_COMMON = 200
_LEAST_COVERAGE = 0.3
_MOST_SOURCES = 3
_SHORTEST_DEED = 3
# How much the rest of its sentence counts for a clause.
_CONTEXT = 0.3


class AlignedClaim(NamedTuple):
    clause: Clause
    """In the memory."""
    sources: tuple[Clause, ...]
    """In the source, best first. Empty if nothing aligns."""


class Comparison(NamedTuple):
    source: Reading
    memory: Reading
    claims: tuple[AlignedClaim, ...]


def align(source: Reading, memory: Reading) -> Comparison:
    claims = []
    for sentence in range(len(memory.sentences)):
        foreign = memory.is_foreign(sentence)
        for clause in _claims(memory, sentence):
            claims.append(AlignedClaim(clause, () if foreign else _sources(source, clause.keys)))
    return Comparison(source, memory, tuple(claims))


def bearing_on(comparison: Comparison) -> Iterator[tuple[int, Clause, frozenset[str], list[Scoped]]]:
    """Each aligned claim's number, clause and keys, with the source's cues that may bear on it."""
    source, memory, claims = comparison
    for number, (clause, sources) in enumerate(() if is_copy(comparison) else claims):
        if sources:
            sentences = dict.fromkeys(said.sentence for said in sources)
            cues = [scoped for sentence in sentences for scoped in scoped_cues(source, sentence)]
            yield number, clause, _asserted_keys(memory, clause), cues


def is_copy(comparison: Comparison) -> bool:
    """A copy of the whole source has lost nothing."""
    return comparison.memory.words.norms == comparison.source.words.norms


def rank_sentences(source: Reading, keys: frozenset[str], most: int) -> list[tuple[int, float]]:
    """The sentences that share the most with these keys, weighted by rarity, with their scores; best first."""
    scores: dict[int, float] = defaultdict(float)
    common = []
    for key in sorted(keys):
        sentences, rarity = source.index.get(key, ()), source.rarity(key)
        if len(sentences) > _COMMON:
            common.append((key, rarity))
        else:
            for sentence in sentences:
                scores[sentence] += rarity
    if common:
        for sentence in {*scores, *_holding_most(source, [key for key, _ in common], most)}:
            held = source.words.keys[slice(*source.sentences[sentence][:2])]
            scores[sentence] += sum(rarity for key, rarity in common if key in held)
    return nlargest(most, scores.items(), key=itemgetter(1, 0))


def _holding_most(source: Reading, keys: list[str], most: int) -> Iterator[int]:
    """The latest sentences with the rarest of these keys, those with the next rarest as well, and so on."""
    together = -1
    for key in sorted(keys, key=source.rarity, reverse=True):
        yield from source.index[key][-most:]
        bits = together = together & source.sentence_bits(key) or together
        for _ in range(most):
            if bits:
                yield (latest := bits.bit_length() - 1)
                bits ^= 1 << latest


def _asserted_keys(memory: Reading, claim: Clause) -> frozenset[str]:
    """A claim's keys, without those of an aim at its end: "runs a stall to raise money" raises none yet."""
    norms = memory.words.norms
    for index in range(claim.start + 1, claim.end - 1):
        if norms[index] == "to" and norms[index + 1] in word_class("purpose_verb"):
            before = memory.keys_in(claim.start, index)
            if len(before - class_keys("framing")) > _SHORTEST_DEED:
                return before
    return claim.keys


def _claims(memory: Reading, sentence: int) -> list[Clause]:
    """The sentence's clauses, with each that is too slight to stand alone joined to its neighbour."""
    claims: list[Clause] = []
    for clause in memory.clauses_in(sentence):
        if claims and (len(clause.keys) < 2 or len(claims[-1].keys) < 2):
            claims[-1] = claims[-1]._replace(end=clause.end, keys=claims[-1].keys | clause.keys)
        else:
            claims.append(clause)
    return claims


def _sources(source: Reading, keys: frozenset[str]) -> tuple[Clause, ...]:
    """A few clauses that between them cover the claim. Of two that cover as much, the named speaker's comes first."""
    content = keys - source.names or keys
    candidates = []
    for sentence, score in rank_sentences(source, content, _CANDIDATES):
        if not source.is_foreign(sentence):
            speaks = not keys.isdisjoint(source.speaker_keys[source.sentences[sentence].turn.speaker])
            context = _CONTEXT * (score + speaks - is_question(source, sentence) / 2)
            candidates += [(clause, context) for clause in source.clauses_in(sentence)]
    rarity = {key: source.rarity(key) for key in sorted(content)}
    chosen: list[Clause] = []
    while len(chosen) < _MOST_SOURCES:
        gains = [
            (sum(weight for key, weight in rarity.items() if key in clause.keys) + context, clause)
            for clause, context in candidates
            if not clause.keys.isdisjoint(rarity)
        ]
        if not gains:
            break
        chosen.append(max(gains, key=itemgetter(0))[1])
        rarity = {key: weight for key, weight in rarity.items() if key not in chosen[-1].keys}
    asserted = len(content - class_keys("framing")) or 1
    return tuple(chosen) if len(content) - len(rarity) >= _LEAST_COVERAGE * asserted else ()
