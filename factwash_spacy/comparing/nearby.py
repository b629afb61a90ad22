"""The figures of a claim, and the source's figures near what the claim is about."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from factwash_spacy.comparing.alignment import Comparison, is_copy, rank_sentences
from factwash_spacy.comparing.finding import Offsets
from factwash_spacy.reading.figures import Figure, figures_in
from factwash_spacy.reading.text import Reading

_MOST_FIGURES = 60
_MOST_MENTIONS = 8
# A source of this many sentences is about one thing, whatever words the memory puts it in.
_SHORT_SOURCE = 4


class FiguredClaim(NamedTuple):
    number: int
    """Its index in `Comparison.claims`."""
    figures: list[Figure]
    anchors: Sequence[int]
    """The source's sentences that it is about."""


def figured_claims(comparison: Comparison) -> Iterator[FiguredClaim]:
    """The claims that have a figure. A copy of the whole source has none to check."""
    numbers = () if is_copy(comparison) else range(len(comparison.claims))
    return filter(None, (figured_claim(comparison, number) for number in numbers))


def figured_claim(comparison: Comparison, number: int) -> FiguredClaim | None:
    source, memory, claims = comparison
    clause, sources = claims[number]
    figures = [each for each in figures_in(memory, [clause.sentence]) if clause.start <= each.start < clause.end]
    if not figures:
        return None
    if sources:
        return FiguredClaim(number, figures, list(dict.fromkeys(said.sentence for said in sources)))
    if memory.is_foreign(clause.sentence):
        return None
    anchors = [sentence for sentence, _ in rank_sentences(source, clause.keys - source.names, 2)]
    if not anchors and len(source.sentences) <= _SHORT_SOURCE:
        anchors = list(range(len(source.sentences)))
    return FiguredClaim(number, figures, [at for at in anchors if not source.is_foreign(at)])


def figures_near(source: Reading, anchors: Sequence[int], reach: int) -> list[Figure]:
    """Those within so many sentences of an anchor, the nearest sentences first."""
    if not reach:
        return figures_in(source, anchors)
    found: list[Figure] = []
    seen: set[int] = set()
    for distance in range(min(reach + 1, len(source.sentences))):
        ring = dict.fromkeys(at for each in anchors for at in (each + distance, each - distance) if at not in seen)
        seen.update(ring)
        found += figures_in(source, ring)
        if len(found) > _MOST_FIGURES:
            break
    return found


def figures_spelt_alike(source: Reading, memory: Reading, figure: Figure) -> list[Figure]:
    """Those of the sentences, anywhere in the source, that have one of this figure's words."""
    keys = memory.keys_in(figure.start, figure.end)
    return figures_in(source, sorted({at for key in keys for at in source.index.get(key, ())[-_MOST_MENTIONS:]}))


def offsets_of(reading: Reading, figure: Figure) -> Offsets:
    return reading.words.offsets(figure.start, figure.end)
