"""Aligns each claim of a memory with the clauses of its source."""

from collections import defaultdict
from collections.abc import Iterator
from heapq import nlargest
from typing import NamedTuple

from factwash_spacy.reading.clauses import Clause
from factwash_spacy.reading.language import is_foreign
from factwash_spacy.reading.scope import Scoped, scoped_cues
from factwash_spacy.reading.text import Reading

_CANDIDATES = 4
# A key in more sentences than this is looked up in the latest ones only, so that a claim's cost has a bound.
_MOST_POSTINGS = 200
_LEAST_COVERAGE = 0.3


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
        foreign = is_foreign(memory.norms_in(sentence))
        for clause in _claims(memory, sentence):
            claims.append(AlignedClaim(clause, () if foreign else _sources(source, clause.keys)))
    return Comparison(source, memory, tuple(claims))


def bearing_on(comparison: Comparison) -> Iterator[tuple[int, Clause, frozenset[str], list[Scoped]]]:
    """Each aligned claim's number, clause and keys, with the source's cues that may bear on it."""
    source, _, claims = comparison
    for number, (clause, sources) in enumerate(() if is_copy(comparison) else claims):
        if sources:
            sentences = dict.fromkeys(said.sentence for said in sources)
            cues = [scoped for sentence in sentences for scoped in scoped_cues(source, sentence)]
            yield number, clause, clause.keys - source.names, cues


def is_copy(comparison: Comparison) -> bool:
    """A copy of the whole source has lost nothing."""
    return comparison.memory.words.norms == comparison.source.words.norms


def rank_sentences(source: Reading, keys: frozenset[str], most: int) -> list[tuple[int, float]]:
    """The sentences that share the most with these keys, weighted by rarity, with their scores; best first."""
    scores: dict[int, float] = defaultdict(float)
    for key in sorted(keys):
        rarity = source.rarity(key)
        for sentence in source.index.get(key, ())[-_MOST_POSTINGS:]:
            scores[sentence] += rarity
    return nlargest(most, scores.items(), key=lambda scored: (scored[1], scored[0]))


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
    ranked = rank_sentences(source, keys, _CANDIDATES)
    candidates = [
        (clause, score)
        for sentence, score in ranked
        if not is_foreign(source.norms_in(sentence))
        for clause in source.clauses_in(sentence)
    ]
    chosen: list[Clause] = []
    left = set(keys)
    while candidates and len(chosen) < 3:
        gains = [(sum(map(source.rarity, sorted(left & clause.keys))), score) for clause, score in candidates]
        best = max(range(len(gains)), key=lambda at: gains[at][0] and gains[at][0] + 0.3 * gains[at][1])
        if not gains[best][0]:
            break
        chosen.append(candidates.pop(best)[0])
        left -= chosen[-1].keys
    for clause in chosen:
        left -= source.speaker_keys[source.sentences[clause.sentence].turn.speaker]
    return tuple(chosen) if 1 - len(left) / (len(keys) or 1) >= _LEAST_COVERAGE else ()
