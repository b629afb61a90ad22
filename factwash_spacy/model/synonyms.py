"""Finds the source's words for a memory's, by the model's own word vectors, where the two share no stem."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from factwash_spacy.model.afterthoughts import Topic
from factwash_spacy.model.marker import Marker
from factwash_spacy.reading.figures import figures_in
from factwash_spacy.reading.text import Reading

_LEAST_LIKENESS = 0.27
_NEAREST = 2
_COMMON_PIECES = range(300, 5_000)


def topic_of(source: Reading, memory: Reading, sentences: range, marker: Marker) -> Topic:
    words = range(memory.sentences[sentences[0]].start, memory.sentences[sentences[-1]].end)
    lemma_of = {memory.words.keys[word]: memory.words.lemmas[word] for word in words}
    own = [key for key in lemma_of if key.isalpha()]
    topic = Topic(frozenset(filter(None, lemma_of)), figures_in(memory, sentences), frozenset(), {})
    keys, vectors = _vocabulary(source, marker)
    if not own or not keys:
        return topic
    likeness = _vectors([lemma_of[key] for key in own], marker) @ vectors.T
    synonyms = frozenset(
        keys[column]
        for key, row in zip(own, likeness, strict=True)
        if key not in source.index
        for column in np.argsort(-row, kind="stable")[:_NEAREST]
        if row[column] >= _LEAST_LIKENESS
    )
    nearest = zip(keys, likeness.max(0).tolist(), strict=True)
    return topic._replace(synonyms=synonyms, likeness={key: near for key, near in nearest if key not in lemma_of})


@lru_cache(maxsize=4)
def _vocabulary(source: Reading, marker: Marker) -> tuple[list[str], NDArray[np.float32]]:
    lemma_of = {key: lemma for key, lemma in zip(source.words.keys, source.words.lemmas, strict=True) if key.isalpha()}
    return list(lemma_of), _vectors(list(lemma_of.values()), marker)


def _vectors(lemmas: list[str], marker: Marker) -> NDArray[np.float32]:
    """Unit vectors; zero for a word of several pieces, whose pieces say little of its meaning."""
    pieces = [marker.encoder.ids(lemma) for lemma in lemmas]
    vectors = marker.embed([ids[0] if ids else 0 for ids in pieces]) - _centre(marker)
    whole = np.array([len(ids) == 1 for ids in pieces], np.float32)[:, None]
    return np.asarray(whole * vectors / np.linalg.norm(vectors, axis=1, keepdims=True), np.float32)


@lru_cache(maxsize=4)
def _centre(marker: Marker) -> NDArray[np.float32]:
    """What all common words share, and so must be left out of their likeness."""
    return np.asarray(marker.embed(list(_COMMON_PIECES)).mean(0), np.float32)
