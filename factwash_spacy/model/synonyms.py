"""Finds the source's words for a memory's, by the model's own word vectors, where the two share no stem."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from factwash_spacy.model.marker import Marker
from factwash_spacy.reading.text import Reading

_LEAST_LIKENESS = 0.27
_NEAREST = 2


def related_keys(source: Reading, memory: Reading, sentences: range, marker: Marker) -> frozenset[str]:
    words = range(memory.sentences[sentences[0]].start, memory.sentences[sentences[-1]].end)
    missing = [
        memory.words.lemmas[word]
        for word in words
        if memory.words.keys[word].isalpha() and memory.words.keys[word] not in source.index
    ]
    keys, vectors = _vocabulary(source, marker)
    if not missing or not keys:
        return frozenset()
    likeness = _vectors(missing, marker) @ vectors.T
    return frozenset(
        keys[column]
        for row in likeness
        for column in np.argsort(-row, kind="stable")[:_NEAREST]
        if row[column] >= _LEAST_LIKENESS
    )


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
    return np.asarray(marker.embed(list(range(300, 5_000))).mean(0), np.float32)
