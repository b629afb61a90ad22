"""Chooses the passage of the source that the model reads beside a part of the memory."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from factwash_spacy.comparing.alignment import rank_sentences
from factwash_spacy.model.afterthoughts import Topic, afterthoughts
from factwash_spacy.model.encoding import Encoder
from factwash_spacy.model.excerpt import excerpt
from factwash_spacy.reading.text import Reading

PASSAGE_TOKENS = 200
_RANKED = 12
_FIRST_SENTENCES = 60
# What a sentence lends to its neighbours, by distance. An answer or an afterthought follows; a question precedes.
_LENT = {-3: 0.2, -2: 0.35, -1: 0.6, 1: 0.7, 2: 0.55, 3: 0.35, 4: 0.25}
_AROUND_AFTERTHOUGHT = {-1: 0.4, 0: 1, 1: 0.55, 2: 0.3}
# The weight of each afterthought, likeliest first.
_AFTERTHOUGHTS = (1.1, 0.7, 0.55, 0.45, 0.35, 0.3)
_SYNONYM, _OWN_WORDS, _OPENING = 0.4, 0.4, 0.2
_RELATED = 0.3
_NEARLY_BEST = 0.8
_NEAR = 16


def keys_of(reading: Reading, sentences: Iterable[int]) -> frozenset[str]:
    spans = (reading.sentences[number] for number in sentences)
    return frozenset(key for start, end, _ in spans for key in reading.words.keys[start:end] if key)


def choose_passage(
    source: Reading,
    topic: Topic,
    encoder: Encoder,
    budget: int = PASSAGE_TOKENS,
    *,
    needed: Collection[int] = (),
    skipped: Collection[int] = (),
) -> list[int]:
    """The sentences that matter most to this topic, as many as fit. The best and the `needed` are always there."""
    scores = _relevance(source, topic, skipped)
    ranked = sorted(
        (number for number in scores if number not in skipped), key=lambda number: (-scores[number], number)
    )
    passage: list[int] = []
    for number in dict.fromkeys([*needed, *ranked]):
        start, end, _ = source.sentences[number]
        always = number in needed or number == ranked[0]
        if always or end - start <= budget:
            cost = len(encoder.ids(excerpt(source, [number]).text))
            if always or cost <= budget:
                passage.append(number)
                budget -= cost
    if skipped or len(passage) == len(source.sentences):
        return sorted(passage)
    # Unrelated talk only distracts the model, so room that is left in a first passage stays empty.
    return sorted(number for number in passage if number in needed or number == ranked[0] or scores[number] >= _RELATED)


def _relevance(source: Reading, topic: Topic, skipped: Collection[int]) -> dict[int, float]:
    keys, count = topic.keys, len(source.sentences)
    # The first sentences are always candidates, so a short source is read whole whatever it shares.
    first = range(min(count, len(skipped) + _FIRST_SENTENCES))
    scores: dict[int, float] = defaultdict(float, dict.fromkeys(first, 0.0))
    scores[0] = _OPENING
    shared = dict(rank_sentences(source, keys, _RANKED + len(skipped)))
    for number, score in rank_sentences(source, topic.synonyms, _RANKED):
        shared[number] = shared.get(number, 0) + _SYNONYM * score
    ranked = sorted((scored for scored in shared.items() if scored[0] not in skipped), key=lambda scored: -scored[1])
    if not ranked:
        return scores
    best, top = ranked[0]
    for number, score in ranked:
        weight = (score / top) ** 1.5
        scores[number] += weight + (number == best)
        for distance, share in _LENT.items():
            if 0 <= number + distance < count:
                scores[number + distance] += share * weight * weight
    # A correction often shares words with what was first said, and none with the memory.
    echoes = dict(rank_sentences(source, keys_of(source, [best]) - keys, _RANKED))
    shares = {number: score / top for number, score in ranked}
    statement = min(number for number, share in shares.items() if share > _NEARLY_BEST)
    for weight, number in zip(_AFTERTHOUGHTS, afterthoughts(source, topic, statement, shares, echoes), strict=False):
        for distance, share in _AROUND_AFTERTHOUGHT.items():
            if 0 <= number + distance < count:
                scores[number + distance] += share * weight
    # People speak of themselves without their names.
    for number in range(max(best - _NEAR, 0), min(best + _NEAR, count)):
        if not keys.isdisjoint(source.speaker_keys[source.sentences[number].turn.speaker]):
            scores[number] += _OWN_WORDS / (1 + abs(number - best) / _NEAR)
    return scores
