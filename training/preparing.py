"""Gathers every example: labelled pairs, their variations, and sentences with marked cues."""

import random
import zlib
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from corpora_eval.corpora import training_sentences
from factwash_spacy.gate import Gate
from factwash_spacy.model.encoding import Encoder
from factwash_spacy.model.passages import PASSAGE_TOKENS
from training.examples import Example, Mark
from training.labelled import Group, as_example, variations

PAIRS = Path(__file__).parent / "data"


def examples(groups: Sequence[Group], corpora: Path | None, encoder: Encoder, seed: int) -> Iterator[Example]:
    chance = random.Random(seed)
    pairs = chain((pair for group in groups for pair in group.pairs), variations(groups, chance))
    yield from filter(
        None, (as_example(pair, encoder, chance.randint(PASSAGE_TOKENS // 2, PASSAGE_TOKENS)) for pair in pairs)
    )
    yield from (example for group in groups for example in group.cues)
    if corpora:
        gate = Gate(mode="rules")
        yield from (example for example in corpus_cues(corpora) if chance.random() < _worth(example, gate))


def corpus_cues(corpora: Path) -> list[Example]:
    """The training halves of the cue corpora. A sentence in two corpora has the marks of both."""
    merged: dict[str, Example] = {}
    for sentence in training_sentences(corpora):
        _, marks, labelled = merged.get(sentence.text, Example(()))
        marks += tuple(Mark(str(kind), 0, start, end) for start, end, kind in sentence.cues)
        merged[sentence.text] = Example((sentence.text,), marks, tuple(sorted({*labelled, *map(str, sentence.kinds)})))
    # A tenth is not learnt, so that the cues' thresholds can be chosen on it.
    return [example for text, example in merged.items() if zlib.crc32(text.encode()) % 10]


def _worth(example: Example, gate: Gate) -> float:
    """The chance that a corpus sentence is used. Most are easy, and the patterns' errors teach most."""
    tagged = {cue.kind for cue in gate.cues(example.texts[0])}.intersection(example.labelled)
    marked = {mark.name for mark in example.marks}.intersection(example.labelled)
    if "CONDITION" in tagged | marked:
        return 1
    if tagged != marked:
        return 0.42
    return 0.27 if "ATTRIBUTION" in example.labelled else 0.17 if marked else 0.08
